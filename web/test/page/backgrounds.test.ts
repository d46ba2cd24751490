// What a microscopist corrects and knows, on fields whose dyes are known.
import type { Page } from '@playwright/test';
import type { Signals } from 'unblend';
import { channelNames, controlOf, dyesIn, leaks, openField, recorded, side, stack } from './dyes.ts';
import {
  answer,
  button,
  card,
  correlation,
  darkestIn,
  degreesBetween,
  downloaded,
  drop,
  enter,
  expect,
  modelOf,
  paragraphOf,
  pick,
  readTiff,
  settled,
  test,
  unzipped,
  worstMatch,
} from './support.ts';

test.beforeEach(({ page, site }) => page.goto(site));

/** Waits until a card says that something was taken up, and the result has followed. */
async function takenUp(page: Page, where: string, text: string): Promise<void> {
  await expect(card(page, where)).toContainText(text);
  await settled(page);
}

const sourcesOf = async (page: Page, count = 3) =>
  (await readTiff(await downloaded(button(page, 'Sources, as TIFF')), count)).channels;

test('a dark frame and a flat field outlast a reload, run in a batch, and are each one step of Undo', async ({
  page,
}) => {
  const names = [...channelNames, 'Spare'];
  const picture = (value: (t: number, c: number) => number): Signals => ({
    channels: names.map((_, c) => Float32Array.from({ length: side ** 2 }, (_, t) => value(t, c))),
    shape: [side, side],
    names,
  });
  const dark = (t: number) => 100 + 4 * Math.floor(t / side);
  const lighting = (t: number) => 0.3 + (0.7 * (t % side)) / side;
  const [other] = dyesIn(7);
  function field(seed: number): Signals {
    const { channels } = recorded(dyesIn(seed));
    return picture((t, c) => (c < 3 ? dark(t) + lighting(t) * (channels[c][t] - 100) : 3000 + other[t]));
  }
  await drop(page, [await stack('field.tif', field(1))]);
  await settled(page);
  await page.getByText('Channels to use').click();
  await page.getByLabel('Use Spare').click();
  await page.getByLabel('Carry what is left out to the output').check();
  await settled(page);
  await page.getByText('Background and lighting').click();
  await pick(button(page, 'Dark frame'), [await stack('shutter.tif', picture(dark))]);
  await takenUp(page, 'Corrections', 'The dark frame is shutter');
  const unevenlyLit = worstMatch(dyesIn(1), (await sourcesOf(page, 4)).slice(0, 3));
  await pick(button(page, 'Flat field'), [
    await stack(
      'even.tif',
      picture((t) => dark(t) + 2000 * lighting(t)),
    ),
  ]);
  await takenUp(page, 'Corrections', 'The flat field is even');
  await button(page, 'Undo').click();
  await expect(card(page, 'Corrections')).not.toContainText('The flat field is');
  await expect(card(page, 'Corrections')).toContainText('The dark frame is shutter');
  await button(page, 'Redo').click();
  await takenUp(page, 'Corrections', 'The flat field is even');

  await page.reload();
  await takenUp(page, 'Corrections', 'The flat field is even');
  const sources = await sourcesOf(page, 4);
  expect(unevenlyLit).toBeLessThan(0.97);
  expect(worstMatch(dyesIn(1), sources.slice(0, 3))).toBeGreaterThan(0.999);
  expect(sources[3]).toEqual(field(1).channels[3]);
  expect(await paragraphOf(page)).toMatch(
    /dark frame \(the mean of shutter\).*flat field \(the mean of even\).*carried/,
  );

  await pick(button(page, 'Apply to more files'), [await stack('other.tif', field(2))]);
  const [, output] = unzipped(await downloaded(button(page, 'Download all')));
  expect(worstMatch(dyesIn(2), (await readTiff(output, 4)).channels.slice(0, 3))).toBeGreaterThan(0.999);
});

test('a second field gives the leaks of a dye that the first lacks, and a fixed leak stays through later fits', async ({
  page,
}) => {
  const withoutRfp = dyesIn(1).with(2, new Float64Array(side ** 2));
  await drop(page, [await stack('first.tif', recorded(withoutRfp))]);
  await settled(page);
  await pick(button(page, 'Add more fields'), [await stack('second.tif', recorded(dyesIn(2)))]);
  await takenUp(page, 'Result', 'Fitted together with second');
  expect((await modelOf(page)).mixing[1][2]).toBeCloseTo(leaks[1][2], 2);

  await page.getByText('Fix one leak').click();
  await page.getByLabel('Into', { exact: true }).selectOption({ label: 'RFP' });
  await enter(page.getByLabel('Percent', { exact: true }), '4');
  await button(page, 'Fix it').click();
  await takenUp(page, 'Result', 'DAPI into RFP is fixed at 4.0%');

  // The fit after a reload needs the second field's file again.
  await page.reload();
  await settled(page);
  await page.getByText('Background and lighting').click();
  await button(page, 'Type the offset').click();
  await enter(page.getByLabel('Offset of GFP'), '100');
  await settled(page);
  const { mixing } = await modelOf(page);
  expect(mixing[2][0]).toBeCloseTo(0.04, 6);
  expect(mixing[1][2]).toBeCloseTo(leaks[1][2], 2);
  expect(await paragraphOf(page)).toMatch(
    /levels \([\d.]+, 100, .*on first and second together.*into RFP was fixed at 4%/,
  );
});

test('an unstained control gives autofluorescence, and the channels are put back together without it', async ({
  page,
}) => {
  const names = [...channelNames, 'Cy5'];
  const glow = [0.5, 0.4, 0.6, 1];
  const ofDyes = [...leaks, [0, 0.02, 0.2]];
  const withGlow = (seed: number) =>
    recorded(
      [...dyesIn(seed), dyesIn(seed + 10)[0]],
      ofDyes.map((row, c) => [...row, glow[c]]),
      names,
    );
  await drop(page, [await stack('tissue.tif', withGlow(1))]);
  await settled(page);
  page.once('dialog', (question) => question.accept());
  await pick(button(page, 'Add unstained control'), [await stack('blank.tif', controlOf(glow, names))]);
  await takenUp(page, 'Result', 'Autofluorescence is known');
  await page.getByLabel('Drop Autofluorescence').check();
  await page.getByLabel('Dyes').selectOption('4');
  await settled(page);
  await expect(page.getByLabel('Drop Autofluorescence')).toBeChecked();

  const shown = await downloaded(button(page, 'Download cleaned TIFF'));
  await pick(button(page, 'Do the same to more files'), [await stack('more.tif', withGlow(2))]);
  const [, batched] = unzipped(await downloaded(button(page, 'Download all')));
  for (const [i, file] of [shown, batched].entries()) {
    const { channels } = await readTiff(file, 4);
    const clean = recorded(dyesIn(i + 1), ofDyes, names).channels;
    for (const c of [0, 1, 2]) expect(correlation(channels[c], clean[c])).toBeGreaterThan(0.995);
  }
});

test('an even glow takes no dye’s place, and its control is measured above a dark frame of one channel', async ({
  page,
}) => {
  const names = [...channelNames, 'Cy3', 'Cy5', 'Cy7'];
  const glow = [0.5, 0.2, 0.3, 0.5, 0.9, 1];
  const ofDyes = [...leaks, [0, 0.1, 0.5], [0, 0.02, 0.2], [0, 0, 0.05]];
  const stripes = Uint16Array.from({ length: side ** 2 }, (_, t) => 150 * (t % 3));
  function field(dyes: Float64Array[], glowing: Float64Array): Signals {
    const x = recorded(
      [...dyes, glowing],
      ofDyes.map((row, c) => [...row, glow[c]]),
      names,
    );
    return { ...x, channels: x.channels.map((values) => values.map((value, t) => value + stripes[t])) };
  }
  const none = new Float64Array(side ** 2);
  await drop(page, [
    await stack(
      'tissue.tif',
      field(
        dyesIn(1),
        none.map(() => 300),
      ),
    ),
  ]);
  await settled(page);
  await page.getByText('Background and lighting').click();
  await pick(button(page, 'Dark frame'), [
    await stack('shutter.tif', { channels: [stripes.map((value) => value + 100)], shape: [side, side] }),
  ]);
  await takenUp(page, 'Corrections', 'The dark frame is shutter');
  await pick(button(page, 'Add unstained control'), [await stack('empty.tif', field([none, none, none], none))]);
  await expect(page.getByRole('alert')).toContainText('empty is blank');
  const unstained = field(
    [none, none, none],
    dyesIn(9)[0].map((value) => 200 + value / 8),
  );
  await pick(button(page, 'Add unstained control'), [await stack('blank.tif', unstained)]);
  await takenUp(page, 'Result', 'Autofluorescence is known');

  const { mixing, sources } = await modelOf(page);
  const place = sources.indexOf('Autofluorescence');
  expect(sources).toHaveLength(4);
  expect(
    degreesBetween(
      mixing.map((row) => row[place]),
      glow,
    ),
  ).toBeLessThan(1);
  expect(worstMatch(dyesIn(1), (await sourcesOf(page, 4)).toSpliced(place, 1))).toBeGreaterThan(0.99);
});

test('a model that would replace the chosen corrections asks first', async ({ page }) => {
  await openField(page);
  const model = await downloaded(button(page, 'Save the model'));
  await page.getByText('Background and lighting').click();
  await page.getByLabel('Subtract a smooth background').check();
  await settled(page);
  const [question] = await Promise.all([answer(page, false), drop(page, [model])]);
  expect(question).toContain('the corrections that you chose');
  await expect(page.getByLabel('Subtract a smooth background')).toBeChecked();
});

test('a typed offset leaves the recording’s background black, and a field that does not suit is named', async ({
  page,
}) => {
  await openField(page);
  await page.getByText('Background and lighting').click();
  await button(page, 'Type the offset').click();
  await takenUp(page, 'Corrections', 'The offset is typed');
  await page.getByRole('radio', { name: 'Side by side' }).check();
  await expect.poll(() => darkestIn(page, 'Before: Composite')).toEqual([0, 0, 0]);

  const { channels, shape } = recorded(dyesIn(2));
  await pick(button(page, 'Add more fields'), [await stack('pair.tif', { channels: channels.slice(1), shape })]);
  await expect(page.getByRole('alert')).toContainText('pair has 2 channels');
});
