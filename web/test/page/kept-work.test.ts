// Whatever the user has typed, chosen or corrected survives every other action, or they are asked first.
import { writeFile } from 'node:fs/promises';
import type { Page } from '@playwright/test';
import { fit } from 'unblend';
import { mix, random } from '../../harness/mixtures.ts';
import { blankControl, controlOf, dyesIn, leaks, openField, recorded, side, stack } from './dyes.ts';
import {
  answer,
  button,
  card,
  drop,
  encoded,
  enter,
  expect,
  fromDisk,
  home,
  modelOf,
  pick,
  rowsOf,
  settled,
  test,
  upload,
} from './support.ts';

test.beforeEach(({ page, site }) => page.goto(site));

const nameBox = (page: Page, source: number) => page.getByLabel(`Name of source ${source}`);
const entry = (page: Page, label: string) => page.getByLabel(label, { exact: true });

async function addControl(page: Page, name: string, column: number[], names?: string[]): Promise<void> {
  await pick(button(page, 'Add a control'), [await stack(name, controlOf(column, names))]);
}

async function shown(page: Page, text: string): Promise<void> {
  await expect(card(page, 'Result')).toContainText(text);
  await settled(page);
}

async function chooseAmounts(page: Page, amounts: string): Promise<void> {
  await page.getByText('Method and model').click();
  await page.getByLabel('Amounts').selectOption(amounts);
  await settled(page);
}

test('names and corrections outlast other amounts, a control, fewer dyes and another kind', async ({ page }) => {
  await openField(page);
  await enter(nameBox(page, 2), 'Tubulin');
  await enter(nameBox(page, 3), 'Actin');
  await enter(entry(page, 'Tubulin in RFP'), '31');
  async function expectKept(): Promise<void> {
    const { sources, mixing } = await modelOf(page);
    expect(sources.slice(1)).toEqual(['Tubulin', 'Actin']);
    expect(mixing[2][1]).toBe(0.31);
  }
  await chooseAmounts(page, 'nonnegative');
  await expectKept();
  await addControl(page, 'nuclei.tif', [1, 0.2, 0]);
  await shown(page, 'nuclei is known');
  await expectKept();
  await page.getByLabel('Dyes').selectOption('2');
  await shown(page, '2 dyes,');
  await page.getByLabel('Dyes').selectOption('3');
  await shown(page, '3 dyes,');
  await expectKept();
  await page.getByRole('radio', { name: 'Spectral image' }).check();
  await shown(page, '3 materials,');
  await expectKept();
  expect((await modelOf(page)).mixing[1][0]).toBeCloseTo(0.2, 2);

  // Absorbances are other numbers altogether, so this cannot keep them.
  const [question] = await Promise.all([
    answer(page, false),
    page.getByRole('radio', { name: 'Stained slide' }).click(),
  ]);
  expect(question).toContain('your controls and your edits of the mixing');
  await expect(page.getByRole('radio', { name: 'Spectral image' })).toBeChecked();
  await expectKept();
});

test('a loaded model stays through other amounts and a control, and a new fit asks first', async ({ page }) => {
  const other = leaks.map((row) => row.map((leak) => (leak < 1 ? leak / 2 : 1)));
  const { model } = await fit(recorded(dyesIn(2), other), { kind: 'fluorescence' });
  await openField(page);
  await drop(page, [upload('earlier.json', JSON.stringify(model))]);
  await shown(page, 'The model is earlier');
  await chooseAmounts(page, 'nonnegative');
  expect(await modelOf(page)).toMatchObject({ mixing: model.mixing, amounts: 'nonnegative' });

  await addControl(page, 'nuclei.tif', [1, 0.2, 0]);
  await shown(page, 'is known');
  const { mixing } = await modelOf(page);
  expect(mixing[1][0]).toBeCloseTo(0.2, 2);
  expect(mixing.map((row) => row.slice(1))).toEqual(model.mixing.map((row) => row.slice(1)));

  const [question] = await Promise.all([answer(page, false), page.getByLabel('Dyes').selectOption('2')]);
  expect(question).toContain('the model “earlier”');
  await expect(page.getByLabel('Dyes')).toHaveValue('0');
});

test('a control that was renamed and corrected is still one dye after a refit', async ({ page }) => {
  await openField(page);
  await addControl(page, 'control.tif', [1, 0.3, 0.05]);
  await shown(page, 'control is known');
  await enter(nameBox(page, 1), 'Nuclei');
  await enter(entry(page, 'Nuclei in GFP'), '28');
  await button(page, 'Keep these, and refit the rest').click();
  await expect(card(page, 'Result')).not.toContainText('edited by you');
  await shown(page, 'Nuclei is known');
  const { sources, mixing, options } = await modelOf(page);
  expect(options.known).toHaveLength(1);
  expect(sources).toEqual(['Nuclei', 'GFP', 'RFP']);
  expect(mixing[1][0]).toBeCloseTo(0.28, 6);
});

test('controls are told apart by what they measure, and wrong ones are put right or refused', async ({ page }) => {
  await openField(page);
  await addControl(page, 'control.tif', [1, 0.3, 0.05]);
  await shown(page, 'control is known');
  // The same file name, another dye, and the channels the other way round.
  await addControl(page, 'control.tif', [0.22, 1, 0.06], ['RFP', 'GFP', 'DAPI']);
  await shown(page, 'control (2) is known');
  const { known } = (await modelOf(page)).options;
  expect(known.map(({ column }) => column.map((leak) => +leak.toFixed(2)))).toEqual([
    [1, 0.3, 0.05],
    [0.06, 1, 0.22],
  ]);

  const [question] = await Promise.all([answer(page, true), addControl(page, 'again.tif', [1, 0.31, 0.05])]);
  expect(question).toContain('again measures the same source as control.');
  await shown(page, 'again is known');

  await pick(button(page, 'Add a control'), [await stack('unstained.tif', blankControl())]);
  await expect(page.getByRole('alert')).toContainText('unstained is blank');
  await addControl(page, 'other.tif', [0, 0.1, 1], ['CFP', 'YFP', 'Cy5']);
  await expect(page.getByRole('alert')).toContainText('other has the channels CFP, YFP and Cy5');
  expect((await modelOf(page)).options.known).toHaveLength(2);
});

test('a control whose neighbouring samples are unrelated is not taken for blank', async ({ page }) => {
  const next = random(5);
  const events = Float64Array.from({ length: side ** 2 }, () => 2000 * next());
  await openField(page);
  await pick(button(page, 'Add a control'), [await stack('beads.tif', recorded([events], [[1], [0.3], [0.05]]))]);
  await shown(page, 'beads is known');
});

test('a control for a dye that was edited by hand asks which to use', async ({ page }) => {
  await openField(page);
  await enter(entry(page, 'DAPI in GFP'), '40');
  const [question] = await Promise.all([answer(page, true), addControl(page, 'nuclei.tif', [1, 0.2, 0])]);
  expect(question).toContain('You have edited DAPI by hand');
  await shown(page, 'nuclei is known');
  expect((await modelOf(page)).mixing[1][0]).toBeCloseTo(0.2, 2);
});

test('the same file brings back the work on it, and another file of that name does not', async ({ page }) => {
  const field = await stack('field.tif', recorded(dyesIn(1)));
  await openField(page);
  await enter(nameBox(page, 1), 'Nuclei');
  await enter(entry(page, 'Nuclei in GFP'), '28');
  await home(page);
  await page.reload();
  // Each drop gives the file a new date, as copying it would.
  await drop(page, [field]);
  await expect(entry(page, 'Nuclei in GFP')).toHaveValue('28');

  const other = await stack('field.tif', recorded(dyesIn(2)));
  expect(other.buffer.length).toBe(field.buffer.length);
  await drop(page, [other]);
  await expect(nameBox(page, 1)).toHaveValue('DAPI');
});

test('work outlasts the copy of its files, when newer files push that out', async ({ page }, testInfo) => {
  const path = testInfo.outputPath('field.tif');
  await writeFile(path, (await stack('field.tif', recorded(dyesIn(1)))).buffer);
  await pick(button(page, 'Choose files'), [path]);
  await enter(nameBox(page, 1), 'Nuclei');
  for (let i = 1; i <= 12; i++) {
    await drop(page, [upload(`table ${i}.csv`, 'a,b\n4,2\n1,3\n5,5\n9,7\n2,1\n')]);
    await expect(page.getByRole('heading', { level: 1 })).toHaveText(`table ${i}.csv`);
  }
  await settled(page);
  await home(page);
  await expect(card(page, 'Recent results')).toContainText('field.tif Open its files again');
  await pick(button(page, 'Choose files'), [path]);
  await expect(nameBox(page, 1)).toHaveValue('Nuclei');
});

test('a reload keeps the last edit, text that is still being typed, and a file with no result', async ({ page }) => {
  await openField(page);
  await enter(entry(page, 'DAPI in GFP'), '28');
  await nameBox(page, 2).fill('Tubulin');
  await page.reload();
  await expect(entry(page, 'DAPI in GFP')).toHaveValue('28');
  await expect(nameBox(page, 2)).toHaveValue('Tubulin');

  await drop(page, [
    await stack('alone.tif', { channels: recorded(dyesIn(1)).channels.slice(0, 1), shape: [side, side] }),
  ]);
  await expect(page.getByRole('alert')).toContainText('one channel');
  await home(page);
  await button(page, 'alone.tif').click();
  await page.reload();
  await expect(card(page, 'Data')).toContainText('1 channel');
});

test('an edit in one tab reaches another that shows the same file', async ({ page, context, site }) => {
  await openField(page);
  const other = await context.newPage();
  await other.goto(site);
  await button(other, 'field.tif').click();
  await settled(other);
  await enter(nameBox(page, 1), 'Nuclei');
  await expect(nameBox(other, 1)).toHaveValue('Nuclei');
  await enter(nameBox(other, 2), 'Tubulin');
  await expect(page.getByLabel('Tubulin in DAPI')).toBeVisible();
  expect((await modelOf(page)).sources).toEqual(['Nuclei', 'Tubulin', 'RFP']);
});

test('the first click after typing is not lost, and acts on what was typed', async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await openField(page);
  await entry(page, 'DAPI in GFP').fill('28');
  const save = button(page, 'Matrix, as CSV');
  await save.scrollIntoViewIfNeeded();
  const [download] = await Promise.all([
    page.waitForEvent('download', { timeout: 10_000 }),
    save.click({ delay: 300 }),
  ]);
  expect(rowsOf(await fromDisk(await download.path()))[2][1]).toBe('0.28');
});

test('the materials of a cube with 580 bands can be named, and some bands left out', async ({ page }) => {
  const spectra = Array.from({ length: 580 }, (_, band) =>
    [120, 300, 470].map((peak) => Math.exp(-(((band - peak) / 90) ** 2))),
  );
  const maps = dyesIn(3).map((map) => map.slice(0, 12 * side));
  const channels = mix(spectra, maps).map((band) => Float32Array.from(band));
  await drop(page, [await encoded('cube.tif', { channels, shape: [12, side] }, 'tiff')]);
  await settled(page);
  await enter(nameBox(page, 2), 'Calcite');
  await page.getByText('Channels to use').click();
  await enter(page.getByLabel('Leave out, by number'), '1-3, 580');
  await settled(page);
  const { sources, weights } = await modelOf(page);
  expect(sources[1]).toBe('Calcite');
  expect(weights.flatMap((weight, band) => (weight === 0 ? [band] : []))).toEqual([0, 1, 2, 579]);
});

test('a method that cannot use controls asks before it sets them aside, and Undo brings them back', async ({
  page,
}) => {
  await openField(page);
  await addControl(page, 'nuclei.tif', [1, 0.3, 0.05]);
  await shown(page, 'nuclei is known');
  await page.getByText('Method and model').click();
  const [question] = await Promise.all([
    answer(page, true),
    page.getByLabel('Method', { exact: true }).selectOption('fastica'),
  ]);
  expect(question).toContain('your controls');
  await settled(page);
  await expect(card(page, 'Result')).not.toContainText('is known');
  await button(page, 'Undo').click();
  await shown(page, 'nuclei is known');
});
