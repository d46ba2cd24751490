// The pathologist, the analyst, and those with photographs and with signals. Each checks what the page hands over.
import { decode } from 'fast-png';
import { example, type TypedArray } from 'unblend';
import { mix, random } from '../../harness/mixtures.ts';
import { hasPublicData, publicData } from '../support/data.ts';
import {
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
  fromDisk,
  openSample,
  pick,
  png,
  readTiff,
  rowsOf,
  settled,
  table,
  test,
  type Upload,
  unzipped,
  worstMatch,
} from './support.ts';

/** A PNG file's values, colour after colour. */
function pixels({ buffer }: Upload, colours = 1): Float64Array {
  const { data, channels, width, height } = decode(buffer);
  const size = width * height;
  return Float64Array.from({ length: colours * size }, (_, i) => data[(i % size) * channels + Math.floor(i / size)]);
}

const picturesIn = (archive: Upload, name = /\.png$/): Upload[] =>
  unzipped(archive).filter((file) => name.test(file.name));

const transposed = (matrix: number[][]): number[][] => matrix[0].map((_, j) => matrix.map((row) => row[j]));

test.beforeEach(({ page, site }) => page.goto(site));

test('three mixed 16-bit pictures come back as their sources, to their rounding', async ({ page }) => {
  const prints = (name: string) =>
    Promise.all([1, 2, 3].map((i) => fromDisk(publicData('fingerprints', `${name}-${i}.png`))));
  async function drawn(): Promise<Upload[][]> {
    const sources = (await example('pictures')).sources.channels.map((source) =>
      source.map((value) => Math.round(255 * Math.min(value, 1))),
    );
    const mixed = mix(
      [
        [6, 3, 1],
        [2, 5, 3],
        [3, 1, 6],
      ],
      sources,
    );
    return [mixed, sources].map((rows) => rows.map((row, i) => png(`picture-${i}.png`, [row], 480, 16)));
  }
  const [mixed, sources] = hasPublicData ? [await prints('mixed-16bit'), await prints('source')] : await drawn();
  await drop(page, mixed);
  await settled(page);
  // The drawn pictures lie on a dark ground, as dyes do, so the user says what they are.
  await page.getByRole('radio', { name: 'Mixed pictures' }).check();
  await settled(page);
  const found = picturesIn(await downloaded(button(page, 'Download PNG'))).map((file) => pixels(file));
  expect(found).toHaveLength(3);
  const largest = (values: Float64Array) => values.reduce((a, b) => Math.max(a, b));
  for (const [j, source] of sources.map((file) => pixels(file)).entries()) {
    const scale = largest(source) / largest(found[j]);
    expect(largest(source.map((value, t) => Math.abs(value - scale * found[j][t])))).toBeLessThan(0.01);
  }
});

test('a pathologist picks white, and copies the vectors of named stains', async ({ page, context }) => {
  const { mixed, sources, mixing } = await example('stain');
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await drop(page, [png('slide.png', mixed.channels, 600)], 'paste');
  await settled(page);
  await expect(page.getByRole('radio', { name: 'Stained slide' })).toBeChecked();
  await button(page, 'Pick white').click();
  await page.getByRole('application', { name: 'Before: Picture' }).click({ position: { x: 12, y: 12 } });
  await expect(card(page, 'Result')).toContainText('White is');
  await settled(page);
  await expect(page.getByRole('application', { name: 'After: Residual' })).toBeVisible();

  async function copied(action: string): Promise<string> {
    await button(page, action).click();
    return page.evaluate(() => navigator.clipboard.readText());
  }
  const stains = JSON.parse((await copied('Copy for QuPath')).split("'")[3]);
  const macro = await copied('Copy for Fiji');
  expect([stains['Stain 1'], stains['Stain 2']]).toEqual(['Hematoxylin', 'Eosin']);
  expect(stains.Background.split(' ').map(Math.round)).toEqual([244, 241, 246]);
  for (const [j, truth] of transposed(mixing).entries()) {
    const [r, g, b] = stains[`Values ${j + 1}`].split(' ');
    expect(degreesBetween([+r, +g, +b], truth)).toBeLessThan(3);
    expect(macro).toContain(`[r${j + 1}]=${r} [g${j + 1}]=${g} [b${j + 1}]=${b}`);
  }
  // Each stain is drawn as it would look alone on clear glass.
  const [shown] = picturesIn(await downloaded(button(page, 'Pictures as shown, as PNG')), /after Eosin/);
  const alone = mixing.flatMap((row) => Array.from(sources.channels[1], (amount) => 255 * 10 ** (-amount * row[1])));
  expect(correlation(pixels(shown, 3), alone)).toBeGreaterThan(0.98);
});

test('an analyst weighs the number of materials in an ENVI cube, and exports spectra and maps', async ({ page }) => {
  const { mixed, sources, mixing } = await example('scene');
  await pick(button(page, 'Choose files'), unzipped(await encoded('scene.zip', mixed, 'envi')));
  await settled(page);
  await expect(page.getByRole('radio', { name: 'Spectral image' })).toBeChecked();
  await expect(card(page, 'Result')).toContainText('The data suggest 4 materials');
  await page.getByLabel('Materials').selectOption('3');
  await expect(card(page, 'Result')).toContainText('3 materials,');
  await expect(page.getByRole('img', { name: /beside the noise/ })).toBeVisible();
  await button(page, 'Undo').click();
  await settled(page);
  await expect(page.getByRole('img', { name: /against Wavelength \(nm\)/ })).toBeVisible();
  await expect(page.getByRole('application', { name: 'After: Residual' })).toBeVisible();

  const spectra = await downloaded(button(page, 'Spectra, as CSV'));
  expect(
    rowsOf(spectra)
      .map(([first]) => first)
      .slice(0, 3),
  ).toEqual(['Wavelength (nm)', '400', '410']);
  for (const truth of transposed(mixing)) {
    expect(Math.min(...columnsOf(spectra).map((column) => degreesBetween(column, truth)))).toBeLessThan(5);
  }
  const [cube, header] = unzipped(await downloaded(button(page, 'Download ENVI'))).sort(
    (a, b) => b.buffer.length - a.buffer.length,
  );
  expect(header.buffer.toString()).toMatch(/bands = 4.*interleave = bil/s);
  const [values, width] = [new Float32Array(new Uint8Array(cube.buffer).buffer), mixed.shape[1]];
  const maps = [0, 1, 2, 3].map((j) => values.filter((_, i) => Math.floor(i / width) % 4 === j));
  expect(worstMatch(sources.channels, maps)).toBeGreaterThan(0.97);
});

test('an analyst gets the pure spectra from a table of mixtures', async ({ page }) => {
  const { mixed, sources } = await example('spectra');
  await drop(page, [table('blends.csv', ['Raman shift', ...mixed.names], [mixed.axes[0].values, ...mixed.channels])]);
  await settled(page);
  await expect(page.getByRole('radio', { name: 'Spectra' })).toBeChecked();
  expect(worstMatch(sources.channels, columnsOf(await downloaded(button(page, 'Download CSV'))))).toBeGreaterThan(0.99);
});

test('two shots through glass give both layers in colour', async ({ page }) => {
  const { mixed, sources } = await example('glass');
  const primaries = (shot: TypedArray) =>
    [0, 1, 2].map((i) => shot.subarray((i * shot.length) / 3, ((i + 1) * shot.length) / 3));
  await drop(
    page,
    mixed.channels.map((shot, i) => png(`shot ${i + 1}.png`, primaries(shot), 480)),
  );
  await settled(page);
  await expect(page.getByRole('radio', { name: 'Photographs' })).toBeChecked();
  const light = (stored: number) => (stored < 0.04045 ? stored / 12.92 : ((stored + 0.055) / 1.055) ** 2.4);
  const layers = picturesIn(await downloaded(button(page, 'Download PNG')));
  const found = layers.map((file) => pixels(file, 3).map((value) => light(value / 65_535)));
  expect(worstMatch(sources.channels, found)).toBeGreaterThan(0.99);
});

test('two sides of a page are mirrored onto each other, and come back the right way round', async ({ page }) => {
  const side = 240;
  const inks = [1, 2].map((seed) => {
    const marks = Array.from({ length: 40 * 40 }, random(seed));
    return Float64Array.from({ length: side * side }, (_, t) =>
      Number(marks[Math.floor(t / side / 6) * 40 + Math.floor((t % side) / 6)] < 0.15),
    );
  });
  const behind = (ink: Float64Array, t: number) => ink[t + side - 1 - 2 * (t % side)];
  const scans = inks.map((ink, i) => ink.map((own, t) => 235 * 10 ** -(0.8 * own + 0.25 * behind(inks[1 - i], t))));
  await drop(
    page,
    scans.map((scan, i) => png(`side ${i + 1}.png`, [scan], side)),
  );
  await settled(page);
  await expect(page.getByRole('radio', { name: 'Two sides of a page' })).toBeChecked();
  await expect(page.getByLabel('Mirror side 2.png')).toBeChecked();
  const sides = picturesIn(await downloaded(button(page, 'Download pictures')), /^after/);
  for (const [i, ink] of inks.entries()) expect(correlation(pixels(sides[i]), ink)).toBeLessThan(-0.995);

  await page.getByLabel('Mirror side 2.png').click();
  await expect(page.getByLabel('Mirror side 2.png')).not.toBeChecked();
});

test('someone with recordings listens to the sources, and downloads them', async ({ page }) => {
  const { mixed, sources } = await example('sounds');
  await drop(
    page,
    await Promise.all(
      mixed.channels.map((sound, i) =>
        encoded(`microphone ${i + 1}.wav`, { channels: [sound], axes: mixed.axes }, 'wav'),
      ),
    ),
  );
  await settled(page);
  await expect(card(page, 'Data')).toContainText('3 channels · 64,000 samples · 16000 Hz');
  await page.evaluate(() => {
    AudioBufferSourceNode.prototype.start = function () {
      Object.assign(globalThis, { played: [...this.buffer.getChannelData(0)] });
    };
  });
  await button(page, 'Listen to Source 1').click();
  await expect(button(page, 'Listen to Source 1')).toHaveAttribute('aria-pressed', 'true');
  const found = columnsOf(await downloaded(button(page, 'Sources, as CSV')));
  expect(worstMatch(sources.channels, found)).toBeGreaterThan(0.999);
  expect(correlation(await page.evaluate('played'), found[0])).toBeGreaterThan(0.9999);
});

test('someone with a table of signals tests the sources for independence', async ({ page }) => {
  const sources = [3, 4].map((seed) => Float64Array.from({ length: 4000 }, random(seed)).map((value) => value - 0.5));
  const time = sources[0].map((_, t) => t / 100);
  await drop(page, [
    table(
      'leads.csv',
      ['time (s)', 'left', 'right'],
      [
        time,
        ...mix(
          [
            [1, 0.6],
            [0.4, 1],
          ],
          sources,
        ),
      ],
    ),
  ]);
  await settled(page);
  await button(page, 'Test for independence').click();
  await expect(card(page, 'Independence')).toContainText(
    /No dependence is found.*The channels were dependent \(p < 0.001\)/,
  );
  expect(worstMatch(sources, columnsOf(await downloaded(button(page, 'Download CSV'))))).toBeGreaterThan(0.995);
});

test('bent sensors get learnt curves, and scatter plots before and after', async ({ page }) => {
  await openSample(page, 'Bent sensors');
  await expect(card(page, 'Learnt curves').getByRole('img')).toHaveCount(2);
  await expect(card(page, 'Independence').getByRole('img')).toHaveCount(2);
  const found = columnsOf(await downloaded(button(page, 'Download CSV')));
  expect(worstMatch((await example('sensors')).sources.channels, found)).toBeGreaterThan(0.99);
});

test('a table with no time axis is given its rate, and each source becomes a WAV file at that rate', async ({
  page,
}) => {
  const { mixed, sources } = await example('sounds');
  await drop(page, [
    table(
      'leads.csv',
      mixed.names,
      mixed.channels.map((values) => values.subarray(0, 20_000)),
    ),
  ]);
  await settled(page);
  await button(page, 'Sources, as WAV').click();
  await expect(page.getByRole('alert')).toContainText('needs the sample rate');
  await enter(page.getByLabel('Name of source 2'), 'Mother');
  await enter(page.getByLabel('Sample rate (Hz)'), '250');
  await expect(card(page, 'Data')).toContainText('250 Hz');
  await settled(page);
  const files = unzipped(await downloaded(button(page, 'A file for each source, as WAV')));
  expect(files.map(({ name }) => name)).toEqual(['Source 1.wav', 'Mother.wav', 'Source 3.wav']);
  const found = files.map(({ buffer }) => {
    expect({ channels: buffer.readUInt16LE(22), rate: buffer.readUInt32LE(24) }).toEqual({ channels: 1, rate: 250 });
    return new Float32Array(new Uint8Array(buffer.subarray(-4 * 20_000)).buffer);
  });
  expect(
    worstMatch(
      sources.channels.map((values) => values.subarray(0, 20_000)),
      found,
    ),
  ).toBeGreaterThan(0.99);
});

test('fractions of one, their brightness and the exported spectra rebuild the cube', async ({ page }) => {
  const { mixed } = await example('scene');
  await drop(page, [await encoded('scene.tif', mixed, 'tiff')]);
  await settled(page);
  await page.getByText('Method and model').click();
  await page.getByLabel('Amounts').selectOption('sum-to-one');
  const [brightness] = (await readTiff(await downloaded(button(page, 'Brightness, as TIFF')), 1)).channels;
  const spectra = columnsOf(await downloaded(button(page, 'Spectra, as CSV')));
  const { channels: fractions } = await readTiff(await downloaded(button(page, 'Download TIFF')), 4);
  for (const total of mix([[1, 1, 1, 1]], fractions)[0].subarray(0, 200)) expect(total).toBeCloseTo(1, 4);
  const shares = mix(transposed(spectra.slice(0, 4)), fractions);
  let [error, size] = [0, 0];
  for (const [band, values] of mixed.channels.entries()) {
    for (const [t, value] of values.entries()) {
      error += (value - (spectra[4]?.[band] ?? 0) - brightness[t] * shares[band][t]) ** 2;
      size += value ** 2;
    }
  }
  expect(Math.sqrt(error / size)).toBeLessThan(0.04);
});
