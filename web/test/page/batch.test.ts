// A model applied to many recordings.
import type { Page } from '@playwright/test';
import { controlOf, dyesIn, leaks, openField, recorded, split, stack } from './dyes.ts';
import {
  answer,
  button,
  card,
  correlation,
  downloaded,
  drop,
  enter,
  expect,
  home,
  modelOf,
  pick,
  readTiff,
  settled,
  test,
  type Upload,
  unzipped,
} from './support.ts';

test.beforeEach(({ page, site }) => page.goto(site));

const field = (seed: number, names?: string[]) => recorded(dyesIn(seed), leaks, names);

async function runBatch(page: Page, files: Upload[], summary: string): Promise<void> {
  await pick(button(page, 'Apply to more files'), files);
  await expect(card(page, 'More files')).toContainText(summary);
}

/** Checks that the batch's zip holds the dyes of just these fields. */
async function expectOutputs(page: Page, seeds: Record<string, number>): Promise<void> {
  const [, ...outputs] = unzipped(await downloaded(button(page, 'Download all')));
  expect(outputs.map(({ name }) => name)).toEqual(Object.keys(seeds).map((name) => `${name}-sources.tif`));
  for (const [i, seed] of Object.values(seeds).entries()) {
    const { channels } = await readTiff(outputs[i], 3);
    for (const [j, dye] of dyesIn(seed).entries()) expect(correlation(dye, channels[j])).toBeGreaterThan(0.995);
  }
}

test('recordings with a file for each channel are grouped by name, and a wrong file costs only its row', async ({
  page,
}) => {
  await drop(page, await split(field(1), (c) => `first_ch0${c}.tif`));
  await settled(page);
  const files = [
    ...(await split(field(2), (c) => `A_ch0${c}.tif`)),
    ...(await split(field(2), () => 'A_overlay.tif')).slice(0, 1),
    ...(await split(field(3), (c) => `B_ch0${c}.tif`)).toSpliced(1, 1),
    ...(await split(field(4), (c) => `C_ch0${c}.tif`)),
    ...(await split(field(5), (c) => `C${c + 1}-field1.tif`)),
    ...(await split(field(6), (c) => `C${c + 1}-field2.tif`)),
    await stack('whole.tif', field(7)),
  ];
  await runBatch(page, files, '5 of 7 recordings separated, 2 not.');
  const rows = card(page, 'More files').getByRole('row');
  await expect(rows.filter({ hasText: 'B_ch00.tif' })).toContainText(
    'A recording has 3 files, and the names put 2 in this one.',
  );
  await expect(rows.filter({ hasText: 'C1-field2.tif' })).toContainText('C1-field2.tif, C2-field2.tif, C3-field2.tif');
  await expectOutputs(page, { A: 2, C: 4, field1: 5, field2: 6, whole: 7 });

  const controls = [
    await stack('nuclei.tif', controlOf([1, 0.2, 0])),
    await stack('actin.tif', controlOf([0, 0.15, 1])),
  ];
  await pick(button(page, 'Add a control'), controls);
  await expect(card(page, 'Result')).toContainText('nuclei is known');
  await settled(page);
  expect((await modelOf(page)).mixing[1].map((leak) => +leak.toFixed(2))).toEqual([0.2, 1, 0.15]);
});

test('labels that hold the file’s name suit the model, and a stack’s model takes split files', async ({ page }) => {
  const labelled = (cell: number) =>
    field(
      cell,
      ['w1DAPI', 'w2GFP', 'w3RFP'].map((label) => `cell${cell}_${label}`),
    );
  await drop(page, [await stack('cell1.tif', labelled(1))]);
  await settled(page);
  const files = [await stack('cell2.tif', labelled(2)), ...(await split(field(3), (c) => `C${c + 1}-cell3.tif`))];
  await runBatch(page, files, '2 of 2 recordings separated.');
  await expectOutputs(page, { cell2: 2, cell3: 3 });
});

test('a batch outlasts a reload, says when it is out of date, and is not closed unasked', async ({ page }) => {
  await openField(page);
  await runBatch(page, [await stack('next.tif', field(2))], '1 of 1 recording separated.');
  await enter(page.getByLabel('DAPI in GFP'), '29');
  await expect(card(page, 'More files').getByRole('row').last()).toContainText('Out of date.');
  await button(page, 'Separate them again').click();
  await expect(card(page, 'More files').getByRole('row').last()).toContainText('Good');
  await expect(button(page, 'Download all')).toBeEnabled();

  await home(page);
  await page.reload();
  const [question] = await Promise.all([answer(page, false), button(page, 'Close').click()]);
  expect(question).toContain('have not been downloaded');
  await expectOutputs(page, { next: 2 });
});

test('results of over 4 GB in all are still downloaded as one zip', async ({ page }) => {
  await openField(page);
  await runBatch(page, [await stack('a.tif', field(2)), await stack('b.tif', field(3))], '2 of 2');
  // The outputs only claim to be large. The test of writeZip passes 4 GB in earnest.
  await page.evaluate(() => {
    Object.assign(globalThis, { showSaveFilePicker: undefined });
    Object.defineProperty(File.prototype, 'size', {
      get() {
        return this.name.endsWith('-sources.tif') ? 3e9 : Reflect.get(Blob.prototype, 'size', this);
      },
    });
  });
  await expectOutputs(page, { a: 2, b: 3 });
});

test('on a phone, the verdicts are in view', async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await openField(page);
  const name = '2026-03-14_plate2_wellB07_field03_40x_oil_maximum_projection.tif';
  await runBatch(page, [await stack(name, field(2))], '1 of 1');
  await expect(page.getByRole('cell', { name: 'Good' })).toBeInViewport({ ratio: 0.99 });
});
