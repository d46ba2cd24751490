// OME-TIFF, as tifffile and Unblend read it back.
import { encode, fit, load, loadModel, open, write } from 'unblend';
import { failure } from '../support/failure.ts';
import { expect, test } from '../support/fixtures.ts';
import { largestDifference, valuesOf } from '../support/pictures.ts';
import { readByTifffile } from '../support/tifffile.ts';

const byTifffile = async (file: Blob, ...flags: string[]) =>
  readByTifffile('read_ome_tiff', new Uint8Array(await file.arrayBuffer()), ...flags);

const ramp = (length: number, first: number, step = 1) => Float32Array.from({ length }, (_, t) => first + step * t);

test('a stack keeps its axes, names, pixel size and colours', async () => {
  const axes = [
    { name: 'z', unit: 'µm', step: 2 },
    { name: 'time', unit: 'ms', step: 500 },
    { name: 'y', unit: 'nm', step: 500 },
    { name: 'x', unit: 'µm', step: 0.25 },
  ];
  const names = ['α & "β"', '<b>😀'];
  const x = { channels: [ramp(36, 0.5), ramp(36, 100)], shape: [3, 2, 2, 3], axes, names };
  const file = await encode(x, 'ome-tiff', { colours: ['#0000ff', '#ff8000'] });
  const read = await byTifffile(file);
  expect(read).toMatchObject({
    big: false,
    end: file.size,
    axes: 'TZCYX',
    type: 'float32',
    tiled: false,
    shapes: [[2, 3, 2, 2, 3]],
  });
  const planeAt = (time: number, z: number) =>
    x.channels.flatMap((each) => [...each.slice(6 * (2 * z + time)).slice(0, 6)]);
  expect(read.levels).toEqual([[0, 1].flatMap((time) => [0, 1, 2].flatMap((z) => planeAt(time, z)))]);
  expect(read.ome.Image.Pixels).toMatchObject({
    PhysicalSizeX: 0.25,
    PhysicalSizeY: 0.5,
    PhysicalSizeZ: 2,
    TimeIncrement: 0.5,
    Channel: [
      { Name: names[0], Color: 0x0000ffff },
      { Name: names[1], Color: 0xff8000ff | 0 },
    ],
  });
  expect(await load(file)).toMatchObject({ names, shape: [2, 3, 2, 3] });
  await expect(encode(x, 'ome-tiff', { colours: ['#000000'] })).rejects.toMatchObject(
    failure('bad-option', /1 colours/),
  );
});

test('a Raman map keeps its shifts, as OME-TIFF and as CSV', async () => {
  const channelAxis = { name: 'raman shift', unit: '1/cm', values: [1602.5, 1001, 620.25] };
  const axes = [{ name: 'y' }, { name: 'x' }];
  const x = { channels: [ramp(6, 1), ramp(6, 20), ramp(6, 9)], shape: [2, 3], axes, channelAxis };
  expect((await load(await encode(x, 'ome-tiff'))).channelAxis).toEqual(channelAxis);
  expect((await load(await encode(x, 'csv'))).channelAxis).toMatchObject({ unit: '1/cm', values: channelAxis.values });
});

/** The means of squares of four pixels, as far as they lie within the picture and are not missing. */
function halved(values: number[], height: number, width: number): number[] {
  const columns = Math.ceil(width / 2);
  return Array.from({ length: Math.ceil(height / 2) * columns }, (_, t) => {
    const [y, x] = [2 * Math.floor(t / columns), 2 * (t % columns)];
    const places = [y, y + 1].flatMap((row) => [x, x + 1].map((at) => (at < width ? row * width + at : -1)));
    const present = places.map((place) => values[place]).filter((value) => value >= 0);
    return present.reduce((sum, value) => sum + value, 0) / present.length;
  });
}

test('a pyramid has the means of each level in the next', async () => {
  const [height, width] = [601, 259];
  const channels = [7, 11].map((step) => ramp(height * width, 0, step).map((value) => value % 1000));
  channels[0][5] = Number.NaN;
  const file = await encode({ channels, shape: [height, width] }, 'ome-tiff', { pyramid: true });
  const { shapes, levels, tiled } = await byTifffile(file);
  expect([shapes.join(' '), tiled]).toEqual(['2,601,259 2,301,130 2,151,65', true]);
  let expected = channels.map((channel) => [...channel].map((value) => (Number.isNaN(value) ? -1 : value)));
  for (const [level, [, rows, columns]] of shapes.entries()) {
    expect(largestDifference(expected, [levels[level]])).toBeLessThan(1e-3);
    if (level > 0) expect(largestDifference(expected, valuesOf(await load(file, { level })))).toBeLessThan(1e-3);
    expected = expected.map((values) => halved(values, rows, columns));
  }
});

test('a wide picture keeps its tiles in order', async () => {
  const x = { channels: [ramp(2 * 9000, 0)], shape: [2, 9000] };
  const { tiled, levels } = await byTifffile(await encode(x, 'ome-tiff'));
  expect([tiled, levels[0]]).toEqual([true, [...x.channels[0]]]);
});

test('16 bits keep unsigned integers, and stretch other values by a scale that the file records', async () => {
  const channels = [Uint16Array.of(1, 2, 3, 900), Float32Array.of(-1, 0, 0.5, 2), Float32Array.of(1, 2, 3, 4)];
  const { type, levels, ome } = await byTifffile(await encode({ channels, shape: [2, 2] }, 'ome-tiff', { bits: 16 }));
  expect([type, levels[0].slice(0, 4), levels[0].slice(-2)]).toEqual(['uint16', [1, 2, 3, 900], [49151, 65535]]);
  const restored = ome.StructuredAnnotations.MapAnnotation.map(({ Value: { M } }, c: number) =>
    levels[0].slice(4 * c, 4 * c + 4).map((stored: number) => M[0].value + M[1].value * stored),
  );
  expect(largestDifference(restored, valuesOf({ channels }))).toBeLessThan(2 / 65535 + 1e-9);
});

test('a slide of over 4 GB starts as BigTIFF with a pyramid', async () => {
  // A Zarr without chunks is all its fill value, so it may be of any size.
  const multiscales = [{ axes: ['c', 'y', 'x'], datasets: [{ path: '0' }] }];
  const array = { shape: [2, 30_000, 20_000], chunks: [1, 256, 256], dtype: '|u1', fill_value: 1 };
  const slide = await open([
    new File([JSON.stringify({ multiscales })], '.zattrs'),
    new File([JSON.stringify(array)], '0/.zarray'),
  ]);
  const channels = [Float32Array.of(4, 1, 5, 9), Float32Array.of(2, 3, 5, 7)];
  const { model } = await fit({ channels }, { method: 'pp' });
  const chunks: Uint8Array[] = [];
  const sink = new WritableStream({
    write(chunk) {
      chunks.push(chunk);
      throw new Error('The directories are enough.');
    },
  });
  await expect(write(model, slide, 'ome-tiff', sink)).rejects.toMatchObject({ code: 'io-failed' });
  const { big, shapes, end } = await byTifffile(new Blob(chunks), '--head');
  expect([big, shapes[0], shapes.at(-1)]).toEqual([true, [2, 30_000, 20_000], [2, 235, 157]]);
  const tiles = shapes.map(([, rows, columns]) => 2 * Math.ceil(rows / 256) * Math.ceil(columns / 256));
  expect(end).toBe(chunks[0].length + 4 * 256 ** 2 * tiles.reduce((a: number, b: number) => a + b));
});

test('8 bits give one RGB picture, rounded and clipped, with a pyramid', async () => {
  const [height, width] = [3, 600];
  const channels = [ramp(height * width, -20.2, 0.25), ramp(height * width, 300, -0.2), ramp(height * width, 7, 0)];
  const file = await encode({ channels, shape: [height, width] }, 'ome-tiff', { bits: 8, pyramid: true });
  const { levels, ...read } = await byTifffile(file);
  expect(read).toMatchObject({ axes: 'YXS', type: 'uint8', end: file.size });
  expect(read.shapes.slice(0, 2)).toEqual([
    [3, 600, 3],
    [2, 300, 3],
  ]);
  const bytes = channels.map((values) => [...new Uint8ClampedArray(values)]);
  expect(levels[0]).toEqual(bytes[0].flatMap((red, t) => [red, bytes[1][t], 7]));
  const back = await load(file);
  expect([back.names, valuesOf(back)]).toEqual([['red', 'green', 'blue'], bytes]);
  const two = { channels: channels.slice(1), shape: [height, width] };
  await expect(encode(two, 'ome-tiff', { bits: 8 })).rejects.toThrow(/red, green and blue/);
});

test('loadModel finds the model that either kind of TIFF carries, and says when there is none', async () => {
  const x = { channels: [Uint16Array.of(4, 1, 5, 9), Uint16Array.of(2, 3, 5, 7)], shape: [2, 2] };
  const model = { ...(await fit(x, { method: 'pp' })).model, sources: ['<α> & "β"', 'two\nlines'] };
  for (const format of ['tiff', 'ome-tiff'] as const) {
    const file = await encode(x, format, { model });
    expect(await loadModel(file)).toEqual(model);
    await expect(loadModel(file.slice(0, 100))).rejects.toMatchObject({ code: 'bad-model' });
    await expect(loadModel(await encode(x, format))).rejects.toThrow('carries no model');
  }
});
