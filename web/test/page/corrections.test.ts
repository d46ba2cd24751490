// The corrections and priors of stains, spectra, cubes, signals and photographs, on data whose sources are known.
import type { Page } from '@playwright/test';
import { fromArrayBuffer } from 'geotiff';
import { example } from 'unblend';
import { mix, random } from '../../harness/mixtures.ts';
import { dyesIn, side } from './dyes.ts';
import {
  brightestIn,
  button,
  card,
  columnsOf,
  correlation,
  degreesBetween,
  downloaded,
  drop,
  encoded,
  enter,
  expect,
  expectAccessible,
  modelOf,
  paragraphOf,
  pick,
  png,
  rowsOf,
  settled,
  table,
  test,
  type Upload,
  unzipped,
  upload,
  worstMatch,
} from './support.ts';

test.beforeEach(({ page, site }) => page.goto(site));

async function open(page: Page, files: Upload[], kind: string): Promise<void> {
  await drop(page, files);
  await expect(page.getByRole('heading', { level: 1 })).toContainText(files[0].name.split('.')[0]);
  await settled(page);
  await page.getByRole('radio', { name: kind }).check();
  await settled(page);
}

const rastersOf = async ({ buffer }: Upload) =>
  (await (await fromArrayBuffer(new Uint8Array(buffer).buffer)).getImage()).readRasters();

test('a preset fixes the stains, and slides take another’s colours, alone and in a batch', async ({ page }) => {
  const ours = [
    [0.6, 0.12],
    [0.74, 0.95],
    [0.3, 0.25],
  ];
  const theirs = [
    [0.7, 0.05],
    [0.66, 0.98],
    [0.24, 0.12],
  ];
  const stained = (seed: number, vectors: number[][]) =>
    mix(vectors, dyesIn(seed)).map((absorbed) => absorbed.map((value) => 240 * 10 ** (-value / 3000)));
  await open(page, [png('ours.png', stained(1, ours), side)], 'Stained slide');
  await page.getByLabel('Stain vectors from').selectOption('H&E');
  await settled(page);
  const haematoxylin = (await modelOf(page)).mixing.map(([first]) => first);
  expect(degreesBetween(haematoxylin, [0.65, 0.704, 0.286])).toBeLessThan(1);
  await button(page, 'Undo').click();

  await pick(button(page, 'Take another slide’s colours'), [png('theirs.png', stained(3, theirs), side)]);
  const shown = await downloaded(button(page, 'Download colour TIFF'));
  await pick(button(page, 'Normalise more slides'), [png('next.png', stained(2, ours), side)]);
  const [, batched] = unzipped(await downloaded(button(page, 'Download all')));
  for (const [i, file] of [shown, batched].entries()) {
    const picture = await rastersOf(file);
    const farthestFrom = (truth: Float64Array[]) =>
      Math.max(...truth.map((values, c) => Math.max(...values.map((value, t) => Math.abs(value - picture[c][t])))));
    expect(picture[0]).toBeInstanceOf(Uint8Array);
    expect(farthestFrom(stained(i + 1, ours))).toBeGreaterThan(25);
    expect(farthestFrom(stained(i + 1, theirs))).toBeLessThan(10);
  }
  expect(await paragraphOf(page)).toContain('in the colours of theirs, with the stain vectors (');

  // Another slide of the same name has other colours, and a flat field holds for the batch too.
  await pick(button(page, 'Take another slide’s colours'), [png('theirs.png', stained(3, ours), side)]);
  await expect(card(page, 'More files')).toContainText('Out of date');
  const dimmed = (rows: Float64Array[]) =>
    rows.map((values) => values.map((value, t) => value * (1 - (0.3 * (t % side)) / side)));
  await open(page, [png('dim.png', dimmed(stained(1, ours)), side)], 'Stained slide');
  const glass = ours.map(() => new Float64Array(side ** 2).fill(240));
  await pick(button(page, 'Flat field'), [png('glass.png', dimmed(glass), side)]);
  await expect(card(page, 'Corrections')).toContainText('The flat field is glass');
  await settled(page);
  await pick(button(page, 'Normalise more slides'), [png('next.png', dimmed(stained(2, ours)), side)]);
  const [red] = await rastersOf(unzipped(await downloaded(button(page, 'Download all')))[1]);
  expect(correlation(red, stained(2, ours)[0])).toBeGreaterThan(0.995);
});

const compounds = { Caffeine: [230, 300, 410], Quinine: [260, 350], Vanillin: [280, 380, 440] };
const bell = (distance: number) => Math.exp(-(distance ** 2) / 2);
const spectraOn = (grid: number[]) =>
  Object.values(compounds).map((peaks) =>
    grid.map((at) => peaks.reduce((sum, peak) => sum + bell((at - peak) / 5), 0)),
  );
const wavelengths = Array.from({ length: 140 }, (_, i) => 200 + 2 * i);
const finerGrid = Array.from({ length: 240 }, (_, i) => 190 + 1.25 * i);
const library = (count = 3) =>
  table(
    'library.csv',
    ['Wavelength (nm)', ...Object.keys(compounds).slice(0, count)],
    [finerGrid, ...spectraOn(finerGrid).slice(0, count)],
  );

/** A chromatogram, with a column for each time. */
function run(name: string, peakTimes: number[]): Upload {
  const next = random(peakTimes[0]);
  const amounts = Array.from({ length: 30 }, (_, t) => peakTimes.map((peak) => bell((t - peak) / 3)));
  const mixtures = mix(amounts, spectraOn(wavelengths)).map((values) =>
    values.map((value) => value + 0.004 * (next() - 0.5)),
  );
  return table(name, ['Wavelength (nm)', ...amounts.map((_, t) => `t${t}`)], [wavelengths, ...mixtures]);
}

const namesOf = async (page: Page) => (await modelOf(page)).sources.toSorted();

test('a library that is dropped on its button names a run’s compounds, and a known spectrum is one step of Undo', async ({
  page,
}) => {
  await open(page, [run('run.csv', [8, 14, 21])], 'Spectra');
  await drop(page, [library()], 'drop', button(page, 'Name from a library'));
  await page.getByLabel('Amounts have one peak').check();
  await settled(page);
  await page.reload();
  await settled(page);
  await enter(page.getByLabel('Leave out ranges of wavelength'), '460-478');
  await settled(page);
  expect(await namesOf(page)).toEqual(Object.keys(compounds));
  await expect(card(page, 'Result')).toContainText(/The lack of fit is 0\.\d+%/);
  expect(await paragraphOf(page)).toMatch(/held to one peak.*460-478 nm.*lack of fit.*library\.csv/);

  // A spectrometer's export names no compound, and need not reach the bands that are left out.
  const upTo = (end: number) => {
    const grid = finerGrid.filter((at) => at <= end);
    return table('Caffeine.csv', ['Wavelength (nm)', 'Absorbance (AU)'], [grid, spectraOn(grid)[0]]);
  };
  await pick(button(page, 'Add spectra'), [upTo(440)]);
  await expect(page.getByRole('alert')).toContainText('Caffeine.csv runs from 190 to 440');
  await pick(button(page, 'Add spectra'), [upTo(460)]);
  await expect(card(page, 'Result')).toContainText('Caffeine is known');
  await settled(page);
  expect(await namesOf(page)).toEqual(Object.keys(compounds));
  // The table has been turned, and its 30 mixtures are still what is drawn: not 40 of its 140 bands.
  await expect(card(page, 'Data')).toContainText('140 channels');
  await expect(card(page, 'Before').getByRole('heading')).toHaveText('Before');
  await button(page, 'Undo').click();
  await expect(card(page, 'Data')).toContainText('30 channels');
  await expect(page.getByLabel('Leave out ranges of wavelength')).toHaveValue('460-478');
});

test('the mixtures keep their names in the exports when a table is turned', async ({ page }) => {
  const mixtures = Array.from({ length: 30 }, (_, t) => `t${t}`);
  const namesIn = async (label: string) => rowsOf(await downloaded(button(page, label))).map(([name]) => name);
  await open(page, [run('run.csv', [8, 14, 21])], 'Spectra');
  expect(await namesIn('Matrix, as CSV')).toEqual(['Channel', ...mixtures]);
  await pick(button(page, 'Add spectra'), [library(1)]);
  await expect(card(page, 'Result')).toContainText('Caffeine is known');
  await settled(page);
  await page.reload();
  await settled(page);
  for (const label of ['Sources, as CSV', 'Residual, as CSV']) {
    expect(await namesIn(label)).toEqual(['sample id', ...mixtures]);
  }
  await pick(button(page, 'Apply to more files'), [run('next.csv', [7, 15, 22])]);
  const [, batched] = unzipped(await downloaded(button(page, 'Download all')));
  expect(rowsOf(batched).map(([name]) => name)).toEqual(['sample id', ...mixtures]);
});

test('a batch of tables takes the spectra of the first, however each lies, and typed names outlast the turning', async ({
  page,
}) => {
  await open(page, [run('run.csv', [8, 14, 21])], 'Spectra');
  const amounts = columnsOf(await downloaded(button(page, 'Matrix, as CSV')));
  const earliest = amounts.findIndex((values) => values.indexOf(Math.max(...values)) === 8);
  await enter(page.getByLabel(`Name of source ${earliest + 1}`), 'Caffeine');
  const other = run('next.csv', [20, 7, 13]);
  const [header, ...bands] = rowsOf(other);
  const times = [...header.keys()].slice(1);
  const fiveTimes = Array<number[]>(5).fill(times).flat();
  const tall = [['', ...wavelengths], ...fiveTimes.map((t) => [header[t], ...bands.map((row) => row[t])])];
  await pick(button(page, 'Apply to more files'), [other, upload('tall.csv', tall.join('\n'))]);
  await expect(card(page, 'More files')).toContainText('2 of 2 recordings separated');
  for (const output of unzipped(await downloaded(button(page, 'Download all'))).slice(1)) {
    const caffeine = columnsOf(output)[rowsOf(output)[0].indexOf('Caffeine') - 1].slice(0, times.length);
    expect(
      correlation(
        caffeine,
        times.map((t) => bell((t - 21) / 3)),
      ),
      output.name,
    ).toBeGreaterThan(0.99);
  }
  expect(await paragraphOf(page)).toContain('read with channels and samples exchanged');
});

test('a map’s baselines and spikes are removed, and its materials are drawn in their own range', async ({ page }) => {
  const [width, next] = [24, random(5)];
  const maps = dyesIn(1).map((dye) =>
    Float64Array.from({ length: width ** 2 }, (_, t) => dye[4 * (side * Math.floor(t / width) + (t % width))]),
  );
  const spectra = spectraOn(wavelengths);
  const glow = maps[0].map(() => 20_000 * next());
  const channels = mix(
    wavelengths.map((_, c) => spectra.map((spectrum) => spectrum[c])),
    maps,
  ).map((band, c) =>
    band.map((value, t) => value + glow[t] * (1 + c / 140) + 100 * (next() - next()) + (next() < 1e-3 ? 30_000 : 0)),
  );
  const channelAxis = { name: 'wavelength', unit: 'nm', values: wavelengths };
  await open(
    page,
    unzipped(await encoded('map.zip', { channels, shape: [width, width], channelAxis }, 'envi')),
    'Spectral image',
  );
  await page.getByLabel('Baseline and spikes').selectOption('Remove both');
  await settled(page);
  expect(worstMatch(spectra, columnsOf(await downloaded(button(page, 'Spectra, as CSV'))))).toBeGreaterThan(0.97);
  await expect.poll(async () => (await brightestIn(page, 'After: Source 1'))[0]).toBeGreaterThan(240);
});

test('drift is filtered out, and a recording is put back together without its blinks', async ({ page }) => {
  const [rate, length, next] = [100, 4000, random(3)];
  const over = (value: (seconds: number) => number) => Float64Array.from({ length }, (_, t) => value(t / rate));
  const blinks = over((time) => 30 * bell(((time % 3.7) - 1) / 0.04));
  const rest = [over((time) => Math.sin(63 * time)), over(() => next() - 0.5)];
  const mixing = [
    [0.5, 1, 1],
    [1, 0.6, 0.4],
    [0.7, -1, 0.1],
  ];
  const drift = mixing.map((_, c) => over((time) => 3 * Math.sin((0.1 + 0.07 * c) * time)));
  const withDrift = (sources: Float64Array[]) =>
    mix(mixing, sources).map((values, c) => values.map((value, t) => value + drift[c][t]));
  await page.setViewportSize({ width: 390, height: 800 });
  await open(page, [table('eeg.csv', ['Fp', 'Cz', 'Oz'], withDrift([...rest, blinks]))], 'Signals');
  // The rate is typed only after a second recording has been added, which needs it too.
  const firstHalf = withDrift([...rest, blinks]).map((values) => values.subarray(0, length / 2));
  await pick(button(page, 'Add more recordings'), [table('again.csv', ['Fp', 'Cz', 'Oz'], firstHalf)]);
  await expect(card(page, 'Result')).toContainText('Fitted together with again');
  await enter(page.getByLabel('Sample rate (Hz)'), `${rate}`);
  await page.getByLabel('Filter out drift').check();
  await enter(page.getByLabel('Cutoff (Hz)'), '0.3');
  await settled(page);
  const sources = columnsOf(await downloaded(button(page, 'Download CSV')));
  const likeness = sources.map((source) => Math.abs(correlation(source, blinks)));
  await page.getByLabel(`Drop Source ${likeness.indexOf(Math.max(...likeness)) + 1}`).check();
  const [front] = columnsOf(await downloaded(button(page, 'Download cleaned CSV')));
  expect(Math.abs(correlation(front, blinks))).toBeLessThan(0.15);
  expect(correlation(front, withDrift(rest)[0])).toBeGreaterThan(0.95);
  expect(await paragraphOf(page)).toMatch(/sample rate of 100 Hz.*cutoff of 0.3 Hz.*without Source/);
  await expectAccessible(page);
});

test('hand-held photographs are aligned, unless that is turned off', async ({ page }) => {
  const [width, shift] = [480, 5];
  const shots = (await example('glass')).mixed.channels.map((shot, i) => {
    const moved = shot.map((_, t) => shot[Math.max(t - i * shift, 0)]);
    const primaries = [0, 1, 2].map((k) => moved.subarray((k * shot.length) / 3, ((k + 1) * shot.length) / 3));
    return png(`shot ${i + 1}.png`, primaries, width);
  });
  await open(page, shots, 'Photographs');
  await expect(card(page, 'Corrections')).toContainText(/shot 2 was off by \((4\.[89]|5\.[012]), -?0\.[012]\) pixels/);
  await page.getByLabel('Alignment').selectOption('None');
  await settled(page);
  expect(await paragraphOf(page)).toContain('Alignment was turned off.');
  expect((await modelOf(page)).corrections ?? []).toEqual([]);
});
