// CSV, ENVI, npy and WAV, as `encode` and `write` give them.
import fc from 'fast-check';
import { strFromU8, unzipSync } from 'fflate';
import { apply, encode, fit, load, open, type Signals, write } from 'unblend';
import { pureMixture } from '../../harness/mixtures.ts';
import { arrayFixture } from '../support/arrays.ts';
import { failure } from '../support/failure.ts';
import { expect, test } from '../support/fixtures.ts';

const bytesOf = async (blob: Blob): Promise<Uint8Array> => new Uint8Array(await blob.arrayBuffer());

const shapes = fc.oneof(
  fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1, maxLength: 1 }),
  fc.array(fc.integer({ min: 2, max: 5 }), { minLength: 2, maxLength: 4 }),
);

/** Signals of any finite values, of which one sample may be missing. */
const signals = (shape: number[]): fc.Arbitrary<Signals> => {
  const length = shape.reduce((a, b) => a * b);
  const each = { minLength: length, maxLength: length, noNaN: true, noDefaultInfinity: true };
  const ramp = fc.constant(Float32Array.from({ length }, (_, t) => t / 8));
  const singles = fc.oneof(fc.float32Array(each), fc.float32Array({ ...each, min: -1024, max: 1024 }), ramp);
  const channels = fc.oneof(
    ...[singles, fc.float64Array(each)].map((array) =>
      fc.array<Float32Array | Float64Array>(array, { minLength: 1, maxLength: 6 }),
    ),
  );
  return fc.tuple(channels, fc.nat(2 * length)).map(([channels, gap]) => ({
    channels,
    shape,
    mask: length > 1 && gap < length ? new Uint8Array(length).fill(1).with(gap, 0) : undefined,
  }));
};

for (const format of ['csv', 'envi', 'npy'] as const) {
  test(`${format} reads back with its values, shape and missing samples`, async () => {
    const check = async (x: Signals) => {
      const back = await load(await encode(x, format));
      const round = x.channels[0] instanceof Float32Array ? Math.fround : Number;
      const present = (channel: Iterable<number>) => [...channel].map((v, t) => (x.mask?.[t] === 0 ? 0 : round(v) + 0));
      expect([back.channels.map(present), back.shape, back.mask]).toEqual([x.channels.map(present), x.shape, x.mask]);
    };
    await fc.assert(fc.asyncProperty(shapes.chain(signals), check), { seed: 2, numRuns: 100, endOnFailure: true });
  });
}

test('CSV has the axis first, the fewest digits, and names that a spreadsheet leaves as text', async () => {
  const x: Signals = {
    channels: [Float32Array.of(0.1, -1250, 3), Int16Array.of(7, 0, 2), Float64Array.of(1 / 3, 1e-30, 1)],
    names: ['=1+1', 'say "a, b"', '-µ'],
    axes: [{ name: 'time', unit: 's', step: 0.1 }],
    mask: Uint8Array.of(1, 1, 0),
  };
  const file = await encode(x, 'csv');
  expect(await file.text()).toBe(
    `time (s),'=1+1,"say ""a, b""",'-µ\n0,0.1,7,0.3333333333333333\n0.1,-1250,0,1e-30\n0.2,NaN,NaN,NaN\n`,
  );
  expect(await load(file)).toMatchObject({ names: x.names, axes: x.axes });
});

test('npy and ENVI hold the bytes that NumPy and Spectral Python write', async () => {
  const x = await load(['bip.hdr', 'bip.img'].map(arrayFixture));
  const singles = { ...x, channels: x.channels.map((channel) => Float32Array.from(channel)) };
  const numpy = Buffer.from(await bytesOf(arrayFixture('first-big-f4.npy')));
  numpy.subarray(128).swap32();
  const npy = Buffer.from(await bytesOf(await encode(singles, 'npy')));
  expect(npy.toString('latin1')).toBe(numpy.toString('latin1').replace('>f4', '<f4'));

  const georeference = { envi: { 'map info': '{UTM, 1, 1, 5, 4, 30, 30, 11, North}' } };
  const zip = await encode({ ...singles, names: ['a, b', '}\nbands = 9', 'c'], metadata: { georeference } }, 'envi');
  const files = unzipSync(await bytesOf(zip));
  const spectral = new Int16Array(await arrayFixture('bil.img').arrayBuffer());
  Buffer.from(spectral.buffer).swap16();
  expect(new Float32Array(files['unblend.img'].buffer)).toEqual(Float32Array.from(spectral));
  expect(strFromU8(files['unblend.hdr'])).toMatch(
    /^ENVI\nsamples = 7\nlines = 5\nbands = 3\n.*type = 4\ninterleave = bil/s,
  );
  expect(await load(zip)).toMatchObject({
    names: ['a; b', ') bands = 9', 'c'],
    channelAxis: x.channelAxis,
    metadata: { georeference },
  });
});

test('WAV keeps 16-bit sound as it is, and makes other signals playable without losing them', async () => {
  const original = arrayFixture('i2.wav');
  expect(await bytesOf(await encode(await load(original), 'wav'))).toEqual(await bytesOf(original));

  const x = {
    channels: [Float32Array.of(3000.5, 7, -0.1), Float32Array.of(1, 2, -4096)],
    mask: Uint8Array.of(1, 0, 1),
  };
  const file = await encode(x, 'wav', { sampleRate: 250 });
  const stored = new Float32Array((await file.arrayBuffer()).slice(-24));
  expect(stored).toEqual(Float32Array.of(3000.5, 1, 0, 0, -0.1, -4096).map((value) => value / 4096));
  expect(await load(file)).toMatchObject({
    channels: x.channels.map((channel) => channel.with(1, Number.NaN)),
    mask: x.mask,
    axes: [{ step: 1 / 250 }],
  });
  await expect(encode({ ...x, shape: [1, 3] }, 'wav')).rejects.toMatchObject(failure('bad-input', /one axis/));
});

test('write gives the file that apply and encode give', async () => {
  const dataset = await open(await encode(pureMixture(3, 70_000).mixed, 'npy'));
  const { model } = await fit(dataset, { method: 'pp' });
  const sources = await apply(model, await dataset.read());
  for (const format of ['csv', 'envi', 'npy', 'wav'] as const) {
    const chunks: Uint8Array<ArrayBuffer>[] = [];
    await write(model, dataset, format, new WritableStream({ write: (chunk) => void chunks.push(chunk.slice()) }));
    const { channels } = await load(new Blob(chunks));
    const round = format === 'wav' ? Math.fround : Number;
    const same = channels.map((channel, c) => channel.every((value, t) => value === round(sources.channels[c][t])));
    expect(same, format).toEqual([true, true, true]);
  }
});

test('a browser plays the WAV, and fetches a reader only when it meets its format', async ({ library }) => {
  const scripts: string[] = [];
  library.context().on('request', (request) => scripts.push(request.url()));
  const played = await library.evaluate(async () => {
    const { configure, encode, load } = Reflect.get(globalThis, 'unblend');
    configure({ filesWorker: 'assets/files.js' });
    const x = await load(new Blob(['2;-1\n-4;0,5\n1;3\n']));
    const file = await encode(x, 'wav');
    const sound = await new OfflineAudioContext(2, 3, 44_100).decodeAudioData(await file.arrayBuffer());
    return [0, 1].map((c) => [...sound.getChannelData(c)]);
  });
  expect(played).toEqual([
    [0.5, -1, 0.25],
    [-0.25, 0.125, 0.75],
  ]);
  expect(scripts.join()).toMatch(/\/table-\w+\.js/);
  expect(scripts.join()).not.toMatch(/\/(mat|npy|envi|csv|edf|jcamp|spc|wdf|opus|omnic|xlsx)-\w+\.js/);
});
