// One call is shared between workers. Its result is that of small calls, which are not, whatever the number of workers.
import { createHash } from 'node:crypto';
import { deflateSync } from 'node:zlib';
import { expect, test } from '@playwright/test';
import fc from 'fast-check';
import {
  apply,
  configure,
  encode,
  load,
  type Model,
  open,
  type Progress,
  remix,
  residual,
  type Signals,
  separate,
  type TypedArray,
  write,
} from 'unblend';
import { random } from '../../harness/mixtures.ts';
import { geometryOf, type Region, regionsCovering, type Source } from '../../lib/formats/data/source.ts';
import { sharedBetween } from '../../lib/worker/shared-unpacking.ts';
import { failure } from '../support/failure.ts';
import { tiffOf } from '../support/tiff.ts';

// Just enough values for two pieces, of unequal heights and with an odd number of samples.
const [height, width] = [1451, 1447];
const mixing = [
  [1, 0.2, 0],
  [0.4, 1, 0.1],
  [0.1, 0.5, 0.4],
  [0, 0.1, 1],
];
const model: Model = {
  version: 2,
  method: 'cone',
  mixing,
  offset: [0, 0, 0, 0],
  curves: { kind: 'absorbance', white: [3000, 3000, 3000, 3000] },
  amounts: 'nonnegative',
};

function picture(): Signals {
  const next = random(1);
  const channels = mixing.map(() => new Uint16Array(height * width));
  for (let t = 0; t < height * width; t++) {
    const [a, b, c] = [next() - 0.5, next() - 0.5, next() - 0.5].map((amount) => Math.max(amount, 0));
    for (const [i, row] of mixing.entries())
      channels[i][t] = 3000 * 10 ** -(row[0] * a + row[1] * b + row[2] * c) + 9 * next();
  }
  return { channels, shape: [height, width] };
}

let made: Signals | undefined;
const large = (): Signals => {
  made ??= picture();
  return made;
};

const digest = (parts: TypedArray[]): string =>
  parts.reduce((hash, part) => hash.update(part), createHash('sha1')).digest('hex');

/** The digest of what `run` makes of `x` when it is given a few rows at a time. */
async function digestOfSmallCalls(x: Signals, run: (part: Signals) => Promise<Signals>): Promise<string> {
  const parts: TypedArray[][] = [];
  for (const { top, rows } of regionsCovering(0, 1, height, 301)) {
    const cut = <T extends TypedArray>(array: T) => array.subarray(top * width, (top + rows) * width) as T;
    parts.push(
      (await run({ channels: x.channels.map(cut), mask: x.mask && cut(x.mask), shape: [rows, width] })).channels,
    );
  }
  return digest(parts[0].flatMap((_, c) => parts.map((part) => part[c])));
}

test.afterEach(() => configure({ workers: undefined }));

test('apply, residual and remix give the same bits in pieces as in small calls', async () => {
  const x = { ...large(), mask: new Uint8Array(height * width).fill(1).fill(0, 1_050_000, 1_051_000) };
  const mirrored: Model = { ...model, corrections: [{ kind: 'mirror', channels: [1] }] };
  const calls = [
    (part: Signals) => apply(mirrored, part),
    (part: Signals) => residual(model, part),
    (part: Signals) => remix(model, part, { drop: [1] }),
  ];
  for (const [i, run] of calls.entries()) {
    configure({ workers: i + 1 });
    expect(digest((await run(x)).channels)).toBe(await digestOfSmallCalls(x, run));
  }
});

test('separate gives the same with one worker and with three, and its progress only rises', async () => {
  const results = [];
  for (const workers of [1, 3]) {
    configure({ workers });
    const told: Progress[] = [];
    const options = { kind: 'stains', sources: 3, onProgress: (progress: Progress) => told.push(progress) } as const;
    const { model, sources } = await separate(large(), options);
    results.push({ model, digest: digest(sources.channels) });
    const fractions = told.filter(({ stage }) => stage === 'Separating').map(({ fraction }) => fraction);
    expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
    expect(fractions.at(-1)).toBe(1);
  }
  expect(results[1]).toEqual(results[0]);
  expect(results[0].digest).toBe(await digestOfSmallCalls(large(), (part) => apply(results[0].model, part)));
});

test('a model is checked against the whole input, and not against a dark piece of it', async () => {
  const dark = (rows: number): Signals => ({
    channels: large().channels.map((channel) => Float32Array.from(channel).fill(0.5, 0, rows * width)),
    shape: [height, width],
  });
  expect((await apply(model, dark(800))).channels).toHaveLength(3);
  await expect(apply(model, dark(height))).rejects.toMatchObject(failure('model-mismatch', /another bit depth/));
});

test('cancelling a call in pieces ends its progress, and costs no other call', async () => {
  const controller = new AbortController();
  let told = 0;
  const onProgress = () => {
    told++;
    controller.abort();
  };
  const [cancelled, other] = await Promise.allSettled([
    apply(model, large(), { signal: controller.signal, onProgress }),
    apply(model, large()),
  ]);
  expect(cancelled).toMatchObject({ reason: { code: 'cancelled' } });
  expect(other.status).toBe('fulfilled');
  expect(told).toBe(1);
});

test('compressed files are loaded and written the same with one worker and with three', async () => {
  const stripRows = 500;
  const files = large().channels.map((channel, c) => {
    const strips = regionsCovering(0, 1, height, stripRows).map(({ top, rows }) =>
      deflateSync(channel.subarray(top * width, (top + rows) * width), { level: 1 }),
    );
    return new File([tiffOf(width, height, stripRows, 8, strips)], `${c}.tif`);
  });
  const npyDigest = async (x: Signals) => digest([new Uint8Array(await (await encode(x, 'npy')).arrayBuffer())]);
  const writtenDigest = async (options?: { remix: { drop: number[] } }) => {
    const chunks: Uint8Array[] = [];
    await write(
      model,
      await open(files),
      'npy',
      new WritableStream({ write: (chunk) => void chunks.push(chunk) }),
      options,
    );
    return digest(chunks);
  };
  const expected = await npyDigest(await apply(model, large()));
  for (const workers of [1, 3]) {
    configure({ workers });
    expect(digest((await load(files)).channels)).toBe(digest(large().channels));
    expect(await writtenDigest()).toBe(expected);
  }
  expect(await writtenDigest({ remix: { drop: [0] } })).toBe(
    await npyDigest(await remix(model, large(), { drop: [0] })),
  );
});

test('shared unpacking gives the rows that are asked for, and unpacks none twice', async () => {
  const shapes = fc.record({
    planes: fc.integer({ min: 1, max: 3 }),
    rows: fc.integer({ min: 20, max: 60 }),
    bandRows: fc.integer({ min: 1, max: 60 }),
    regionRows: fc.integer({ min: 1, max: 130 }),
    workers: fc.integer({ min: 2, max: 5 }),
  });
  const check = fc.asyncProperty(shapes, async ({ planes, rows, bandRows, regionRows, workers }) => {
    // So many channels are claimed that each row is worth sharing. One is given, in which a sample is its row's number.
    const axes = ['z', 'y', 'x'].map((name) => ({ name }));
    const description = { channelCount: 2 ** 18, shape: [planes, rows, 1], axes, metadata: {} };
    const rowsOf = (region: Region) =>
      Uint16Array.from(
        { length: region.planes * region.rows },
        (_, i) => (region.plane + Math.floor(i / region.rows)) * rows + region.top + (i % region.rows),
      );
    let unpackedRows = 0;
    const unpack: Source['read'] = async (region) => {
      unpackedRows += region.planes * region.rows;
      return { channels: [rowsOf(region)] };
    };
    const shared = sharedBetween(
      workers,
      { description, bandRows, read: async (at) => ({ channels: [rowsOf(at)] }) },
      unpack,
    );
    const regions = regionsCovering(0, planes, geometryOf(description).height, regionRows);
    const blocks = await Promise.all(regions.map(shared.read));
    expect(blocks.map(({ channels }) => channels[0])).toEqual(regions.map(rowsOf));
    expect(unpackedRows).toBeLessThanOrEqual(planes * rows);
  });
  await fc.assert(check, { seed: 1 });
});
