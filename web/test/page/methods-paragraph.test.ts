// A reader who has the data and the methods paragraph gets the page's result again.
import { apply, fit, kinds, type Model, methods, type SeparateOptions } from 'unblend';
import { controlOf, dyesIn, leaks, recorded, side, stack } from './dyes.ts';
import {
  button,
  card,
  downloaded,
  drop,
  enter,
  expect,
  paragraphOf,
  pick,
  readTiff,
  settled,
  test,
} from './support.ts';

const numbersIn = (list: string): number[] => list.split(', ').map(Number);

/** The options of the fit that the paragraph describes. */
function optionsIn(text: string): SeparateOptions {
  const channels = text.match(/channels \((.*?)\)/)[1].split(', ');
  const [width, height, left, top] = text
    .match(/only the (\d+) × (\d+) pixels from x = (\d+), y = (\d+)/)
    .slice(1)
    .map(Number);
  const isInside = (x: number, y: number) => x >= left && x < left + width && y >= top && y < top + height;
  return {
    kind: kinds.find(({ label }) => text.includes(`the kind “${label}”`)).name,
    method: methods.find(({ label }) => text.includes(`with the method “${label}”`)).name,
    sources: +text.match(/number of sources set to (\d+)/)[1],
    seed: +text.match(/seed (\d+)/)[1],
    exclude: [channels.indexOf(text.match(/told to leave out (\w+)/)[1])],
    known: [...text.matchAll(/fixed beforehand at \((.*?)\)/g)].map(([, column]) => ({ column: numbersIn(column) })),
    within: Uint8Array.from({ length: side ** 2 }, (_, t) => Number(isInside(t % side, Math.floor(t / side)))),
  };
}

/** The model that the paragraph says was applied. */
function modelIn(text: string): Model {
  const columns = [...text.match(/channel by channel, was (.*?\))\. /)[1].matchAll(/(\w+) \((.*?)\)/g)];
  const listAfter = (word: string) => numbersIn(text.match(`${word} \\((.*?)\\)`)[1]);
  return {
    version: 2,
    method: 'by hand',
    curves: { kind: 'linear' },
    sources: columns.map(([, name]) => name),
    mixing: [0, 1, 2, 3].map((c) => columns.map(([, , column]) => numbersIn(column)[c])),
    offset: listAfter('Offsets'),
    weights: listAfter('weights'),
    amounts: text.includes('by nonnegative least squares') ? 'nonnegative' : 'unconstrained',
  };
}

test('following the paragraph repeats the fit, the correction and the sources', async ({ page, site }) => {
  const names = ['DAPI', 'GFP', 'RFP', 'Spare'];
  const data = recorded(dyesIn(1), [...leaks, [0.4, 0.1, 0.3]], names);
  await page.goto(site);
  await drop(page, [await stack('field.tif', data)]);
  await settled(page);
  await page.getByText('Channels to use').click();
  await page.getByLabel('Use Spare').click();
  await page.getByLabel('Dyes').selectOption('3');
  await pick(button(page, 'Add a control'), [await stack('nuclei.tif', controlOf([1, 0.3, 0.05, 0.4], names))]);
  await expect(card(page, 'Result')).toContainText('nuclei is known');
  await settled(page);
  await button(page, 'Mark a region').click();
  const pane = page.getByRole('application', { name: /^Composite before/ });
  const { width, height } = await pane.boundingBox();
  await pane.dragTo(pane, {
    sourcePosition: { x: 0.1 * width, y: 0.1 * height },
    targetPosition: { x: 0.9 * width, y: 0.8 * height },
  });
  await button(page, 'Fit only here').click();
  await expect(card(page, 'Result')).toContainText('Fitted on');
  await settled(page);
  await enter(page.getByLabel('Name of source 2'), 'Tubulin');
  await enter(page.getByLabel('Tubulin in RFP'), '-13.6');

  const text = await paragraphOf(page);
  expect(text).toContain('-13.6% from Tubulin into RFP');
  const stated = modelIn(text);
  expect(stated.sources).toEqual(['nuclei', 'Tubulin', 'RFP']);

  const { model } = await fit(data, optionsIn(text));
  const beforeCorrection = numbersIn(text.match(/Tubulin was then edited by hand, from \((.*?)\)/)[1]);
  for (const [c, row] of model.mixing.entries()) {
    for (const [j, entry] of row.entries())
      expect(entry).toBeCloseTo(j === 1 ? beforeCorrection[c] : stated.mixing[c][j], 3);
    expect(model.offset[c]).toBeCloseTo(stated.offset[c], 1);
  }

  const exported = await readTiff(await downloaded(button(page, 'Download TIFF')), 3);
  for (const [j, source] of (await apply(stated, data)).channels.entries()) {
    // The dyes reach 2,000, and the paragraph has five figures.
    expect(
      source.reduce((most, value, t) => Math.max(most, Math.abs(value - exported.channels[j][t])), 0),
    ).toBeLessThan(0.1);
  }
});

test('the paragraph repeats the fit’s warnings', async ({ page, site }) => {
  const { channels, ...rest } = recorded(dyesIn(1));
  const withDeadChannel = {
    ...rest,
    channels: [...channels, new Uint16Array(side ** 2)],
    names: ['DAPI', 'GFP', 'RFP', 'Cy5'],
  };
  await page.goto(site);
  await drop(page, [await stack('field.tif', withDeadChannel)]);
  await settled(page);
  const warnings = await card(page, 'Result').locator('.notice.warn p').allTextContents();
  expect(warnings.join()).toContain('Cy5');
  const text = await paragraphOf(page);
  for (const warning of warnings) expect(text).toContain(warning);
});

test('the paragraph says when shifts between the channels were allowed for', async ({ page, site }) => {
  const data = recorded(dyesIn(1));
  const shifted = data.channels[1].map((_, t, values) => values[(t + 2) % values.length]);
  await page.goto(site);
  await drop(page, [await stack('field.tif', { ...data, channels: data.channels.with(1, shifted) })]);
  await settled(page);
  expect(await paragraphOf(page)).toContain('Shifts between the channels were measured');
});
