import { runInNewContext } from 'node:vm';
import { apply, fit, methods, residual, score, separate, UnblendError } from 'unblend';
import { mix, pureMixture } from '../../harness/mixtures.ts';
import { expect, test } from '../support/fixtures.ts';

const pp = { method: 'pp' } as const;

test('separates an exact mixture in Node', async () => {
  const { truth, mixed } = pureMixture(4, 10_000);
  const { sources, report } = await separate(mixed, pp);
  expect((await score(truth, sources)).msse).toBeLessThan(-280);
  expect(report).toMatchObject({ method: 'pp', converged: true, cached: false, warnings: [] });
});

test('gives the same result in a browser as in Node', async ({ library }) => {
  const { mixed } = pureMixture(4, 10_000);
  expect(await library.evaluate((mixed) => unblend.separate(mixed), mixed)).toEqual(await separate(mixed));
});

test('the model rebuilds the mixture, and its columns are scaled and ordered', async () => {
  const { truth } = pureMixture(3, 1000);
  const mixing = [
    [0.2, 4, 1],
    [0.1, 1, -2],
    [0.5, 2, 1],
  ];
  const mixed = { channels: mix(mixing, truth.channels) };
  const { model, sources } = await separate(mixed, pp);
  const close = (rows: number[][]) => rows.map((row) => row.map((value) => expect.closeTo(value, 12)));
  expect(model.mixing).toEqual(
    close([
      [1, 0.5, 0.4],
      [0.25, -1, 0.2],
      [0.5, 0.5, 1],
    ]),
  );
  const firstSamples = (channels: Float64Array[]) => channels.map((channel) => [...channel.subarray(0, 20)]);
  expect(firstSamples(mix(model.mixing, sources.channels))).toEqual(close(firstSamples(mixed.channels)));
  expect((await score(truth, sources)).order).toEqual([2, 0, 1]);
});

test('separate is fit and then apply', async () => {
  const { mixed } = pureMixture(3, 5000);
  const { sources, ...fitted } = await separate(mixed, { seed: 7 });
  expect(await fit(mixed, { seed: 7 })).toEqual(fitted);
  expect(await apply(JSON.parse(JSON.stringify(fitted.model)), mixed)).toEqual(sources);
  expect(Math.max(...(await residual(fitted.model, mixed)).channels[0])).toBeLessThan(1e-12);
});

test('takes every sample type, and gives Float64 only for Float64', async () => {
  const rows = [
    [4, 1, 5, 9, 0],
    [2, 3, 5, 7, 0],
  ];
  const types = [Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array];
  for (const Type of [...types, Buffer, runInNewContext('Float32Array'), Float32Array, Float64Array]) {
    const channels = rows.map((row) => Type.from(row));
    const { sources } = await separate({ channels }, pp);
    expect(sources.channels[0]).toBeInstanceOf(Type === Float64Array ? Float64Array : Float32Array);
    expect([...sources.channels[0]]).toEqual([4, 0, 4, 8, 0].map((value) => expect.closeTo(value, 5)));
    expect(channels.map((channel) => [...channel])).toEqual(rows);
  }
});

test('leaves views of one buffer alone, and takes them as they were at the call', async () => {
  const { truth, mixed } = pureMixture(2, 1000);
  for (const buffer of [new ArrayBuffer(24_000), new SharedArrayBuffer(24_000)]) {
    const channels = [1, 2].map((c) => new Float64Array(buffer, c * 8000, 1000));
    for (const [c, channel] of channels.entries()) channel.set(mixed.channels[c]);
    const calls = Array.from({ length: 12 }, () => separate({ channels }, pp));
    channels[0].fill(0);
    for (const { sources } of await Promise.all(calls)) expect((await score(truth, sources)).msse).toBeLessThan(-280);
    expect(channels[1]).toEqual(mixed.channels[1]);
  }
});

test('carries the description through, keeps missing samples missing, and fits within a mask', async () => {
  const { truth, mixed } = pureMixture(3, 1200);
  const [mask, within] = [new Uint8Array(1200).fill(1), new Uint8Array(1200).fill(1)];
  mask[5] = within[6] = 0;
  mixed.channels[0][5] = mixed.channels[1][6] = -1e3;
  mixed.channels[2][7] = Number.NaN;
  const description = {
    shape: [30, 40],
    axes: [{ name: 'y', unit: 'µm', step: 0.5 }, { name: 'x' }],
    mask,
    metadata: { note: 'kept' },
  };
  const { sources } = await separate({ ...mixed, ...description }, { ...pp, within });
  expect(sources).toMatchObject(description);
  expect([...sources.channels[0].subarray(4, 9)].map(Number.isNaN)).toEqual([false, true, false, true, false]);
  expect((await score({ ...truth, mask: within }, sources)).msse).toBeLessThan(-280);
});

test('reports progress up to the end', async () => {
  const heard: unknown[] = [];
  await separate(pureMixture(3, 50_000).mixed, { onProgress: (progress) => heard.push(progress) });
  expect(heard.length).toBeGreaterThan(2);
  expect(heard.at(-1)).toEqual({ stage: 'Separating', fraction: 1 });
});

test('lists the methods of the design', () => {
  expect(methods.map(({ name }) => name).sort()).toEqual(
    [
      'auto',
      'macenko',
      'nfindr',
      'edges',
      'vca',
      'mcr-als',
      'pp',
      'cone',
      'pnl',
      'camns',
      'fippi',
      'picard',
      'entropy-rate',
      'fastica',
      'sobi',
      'wpsdica',
      'tf',
    ].sort(),
  );
});

const good = pureMixture(2, 100).mixed;
const refusals: [string, unknown, unknown, string, RegExp][] = [
  ['no input', undefined, {}, 'bad-input', /channels/],
  ['plain arrays', { channels: [[1], [2]] }, {}, 'bad-input', /typed array/],
  ['no channels', { channels: [] }, {}, 'bad-input', /empty/],
  ['one channel', { channels: good.channels.slice(1) }, {}, 'bad-input', /one channel/],
  ['unequal lengths', { channels: [new Uint8Array(3), new Uint8Array(4)] }, {}, 'bad-input', /4 samples.*3/],
  ['a wrong shape', { ...good, shape: [9, 9] }, {}, 'bad-input', /shape/],
  ['a short mask', { ...good, mask: new Uint8Array(3) }, {}, 'bad-input', /mask/],
  ['too few names', { ...good, names: ['a'] }, {}, 'bad-input', /names/],
  ['too many channels', { channels: Array(5000).fill(new Uint8Array(2)) }, {}, 'too-large', /limit is 4096/],
  ['too many values', { channels: Array(4000).fill(new Uint8Array(1e6)) }, {}, 'too-large', /open, fit and write/],
  ['an unknown option', good, { source: 2 }, 'bad-option', /unknown option "source"/],
  ['an option in the wrong case', good, { Sources: 2 }, 'bad-option', /unknown option "Sources"/],
  ['an unknown method', good, { method: 'magic' }, 'bad-option', /"magic".*"pp"/],
  ['a string for a number', good, { sources: '2' }, 'bad-option', /'sources'.*whole number/],
  ['a fraction', good, { sources: 1.5 }, 'bad-option', /whole number/],
  ['NaN', good, { seed: Number.NaN }, 'bad-option', /'seed' cannot be NaN/],
  ['a negative seed', good, { seed: -1 }, 'bad-option', /'seed'/],
  ['a misplaced option', good, { ...pp, criterion: 'quadratic' }, 'bad-option', /does not take/],
  ['options that are a string', good, 'pp', 'bad-option', /object/],
  ['a wrong signal', good, { signal: true }, 'bad-option', /AbortSignal/],
  ['a wrong cache', good, { cache: 'yes' }, 'bad-option', /'cache'/],
  ['too many sources', good, { sources: 3 }, 'rank-deficient', /2 channels cannot give 3/],
];

for (const [name, input, options, code, message] of refusals) {
  test(`refuses ${name}, and the next call works`, async () => {
    const error = await separate(input, options).catch((error) => error);
    expect(error).toBeInstanceOf(UnblendError);
    expect(error).toMatchObject({ code, message: expect.stringMatching(message) });
    expect((await separate(good, pp)).sources.channels).toHaveLength(2);
  });
}
