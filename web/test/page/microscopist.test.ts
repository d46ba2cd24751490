import { example } from 'unblend';
import { mix } from '../../harness/mixtures.ts';
import {
  button,
  card,
  columnsOf,
  correlation,
  downloaded,
  drop,
  encoded,
  expect,
  pick,
  readTiff,
  rowsOf,
  settled,
  test,
  unzipped,
  upload,
} from './support.ts';

test('a microscopist corrects a z-stack, and then 40 more files', { tag: '@long' }, async ({ page, site }) => {
  const { mixed, sources, mixing } = await example('cells');
  const [, height, width] = mixed.shape;
  const recording = (dyes: ArrayLike<number>[], rows: number, leaks = mixing) => ({
    channels: mix(leaks, dyes).map((light) => Uint16Array.from(light, (value) => Math.round(value + 100))),
    shape: [rows, width],
    names: mixed.names,
  });
  const strip = (i: number) => sources.channels.map((dye) => dye.subarray(i * 32 * width, (i + 1) * 32 * width));

  await page.goto(site);
  await drop(page, [await encoded('stack.tif', mixed, 'tiff')]);
  await settled(page);

  await test.step('checks the axes', async () => {
    await expect(card(page, 'Data')).toContainText('4 channels · 5 planes · 480 × 320 pixels of 0.3 µm');
    await expect(page.getByRole('radio', { name: 'Fluorescence' })).toBeChecked();
    await page.getByText('Axes and files').click();
    await expect(page.getByLabel('Axis 1, of 5')).toHaveValue('z');
    await expect(page.getByLabel('Axis 2, of 4')).toHaveValue('channel');
  });

  await test.step('compares plane by plane, and reads the stored values', async () => {
    await expect(page.getByLabel('Equal contrast')).toBeChecked();
    await page.getByRole('slider', { name: 'Plane' }).press('Home');
    await page.getByRole('application', { name: 'Composite before, and Composite after' }).press('0');
    const middle = (height / 2) * width + width / 2;
    await expect(page.locator('.readout')).toContainText(
      mixed.names.map((name, c) => `${name} ${mixed.channels[c][middle]}`).join(' · '),
    );
  });

  const leak = async (dye: number, channel: number) =>
    Number(await page.getByLabel(`${mixed.names[dye]} in ${mixed.names[channel]}`, { exact: true }).inputValue());

  await test.step('reads the leaks, and adds a control', async () => {
    for (const [c, row] of mixing.entries()) {
      for (const [j, truth] of row.entries()) expect(Math.abs((await leak(j, c)) - 100 * truth)).toBeLessThan(3);
    }
    // The control leaks a little less than the stack does, so that its effect shows.
    const control = recording([sources.channels[0].subarray(0, height * width)], height, [[1], [0.35], [0.12], [0]]);
    await pick(button(page, 'Add a control'), [await encoded('DAPI.tif', control, 'tiff')]);
    await expect(card(page, 'Result')).toContainText('DAPI is known');
    await settled(page);
    expect(Math.abs((await leak(0, 1)) - 35)).toBeLessThan(0.5);
  });

  await test.step('exports float TIFF, the matrix, the model and a paragraph', async () => {
    const { channels, float } = await readTiff(await downloaded(button(page, 'Download TIFF')), 4);
    expect(float).toBe(true);
    for (const [j, dye] of sources.channels.entries()) expect(correlation(dye, channels[j])).toBeGreaterThan(0.98);
    const matrix = columnsOf(await downloaded(button(page, 'Matrix, as CSV')));
    const model = JSON.parse((await downloaded(button(page, 'Save the model'))).buffer.toString());
    expect(matrix.map((_, c) => matrix.map((column) => column[c]))).toEqual(model.mixing);
    expect(100 * model.mixing[2][1]).toBeCloseTo(await leak(1, 2), 0);
    await page.getByText('Methods paragraph').click();
    await expect(card(page, 'Export')).toContainText('The mixing of DAPI was fixed beforehand');
    await expect(card(page, 'Export')).toContainText(`${(await leak(1, 2)).toFixed(1)}% from Alexa 488 into Alexa 555`);
  });

  await test.step('applies the saved model to 40 files, of which one is cut off and one has other dyes', async () => {
    const files = await Promise.all(
      Array.from({ length: 40 }, (_, i) => encoded(`field ${i + 1}.tif`, recording(strip(i), 32), 'tiff')),
    );
    files[6] = upload('field 7.tif', files[6].buffer.subarray(0, 5000));
    files[8] = await encoded(
      'field 9.tif',
      recording(
        strip(8),
        32,
        mixing.map((row, c) => row.map((_, j) => Number(c === j))),
      ),
      'tiff',
    );
    await page.getByRole('link', { name: 'Unblend' }).click();
    await page.reload();
    await pick(button(card(page, 'Saved models'), 'Apply to files'), files);
    await expect(card(page, 'More files')).toContainText('39 of 40 recordings separated, 1 not.', { timeout: 60_000 });
    const [table, ...outputs] = unzipped(await downloaded(button(page, 'Download all')));
    const verdicts = rowsOf(table)
      .slice(1)
      .map((row) => row.slice(4, -1).join());
    expect(verdicts[6]).toContain('field 7.tif');
    expect(verdicts[8]).toContain('below zero');
    expect(verdicts.filter((verdict) => verdict === 'Good')).toHaveLength(38);
    expect(outputs).toHaveLength(39);
    expect(outputs[19].name).toBe('field 21-sources.tif');
    expect(correlation((await readTiff(outputs[19], 4)).channels[1], strip(20)[1])).toBeGreaterThan(0.99);
  });
});
