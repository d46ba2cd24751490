// Files that are easy to misread: their tags mislead, or say too little.
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, test } from '@playwright/test';
import { encode as encodePng } from 'fast-png';
import { zipSync } from 'fflate';
import { load, open, type UnblendError } from 'unblend';
import { npyFile } from '../support/arrays.ts';
import { publicData } from '../support/data.ts';
import { picture, truth, valuesOf } from '../support/pictures.ts';

const answersOf = async (file: Blob) =>
  ((await load(file).catch((error) => error)) as UnblendError).question?.answers ?? [];

test('a sparse fourth channel is not alpha, and an array may be one pixel wide', async () => {
  const x = await load(picture('sparse-fourth.tif'));
  expect([x.channels.length, x.mask]).toEqual([4, undefined]);
  const column = await load(picture('one-column.tif'));
  expect([column.shape, valuesOf(column)]).toEqual([[18, 1], truth().map((all) => all.filter((_, t) => t % 20 === 0))]);
});

test("a cube's values tell where its bands are, or else the user is asked", async () => {
  expect(await open(picture('cube-bands-last.tif'))).toMatchObject({ channelCount: 24, shape: [18, 20] });
  expect(await open(picture('cube-bands-first.tif'))).toMatchObject({ channelCount: 18, shape: [20, 24] });
  const unclear = picture('cube-unclear.tif');
  const readings = await Promise.all((await answersOf(unclear)).map(({ options }) => open(unclear, options)));
  expect(readings.map(({ channelCount }) => channelCount)).toEqual([18, 24]);
});

test('OME files with wavelengths within z, that were stopped, or that lack their companion', async () => {
  const spectral = await load(picture('ome-lambda.tif'));
  expect([valuesOf(spectral), spectral.channelAxis?.values]).toEqual([truth(3, 2), [500, 520, 540]]);
  const stopped = await load(picture('ome-stopped.tif'));
  expect([valuesOf(stopped), stopped.metadata?.notes]).toEqual([
    truth(3, 2),
    [expect.stringMatching(/6 of .* 12 planes/)],
  ]);
  const orphan = picture('ome-companion.tif');
  const answer = (await answersOf(orphan)).find(({ label }) => label === '3 channels at 2 depths, taking turns');
  expect(valuesOf(await load(orphan, answer?.options))).toEqual(truth(3, 2));
});

test('channels that were exported in their display colours are one channel each', async () => {
  const tints = [
    [0, 0, 1],
    [1, 0.6, 0],
    [0.3, 1, 0.5],
  ];
  const files = truth().map((channel, c) => {
    const data = Uint8Array.from(channel.flatMap((value) => tints[c].map((share) => Math.round(share * value))));
    return new Blob([encodePng({ width: 20, height: 18, channels: 3, data })]);
  });
  const x = await load(files);
  expect([x.shape, valuesOf(x)]).toEqual([[18, 20], truth()]);
});

test('arrays of one size are the channels, unless one is chosen', async () => {
  const arrays = truth().map((channel) => npyFile([18, 20], Float32Array.from(channel)).arrayBuffer());
  const entries = (await Promise.all(arrays)).map((bytes, c) => [`${'abc'[c]}.npy`, new Uint8Array(bytes)]);
  const file = new Blob([zipSync(Object.fromEntries(entries))]);
  const x = await load(file);
  expect([x.shape, x.names, valuesOf(x)]).toEqual([[18, 20], ['a', 'b', 'c'], truth()]);
  expect(valuesOf(await load(file, { variable: 'b', axes: ['y', 'x'] }))).toEqual([truth()[1]]);
});

function envi(values: Float32Array | Int32Array, bands: number, noData: string): Blob[] {
  const sizes = `samples = 2\nlines = ${values.length / bands / 2}\nbands = ${bands}\ninterleave = bsq\nbyte order = 0`;
  const header = `ENVI\n${sizes}\ndata type = ${values instanceof Int32Array ? 3 : 4}\ndata ignore value = ${noData}\n`;
  return [new Blob([header]), new Blob([values])];
}

test('a no-data value that a header has rounded is matched', async () => {
  for (const text of ['-3.40282e+38', '-3.4e38', '-3.4028235e+38']) {
    expect((await load(envi(Float32Array.of(1, -3.4028234663852886e38, 2, -1e30), 1, text))).mask).toEqual(
      Uint8Array.of(1, 0, 1, 1),
    );
  }
  expect((await load(envi(Int32Array.of(-(2 ** 31), 5), 1, '-2.14748e+09'))).mask).toEqual(Uint8Array.of(0, 1));
  expect((await load(envi(Float32Array.of(-9999, -9998.99), 1, '-9999'))).mask).toEqual(Uint8Array.of(0, 1));
});

test('a band that is all no-data masks nothing', async () => {
  const x = await load(envi(Int32Array.of(1, 2, -9, 4, -9, -9, -9, -9, 5, 6, 7, 8), 3, '-9'));
  expect([x.mask, valuesOf(x)[1]]).toEqual([Uint8Array.of(1, 1, 0, 1), Array(4).fill(Number.NaN)]);
});

test('every awkward public file is read as it should be, or raises a question', async () => {
  type Expected = { channels: number; shape: number[]; names?: string[]; may_refuse?: boolean };
  const all: Record<string, Expected> = JSON.parse(readFileSync(publicData('awkward/expected.json'), 'utf8'));
  for (const [key, { channels, shape, names, may_refuse }] of Object.entries(all)) {
    const files = key.split(' ').map((name) => pathToFileURL(publicData('awkward', name)));
    const readings = await open(files).then(
      (dataset) => [dataset],
      ({ question }: UnblendError) =>
        Promise.all((may_refuse && question ? question.answers : []).map(({ options }) => open(files, options))),
    );
    expect(readings, key).toContainEqual(
      expect.objectContaining({ channelCount: channels, shape, ...(names && { names }) }),
    );
  }
});
