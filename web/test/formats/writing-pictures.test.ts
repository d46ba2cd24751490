// Writing TIFF and PNG, at once and plane by plane.
import { apply, encode, fit, load, open, type Signals, write } from 'unblend';
import { failure } from '../support/failure.ts';
import { expect, test } from '../support/fixtures.ts';
import { largestDifference, picture, valuesOf } from '../support/pictures.ts';
import { readByTifffile } from '../support/tifffile.ts';

const plane = [
  { name: 'y', unit: 'µm', step: 0.5 },
  { name: 'x', unit: 'µm', step: 0.125 },
];

function ramps(shape: number[], leading: Signals['axes'] = []): Signals {
  const length = shape.reduce((size, each) => size * each, 1);
  const channels = [1, -3].map((slope) => Float32Array.from({ length }, (_, t) => slope * t + 0.25));
  return { channels, shape, axes: [...leading, ...plane], names: ['α & β', '=1+1'] };
}

function collector(): { sink: WritableStream<Uint8Array>; chunks: Uint8Array[]; ends: string[] } {
  const [chunks, ends]: [Uint8Array[], string[]] = [[], []];
  const sink = new WritableStream({
    write: (chunk) => void chunks.push(chunk),
    close: () => void ends.push('closed'),
    abort: () => void ends.push('aborted'),
  });
  return { sink, chunks, ends };
}

const stacks: Record<string, Signals> = {
  'one plane': ramps([4, 5]),
  'times and depths': ramps(
    [2, 3, 4, 5],
    [
      { name: 'time', unit: 'min', step: 1.5 },
      { name: 'z', unit: 'µm', step: 2 },
    ],
  ),
  'colour pictures': ramps([3, 4, 5], [{ name: 'colour' }]),
};

for (const [name, given] of Object.entries(stacks)) {
  const x = { ...given, mask: Uint8Array.from(given.channels[0], (_, t) => Number(t % 20 !== 7)) };
  const withGaps = (signals: Signals, gap: number): number[][] =>
    valuesOf(signals).map((channel) => channel.map((value, t) => (x.mask[t] ? value : gap)));
  const { shape, axes, names, mask } = x;

  test(`TIFF reads back exactly: ${name}`, async () => {
    const back = await load(await encode(x, 'tiff'));
    expect(back).toMatchObject({ shape, axes, names, mask });
    expect(valuesOf(back)).toEqual(withGaps(x, Number.NaN));
  });

  test(`PNG reads back to 16 bits of its range: ${name}`, async () => {
    const back = await load(await encode(x, 'png'));
    expect(back).toMatchObject({ shape, axes, names, mask });
    expect(largestDifference(withGaps(back, 0), withGaps(x, 0))).toBeLessThan((0.51 * 3 * mask.length) / 65535);
  });
}

test('a TIFF is a hyperstack by its ImageJ description alone, with time as its slowest axis', async () => {
  const x = ramps(
    [3, 2, 1, 2],
    [
      { name: 'z', unit: 'µm', step: 2 },
      { name: 'time', unit: 's', step: 5 },
    ],
  );
  const text = Buffer.from(await (await encode(x, 'tiff')).arrayBuffer()).toString('latin1');
  expect(text).toMatch(/ImageJ=.*\nimages=12\nchannels=2\nslices=3\nframes=2\n/);
  const back = await load(new Blob([Buffer.from(text.replace('unblend=', 'ignored='), 'latin1')]));
  expect(back).toMatchObject({ names: x.names, axes: [x.axes?.[1], x.axes?.[0], ...plane] });
  expect(valuesOf(back)[0].map(Math.floor)).toEqual([0, 1, 4, 5, 8, 9, 2, 3, 6, 7, 10, 11]);
});

test('tifffile opens a TIFF as a hyperstack', async () => {
  const x = stacks['times and depths'];
  const read = readByTifffile('read_hyperstack', Buffer.from(await (await encode(x, 'tiff')).arrayBuffer()));
  const imagej = {
    unit: 'micron',
    spacing: 2,
    finterval: 1.5,
    Labels: Array(6).fill(x.names).flat(),
    Ranges: [0.25, 119.25, -356.75, 0.25],
  };
  expect(read).toMatchObject(['TZCYX', [8, 2], imagej, valuesOf(x)]);
});

test('planes larger than a block are written channel by channel', async () => {
  const x = ramps([2, 1100, 1000], [{ name: 'z' }]);
  const { channels } = await load(await encode(x, 'tiff'));
  expect(channels.map(({ buffer }, c) => Buffer.from(buffer).equals(Buffer.from(x.channels[c].buffer)))).toEqual([
    true,
    true,
  ]);
});

test('georeferencing goes through TIFF, and through ENVI and back', async () => {
  const x = await load(picture('geo.tif'));
  const envi = await load(await encode(x, 'envi'));
  expect(envi.metadata?.georeference?.envi?.['map info']).toBe(
    '{UTM, 1, 1, 500000, 4000000, 30, 30, 33, North, WGS-84, units=Meters}',
  );
  for (const from of [x, envi]) {
    const { names, mask, metadata } = await load(await encode(from, 'tiff'));
    expect([names, mask, metadata?.georeference]).toEqual([x.names, x.mask, x.metadata?.georeference]);
  }
});

test('what a picture cannot hold is refused', async () => {
  for (const format of ['tiff', 'png'] as const) {
    await expect(encode({ channels: [Uint8Array.of(1)] }, format)).rejects.toMatchObject(failure('bad-input', /CSV/));
  }
  const huge = { channels: [Float64Array.of(1e150)], shape: [1, 1] };
  await expect(encode(huge, 'tiff')).rejects.toMatchObject(failure('bad-input', /single precision/));
});

test('write gives the file that encode makes of the applied model', async () => {
  const dataset = await open(picture('stack-imagej.tif'));
  const { model } = await fit(dataset, { method: 'pp', sources: 2 });
  const { sink, chunks, ends } = collector();
  await write(model, dataset, 'tiff', sink);
  const whole = await encode(await apply(model, await dataset.read()), 'tiff');
  expect([Buffer.concat(chunks), ends]).toEqual([Buffer.from(await whole.arrayBuffer()), ['closed']]);
});

test('a write that is cancelled, or whose model does not suit, aborts its sink', async () => {
  const dataset = await open(picture('stack-imagej.tif'));
  const { model } = await fit(dataset, { method: 'pp', sources: 2 });
  const [cancelled, unsuited, controller] = [collector(), collector(), new AbortController()];
  const options = { signal: controller.signal, onProgress: () => controller.abort() };
  await expect(write(model, dataset, 'tiff', cancelled.sink, options)).rejects.toMatchObject({ code: 'cancelled' });
  await expect(write(model, await open(picture('zeiss.lsm')), 'tiff', unsuited.sink)).rejects.toMatchObject({
    code: 'model-mismatch',
  });
  expect([cancelled.ends, unsuited.ends, unsuited.chunks]).toEqual([['aborted'], ['aborted'], []]);
});

test('a large stack is sampled in tiles from all of its planes', async () => {
  const [planes, side] = [20, 1024];
  const channel = new Uint8Array(planes * side * side);
  for (let p = 0; p < planes; p++) channel.fill(p, p * side * side);
  const header = `{'descr': '|u1', 'fortran_order': False, 'shape': (${planes}, ${side}, ${side}), }`.padEnd(118);
  const file = new Blob([Buffer.from(`\x93NUMPY\x01\0\x76\0${header}`, 'latin1'), channel]);
  const sample = await (await open(file, { axes: ['z', 'y', 'x'] })).sample({});
  expect(sample.channels[0].length).toBeLessThan(channel.length / 2);
  expect(new Set(sample.channels[0].filter((_, t) => t % 1000 === 0)).size).toBe(planes);
});

test("a TIFF ends with each channel's display range for ImageJ", async () => {
  const bytes = await (await encode(ramps([4, 5]), 'tiff')).arrayBuffer();
  expect([...new Float64Array(bytes.slice(-32))]).toEqual([0.25, 19.25, -56.75, 0.25]);
});
