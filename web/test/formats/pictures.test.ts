// Reading pictures that tifffile and Pillow wrote.
import { load, open } from 'unblend';
import { failure } from '../support/failure.ts';
import { expect, test } from '../support/fixtures.ts';
import { largestDifference, picture, pictureBytes, pictureNames, truth, valuesOf } from '../support/pictures.ts';

const scaleOf = (name: string): number => (name.includes('lzw-predictor') ? 257 : 1);
const micrometres = [
  { name: 'z', unit: 'µm', step: 2 },
  { name: 'y', unit: 'µm', step: 0.5 },
  { name: 'x', unit: 'µm', step: 0.25 },
];
const corner = Array.from({ length: 360 }, (_, t) => Number(![0, 1, 20].includes(t)));

for (const name of pictureNames(/^plain-/)) {
  test(`${name} is read exactly`, async () => {
    const x = await load(picture(name));
    expect(x.shape).toEqual([18, 20]);
    expect(valuesOf(x)).toEqual(truth().map((channel) => channel.map((value) => value * scaleOf(name))));
  });
}

for (const name of pictureNames(/^lossy-/)) {
  test(`${name} is read upright, to within its loss`, async () => {
    const x = await load(picture(name));
    expect([x.shape, x.names]).toEqual([
      [18, 20],
      ['red', 'green', 'blue'],
    ]);
    expect(largestDifference(valuesOf(x), truth())).toBeLessThanOrEqual(3);
  });
}

for (const name of pictureNames(/^stack-/)) {
  test(`${name} gives its axes, names and pixel size, and single planes`, async () => {
    const dataset = await open(picture(name));
    expect(dataset).toMatchObject({ shape: [2, 18, 20], axes: micrometres, names: ['DAPI', 'α & β', '=1+1'] });
    expect(valuesOf(await dataset.read())).toEqual(truth(3, 2));
    expect(valuesOf(await dataset.read({ plane: 1 }))).toEqual(truth(3, 2).map((channel) => channel.slice(360)));
  });
}

test('tifffile, ScanImage and Zeiss say where the channels are', async () => {
  for (const name of ['shaped.tif', 'scanimage.tif']) expect(valuesOf(await load(picture(name)))).toEqual(truth(3, 2));
  const zeiss = await load(picture('zeiss.lsm'));
  expect([valuesOf(zeiss), zeiss.axes]).toEqual([truth(2, 2), micrometres]);
});

test('pages that nothing explains are channels, unless the option says otherwise', async () => {
  const file = picture('six-pages.tif');
  expect((await load(file)).channels).toHaveLength(6);
  const x = await load(file, { axes: ['time', { name: 'channel', length: 3 }, 'y', { name: 'x', step: 2 }] });
  expect([valuesOf(x), x.axes]).toEqual([truth(3, 2), [{ name: 'time' }, { name: 'y' }, { name: 'x', step: 2 }]]);
  const axes = ['z', { name: 'channel', length: 4 }, 'y', 'x'];
  await expect(load(file, { axes })).rejects.toMatchObject(failure('bad-option', /page \(6\), y \(18\)/));
});

test('an array with its channels last keeps that order in fileAxes, and the option overrules the guess', async () => {
  const file = picture('plain-channels-last.tif');
  const { metadata } = await load(file);
  expect(metadata?.fileAxes?.map(({ name }) => name)).toEqual(['y', 'x', 'channel']);
  expect(valuesOf(await load(file, { axes: metadata?.fileAxes }))).toEqual(truth());
  expect((await load(file, { axes: ['z', 'y', 'x'] })).shape).toEqual([18, 20, 3]);
});

test('of several images the largest is read, and the option chooses', async () => {
  const file = picture('stack-ome.tif');
  expect((await open(file)).metadata.seriesCount).toBe(2);
  expect((await load(file, { series: 0 })).shape).toEqual([2, 2]);
  await expect(load(file, { series: 2 })).rejects.toMatchObject(failure('bad-option', /from 0 to 1/));
});

test('the files of an OME recording join as its channels, and its depths never do', async () => {
  const x = await load(pictureNames(/^part-channel/).map(picture));
  expect([valuesOf(x), x.names]).toEqual([truth(3, 2), ['A', 'B', 'C']]);
  await expect(load(pictureNames(/^part-depth/).map(picture))).rejects.toMatchObject(
    failure('unsupported-format', /depths or times/),
  );
});

test('a GeoTIFF gives its bands, its place and its missing pixels', async () => {
  const x = await load(picture('geo.tif'));
  expect([x.names, [...(x.mask ?? [])], x.axes?.[1]]).toEqual([
    ['A', 'B', 'C'],
    corner,
    { name: 'x', unit: 'm', step: 30 },
  ]);
  expect(x.metadata?.georeference?.tiff?.[33922]).toEqual([0, 0, 0, 5e5, 4e6, 0]);
});

test('alpha is the mask, but a fourth channel that tifffile called alpha is a channel', async () => {
  const x = await load(picture('alpha.tif'));
  expect([valuesOf(x), [...(x.mask ?? [])]]).toEqual([truth(), corner]);
  expect((await load(picture('alpha.tif'), { keepAlpha: true })).channels).toHaveLength(4);
  expect(valuesOf(await load(picture('four-by-default.tif')))).toEqual(truth(4));
});

test('a colour table that tints is ignored, and one that holds colours is applied', async () => {
  const [stored] = truth(1);
  for (const name of ['tinted.tif', 'grey.bmp']) expect(valuesOf(await load(picture(name)))).toEqual([stored]);
  expect(valuesOf(await load(picture('indexed.tif')))).toEqual([
    stored.map((index) => ((index * 97) % 256) * 257),
    stored.map((index) => index * 257),
    stored.map(() => 0),
  ]);
});

test('several files are channels in natural order, whatever their formats and types', async () => {
  const named = (name: string, as: string): File => new File([pictureBytes(name)], as);
  const files = [named('plain-64-bit.tif', 'c10.bmp'), named('grey.bmp', 'c2.tif')];
  const x = await load(files);
  expect([valuesOf(x), x.metadata?.files]).toEqual([
    [...truth(1), ...truth()],
    ['c2.tif', 'c10.bmp'],
  ]);
  expect(x.channels.slice(0, 2).map((channel) => channel.constructor)).toEqual([Uint8Array, Float64Array]);
  const mirrored = await load(files, { sort: false, mirror: [1] });
  expect(valuesOf(mirrored)[3].slice(0, 3)).toEqual([19, 18, 17]);
  await expect(load([picture('grey.bmp'), picture('stack-imagej.tif')])).rejects.toMatchObject(
    failure('bad-input', /grey.bmp has 18 × 20 pixels, and stack-imagej.tif has 2 × 18 × 20/),
  );
});

test('several colour pictures are one channel each', async () => {
  const x = await load(pictureNames(/^plain-colour/).map(picture));
  expect([x.shape, x.axes?.[0].name, valuesOf(x)]).toEqual([[3, 18, 20], 'colour', [truth().flat(), truth().flat()]]);
});

test('what cannot be read is refused by name, with a way out', async () => {
  const starting = (start: string, name = ''): File => new File([Buffer.from(start.padEnd(200, '\0'), 'latin1')], name);
  const cases: [File, string, RegExp][] = [
    [starting('OLYMPUSRAWFORMAT'), 'unsupported-format', /OIR.*OME-TIFF/],
    [starting('\0\0\0\fjP  '), 'unsupported-format', /ND2.*OME-TIFF/],
    [starting('\xff\xd8\xff', 'slide.mrxs'), 'unsupported-format', /whole-slide.*QuPath/],
    [picture('refused-slide.tif'), 'unsupported-format', /whole-slide.*QuPath/],
    [picture('refused-lzma.tif'), 'unsupported-format', /LZMA.*deflate/],
    [picture('refused-complex.tif'), 'unsupported-format', /complex/],
    [picture('refused-cmyk.jpg'), 'unsupported-format', /CMYK/],
    [picture('drawn.webp'), 'unsupported-format', /only a browser/],
    [picture('refused-cut.tif'), 'damaged-file', /^refused-cut.tif .*cut off/],
  ];
  for (const [file, code, message] of cases) await expect(open(file)).rejects.toMatchObject(failure(code, message));
});

test('a browser reads the same, and the formats of its canvas', async ({ library }) => {
  const names = pictureNames(/^(plain|lossy|drawn|grey)/);
  const read = await library.evaluate(
    (files) =>
      Promise.all(
        files.map(async (bytes) => (await unblend.load(new Blob([bytes]))).channels.map((channel) => [...channel])),
      ),
    names.map(pictureBytes),
  );
  for (const [i, name] of names.entries()) {
    const wanted = truth(name.startsWith('grey') ? 1 : 3).map((channel) =>
      channel.map((value) => value * scaleOf(name)),
    );
    expect(read[i], name).toHaveLength(wanted.length);
    expect(largestDifference(read[i], wanted), name).toBeLessThanOrEqual(/lossy|jpg/.test(name) ? 3 : 0);
  }
});
