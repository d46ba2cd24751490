// The files of microscopes and slide scanners.
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { unzipSync } from 'fflate';
import { guessKind, load, open, type Signals } from 'unblend';
import { correlation } from '../page/support.ts';
import { publicData } from '../support/data.ts';
import { failure } from '../support/failure.ts';
import { expect, test } from '../support/fixtures.ts';
import { fixture, fixtureNames, largestDifference, truth, valuesOf } from '../support/pictures.ts';

const made = (name: string): File => fixture('microscopes', name);

const halved = (channels: number[][]): number[][] =>
  channels.map((values) => values.filter((_, t) => t % 2 === 0 && Math.floor(t / 20) % 2 === 0));

for (const name of fixtureNames('microscopes', /^stack/)) {
  test(`${name} gives its values, axes and names, whole and plane by plane`, async () => {
    const x = await load(made(name));
    expect(valuesOf(x)).toEqual(truth(3, 2));
    expect(x.axes).toEqual(['z', 'y', 'x'].map((name) => ({ name, unit: 'µm', step: name === 'z' ? 2 : 0.25 })));
    expect(x.names).toEqual(['DAPI', 'α & β', name.includes('zarr') ? 'Lamp' : 'Lamp (trans)']);
    const second = await (await open(made(name))).read({ plane: 1 });
    expect(valuesOf(second)).toEqual(truth(3, 2).map((values) => values.slice(360)));
  });
}

for (const name of fixtureNames('microscopes', /^colour/)) {
  test(`${name} gives red, green and blue`, async () => {
    const x = await load(made(name));
    expect([valuesOf(x), x.names, x.metadata?.colour]).toEqual([truth(), ['red', 'green', 'blue'], true]);
  });
}

test("Aperio's JPEG 2000 of luma and subsampled chroma gives red, green and blue", async () => {
  for (const [name, down] of Object.entries({ 'chroma-422.svs': 1, 'chroma-420.svs': 2 })) {
    const pixels = Array.from({ length: 18 * 20 }, (_, t) => {
      const [y, x] = [Math.floor(t / 20), t % 20];
      const [luma, cb, cr] = [100 + 3 * y + x, x - (x % 2) - 18, 12 - y + (y % down)];
      return [luma + 1.402 * cr, luma - 0.344136 * cb - 0.714136 * cr, luma + 1.772 * cb];
    });
    const colours = [0, 1, 2].map((c) => pixels.map((pixel) => pixel[c]));
    expect(largestDifference(valuesOf(await load(made(name))), colours), name).toBeLessThan(1.01);
  }
});

test('the format tells that a bright stack is fluorescence', async () => {
  for (const name of fixtureNames('microscopes', /^stack/)) {
    expect(await guessKind(await load(made(name))), name).toBe('fluorescence');
  }
});

test('a file with several images lists them, reads the largest and says so, and series chooses', async () => {
  const { metadata } = await open(made('stack.czi'));
  expect(metadata.images).toEqual([
    { name: 'Image 1', channelCount: 1, shape: [2, 3] },
    { name: 'B2', channelCount: 3, shape: [2, 18, 20] },
  ]);
  expect([metadata.series, metadata.notes]).toEqual([1, [expect.stringMatching(/holds 2 images/)]]);
  expect(valuesOf(await load(made('stack.czi'), { series: 0 }))).toEqual([[0, 1, 2, 3, 4, 5]]);
  await expect(load(made('stack.czi'), { series: 2 })).rejects.toMatchObject(failure('bad-option', /0 to 1/));

  for (const name of ['stack.nd2', 'stack-version-2.nd2']) {
    const dark = await load(made(name), { series: 1 });
    expect(dark.metadata?.images?.map((image) => image.name)).toEqual(['B2', 'C3']);
    expect(new Set(valuesOf(dark).flat())).toEqual(new Set([0]));
  }
});

test('what was never recorded is missing, or is left out with a note', async () => {
  expect([...((await load(made('gap.czi'))).mask ?? [])]).toEqual([1, 1, 0, 1, 1]);
  expect((await open(made('stack-stopped-zlib.nd2'))).metadata.notes?.[0]).toMatch(/4 of the 20 planned frames/);
});

test('a pyramid lists its levels, and level chooses', async () => {
  for (const name of [
    'colour.svs',
    'planes.qptiff',
    'pyramid.tif',
    'unmarked-pyramid.tif',
    'pyramid.czi',
    'stack-lz4.zarr.zip',
  ]) {
    const x = await load(made(name), { level: 1 });
    expect(x.metadata?.levels?.join(' '), name).toBe('18,20 9,10');
    expect(valuesOf(x), name).toEqual(halved(truth(3, name.includes('zarr') ? 2 : 1)));
    if (/svs|czi|zarr/.test(name)) expect(x.axes?.at(-1)?.step).toBe(0.5);
    await expect(open(made(name), { level: 2 })).rejects.toMatchObject(failure('bad-option', /0 to 1/));
  }
  await expect(open(made('stack.lif'), { level: 1 })).rejects.toMatchObject(failure('bad-option', /no pyramid/));
});

test('a window of a mosaic or of a grid of chunks has the values of that part', async () => {
  const window = { left: 5, top: 3, width: 13, height: 14 };
  const isInside = (t: number) => t % 20 >= 5 && t % 20 < 18 && t >= 360 + 3 * 20 && t < 360 + 17 * 20;
  for (const name of fixtureNames('microscopes', /^stack.*(czi|zarr)/)) {
    const part = await (await open(made(name))).read({ plane: 1, window });
    expect(valuesOf(part), name).toEqual(truth(3, 2).map((values) => values.filter((_, t) => isInside(t))));
  }
});

test('a Zarr may be given as its files', async () => {
  const entries = unzipSync(new Uint8Array(await made('stack-lz4.zarr.zip').arrayBuffer()));
  const x = await load(Object.entries(entries).map(([path, bytes]) => new File([bytes], path)));
  expect([valuesOf(x), x.metadata?.files]).toEqual([truth(3, 2), ['image.zarr']]);
});

test('a Zarr of several images lists them, and leaves out segmentations', async () => {
  const entries = Object.entries(unzipSync(new Uint8Array(await made('stack-lz4.zarr.zip').arrayBuffer())));
  const copyIn = (folder: string) =>
    entries.map(([path, bytes]) => new File([bytes], path.replace('image.zarr', folder)));
  const root = new File(['{"bioformats2raw.layout": 3}'], 'plate/.zattrs');
  const x = await load([root, ...['plate/10', 'plate/2', 'plate/2/labels/cells'].flatMap(copyIn)], { series: 1 });
  expect([valuesOf(x), x.metadata?.images?.map(({ name }) => name)]).toEqual([truth(3, 2), ['2', '10']]);
});

test('a Zarr may keep its chunks in folders without saying so', async () => {
  const entries = Object.entries(unzipSync(new Uint8Array(await made('stack-lz4.zarr.zip').arrayBuffer())));
  const nested = entries.map(([path, bytes]) => new File([bytes], path.replace(/(?<=\d)\.(?=\d)/g, '/')));
  expect(nested.map(({ name }) => name)).toContain('image.zarr/s0/0/0/1/1');
  expect(valuesOf(await load(nested))).toEqual(truth(3, 2));
});

test('a tile that a scanner left empty is black', async () => {
  const isEmpty = (t: number) => t % 20 >= 16 && t < 16 * 20;
  expect(valuesOf(await load(made('empty-tile.svs')))).toEqual(
    truth().map((all) => all.map((value, t) => (isEmpty(t) ? 0 : value))),
  );
});

test("a LIF file's images are named with their folders, and a fast ND2 run has its measured period", async () => {
  expect((await open(made('wells.lif'))).metadata.images?.map(({ name }) => name)).toEqual(['A/B2', 'B/B2']);
  expect((await open(made('fast.nd2'))).axes[0]).toEqual({ name: 'time', unit: 's', step: 0.04 });
});

test("an OIB file's sweep of wavelengths is its channels", async () => {
  const x = await load(made('sweep.oib'));
  expect([valuesOf(x), x.axes?.[0].name, x.channelAxis?.values]).toEqual([truth(3, 2), 'time', [500, 510, 520]]);
});

test('a variant that is not supported is refused by name', async () => {
  const reasons = { 'refused-lzw.czi': /CZI.*LZW/, 'refused-lossy.nd2': /ND2.*lossy/, 'refused-bz2.zarr.zip': /bz2/ };
  for (const [name, reason] of Object.entries(reasons)) {
    await expect(open(made(name))).rejects.toMatchObject(failure('unsupported-format', reason));
  }
});

test('every reader and codec works in a browser', async ({ library }) => {
  await library.setContent('<input type="file">');
  for (const name of fixtureNames('microscopes', /^(stack|colour)/)) {
    await library.setInputFiles('input', `web/test/fixtures/microscopes/${name}`);
    const values = await library.evaluate(async () =>
      (await unblend.load(document.querySelector('input').files)).channels.map((channel) => [...channel]),
    );
    expect(values, name).toEqual(truth(3, name.startsWith('stack') ? 2 : 1));
  }
});

test("the codecs that are WebAssembly run under the page's content security policy", async ({ page, site }) => {
  for (const name of ['colour.svs', 'colour-jpeg-xr.czi']) {
    await page.goto(site);
    await page.locator('input[type=file]').first().setInputFiles(`web/test/fixtures/microscopes/${name}`);
    await expect(page.locator('.square canvas')).toBeVisible();
    await expect(page.getByText(/cannot be read/)).toHaveCount(0);
  }
});

interface Expected {
  series: number;
  series_index: number;
  axes: string;
  shape: number[];
  channel_names: string[] | null;
  dye_names?: (string | null)[];
  wavelengths_nm: (number | null)[] | null;
  detection_bands_nm?: number[][];
  pixel_um: Record<string, number | null> | null;
  channel_sums: number[];
  sha256?: string;
  rgb: boolean;
  levels_yx?: number[][];
}

const publicFiles = (): [string, Expected][] =>
  Object.entries(JSON.parse(readFileSync(publicData('microscopes/expected.json'), 'utf8')));

/** The description, each channel's sum and, if `exact`, the values' hash. It runs in the browser too, so it stands alone. */
async function summaryOf({ channels, mask: _, ...description }: Signals, exact: boolean) {
  const sums = channels.map((channel) => {
    let sum = 0;
    for (let t = 0; t < channel.length; t++) sum += channel[t];
    return sum;
  });
  const values = new Blob(exact ? channels.map((channel) => new Float64Array(channel)) : []);
  return {
    description,
    sums,
    hash: [...new Uint8Array(await crypto.subtle.digest('SHA-256', await values.arrayBuffer()))],
  };
}

function checkDescription(
  { shape, axes, names, channelAxis, metadata }: Omit<Signals, 'channels'>,
  expected: Expected,
): void {
  expect(shape).toEqual(expected.shape.filter((_, i) => expected.axes[i] !== 'C'));
  expect(axes?.map(({ name }) => name[0].toUpperCase()).join('')).toBe(expected.axes.replace('C', ''));
  expect([metadata?.seriesCount ?? 1, metadata?.series ?? 0]).toEqual([expected.series, expected.series_index]);
  expect(metadata?.colour).toBe(expected.rgb);
  const labels = expected.channel_names?.map((name, c) => expected.dye_names?.[c] ?? name);
  if (!expected.rgb) expect(names?.map((name) => name.replace(' (trans)', ''))).toEqual(labels);
  const wavelengths = expected.wavelengths_nm ?? expected.detection_bands_nm?.map(([low, high]) => (low + high) / 2);
  expect(channelAxis?.values ?? metadata?.wavelengths).toEqual(wavelengths?.map((nm) => nm && expect.closeTo(nm, 1)));
  for (const { name, step } of axes?.filter((axis) => axis.name !== 'time') ?? []) {
    const size = expected.pixel_um?.[name];
    expect(step).toEqual(size ? expect.closeTo(size, 5) : undefined);
  }
  if (expected.levels_yx) expect(metadata?.levels ?? [shape]).toEqual(expected.levels_yx);
}

/** Two decoders of one lossy file differ by less than this share of a channel's sum. */
const lossyTolerance = 0.005;

function checkSummary({ description, sums, hash }: Awaited<ReturnType<typeof summaryOf>>, expected: Expected): void {
  checkDescription(description, expected);
  const errors = expected.channel_sums.map((sum, c) => Math.abs(sums[c] - sum) / (sum || 1));
  expect(sums).toHaveLength(errors.length);
  expect(Math.max(...errors)).toBeLessThan(expected.sha256 ? 1e-12 : lossyTolerance);
  if (expected.sha256) expect(Buffer.from(hash).toString('hex')).toBe(expected.sha256);
}

test("the public files give their reference readers' values and descriptions", async () => {
  for (const [name, expected] of publicFiles()) {
    await test.step(name, async () => {
      const x = await load(pathToFileURL(publicData('microscopes', name)));
      checkSummary(await summaryOf(x, !!expected.sha256), expected);
    });
  }
});

test('the public files give the same in a browser', async ({ library }) => {
  for (const [name, expected] of publicFiles()) {
    await test.step(name, async () => {
      await library.setContent(`<input type="file" ${name.endsWith('.zarr') ? 'webkitdirectory' : ''}>`);
      await library.setInputFiles('input', publicData('microscopes', name));
      const loading = "unblend.load(document.querySelector('input').files)";
      checkSummary(await library.evaluate(`${loading}.then((x) => (${summaryOf})(x, ${!!expected.sha256}))`), expected);
    });
  }
});

test('the pyramid that ZEN wrote shows the picture at half the size', async () => {
  const file = pathToFileURL(publicData('microscopes/1_tileregion.czi'));
  const [[full], [half]] = [(await load(file)).channels, (await load(file, { level: 1 })).channels];
  const corners = (t: number) => [0, 1, 1480, 1481].map((step) => 2960 * Math.floor(t / 740) + 2 * (t % 740) + step);
  const means = Array.from(half, (_, t) => corners(t).reduce((sum, at) => sum + full[at] / 4, 0));
  expect(correlation(half, means)).toBeGreaterThan(0.98);
});

test('transmitted light is marked in the public files', async () => {
  const marked = {
    'test.oib': 'TD1 (trans)',
    'tiles.czi': 'T PMT (trans)',
  };
  for (const [file, name] of Object.entries(marked)) {
    const { names } = await open(pathToFileURL(publicData('microscopes', file)));
    expect(names?.filter((each) => each.includes('trans'))).toEqual([name]);
  }
});
