// Seeded properties of the picture readers.
import assert from 'node:assert/strict';
import { constants, deflateSync } from 'node:zlib';
import fc from 'fast-check';
import { load, open, UnblendError } from 'unblend';
import { random } from '../../harness/mixtures.ts';
import { failure } from '../support/failure.ts';
import { expect, test } from '../support/fixtures.ts';
import { fixtureBytes, fixtureNames, pictureBytes, pictureNames } from '../support/pictures.ts';
import { lzw, tiffOf } from '../support/tiff.ts';

const numRuns = 2000;
const sets = {
  picture: pictureNames(/\.(tif|lsm|png|jpg|bmp)$/).map(pictureBytes),
  microscope: fixtureNames('microscopes', /(?<!\.py)$/).map((name) => fixtureBytes('microscopes', name)),
};

/** The values that a file gives, or nothing if it is refused as it should be. Playwright would record each expect. */
async function outcomeOf(bytes: Uint8Array): Promise<ArrayLike<number>[] | undefined> {
  try {
    const { channels, shape = [] } = await load(new Blob([bytes]));
    const count = shape.reduce((size, length) => size * length, 1);
    assert.ok(channels.every(({ length }) => length === count));
    assert.ok(count * channels.length < 1e7);
    return channels;
  } catch (error) {
    if (!(error instanceof UnblendError)) throw error;
    assert.match(error.code, /^(damaged-file|unsupported-format|too-large|ambiguous-file)$/);
    assert.doesNotMatch(error.message, /into memory/);
    return undefined;
  }
}

for (const [kind, files] of Object.entries(sets)) {
  const anyFile = fc.nat(files.length - 1);

  test(`a ${kind} file that is cut off is refused, or has lost none of its samples`, async () => {
    const wholes = await Promise.all(files.map(outcomeOf));
    const property = fc.asyncProperty(anyFile, fc.nat(), async (i, cut) => {
      const channels = await outcomeOf(files[i].subarray(0, 16 + (cut % (files[i].length - 16))));
      if (channels) assert.deepEqual(channels, wholes[i]);
    });
    await fc.assert(property, { seed: 1, numRuns, unbiased: true });
  });

  const tag = kind === 'picture' ? '@long' : [];
  test(`a ${kind} file with altered bytes gives data or a coded error`, { tag }, async () => {
    const change = fc.tuple(fc.nat(), fc.boolean(), fc.oneof(fc.constantFrom(0, 1, 2, 127, 255), fc.nat(255)));
    const property = fc.asyncProperty(anyFile, fc.array(change, { minLength: 1, maxLength: 5 }), async (i, changes) => {
      const bytes = files[i].slice();
      for (const [place, inHeader, value] of changes)
        bytes[4 + (place % ((inHeader ? 260 : bytes.length) - 4))] = value;
      await outcomeOf(bytes);
    });
    await fc.assert(property, { seed: 2, numRuns, unbiased: true });
  });
}

/** Runs of noise, of rare bytes and of copies from near and far, so that codes of every length occur. */
function varied(length: number, seed: number): Uint8Array {
  const next = random(seed);
  const bytes = new Uint8Array(length);
  for (let at = 0; at < length; ) {
    const distance = next() < 0.5 ? Math.floor(Math.min(at, 40_000) ** next()) : 0;
    const end = Math.min(length, at + Math.ceil(600 ** next()));
    for (; at < end; at++) bytes[at] = distance ? bytes[at - distance] : -(4 + (seed % 60)) * Math.log(next());
  }
  return bytes;
}

test('what zlib and a plain LZW compress is unpacked exactly', async () => {
  const strategy = fc.constantFrom(
    constants.Z_DEFAULT_STRATEGY,
    constants.Z_FIXED,
    constants.Z_HUFFMAN_ONLY,
    constants.Z_RLE,
  );
  const settings = fc.record({ level: fc.nat(9), memLevel: fc.integer({ min: 1, max: 9 }), strategy });
  const property = fc.asyncProperty(
    fc.nat(),
    fc.integer({ min: 1, max: 60_000 }),
    settings,
    async (seed, width, how) => {
      const bytes = varied(2 * width + 2, seed);
      // A strip may hold more than the picture, as a tile at its edge does.
      const wanted = bytes.subarray(0, seed % 2 ? bytes.length : -2);
      for (const [compression, strip] of [
        [8, deflateSync(bytes, how)],
        [5, lzw(bytes)],
      ] as const) {
        const [channel] = (await load(tiffOf(wanted.length / 2, 1, 1, compression, [strip]))).channels;
        expect(Buffer.from(channel.buffer).equals(wanted)).toBe(true);
      }
    },
  );
  await fc.assert(property, { seed: 3, numRuns: 50 });
});

test('a changed byte in stored deflate data is caught by the checksum', async () => {
  const strip = deflateSync(varied(2000, 1), { level: 0 });
  strip[1000] ^= 1;
  await expect(load(tiffOf(1000, 1, 1, 8, [strip]))).rejects.toMatchObject(failure('damaged-file', /checksum/));
});

test('a header that claims more than the file holds is refused on opening', async () => {
  for (const compression of [1, 5, 8, 32773]) {
    const file = tiffOf(20_000, 20_000, 20_000, compression, [new Uint8Array(1000)]);
    await expect(open(file)).rejects.toMatchObject(failure('damaged-file', /too short for 20000 × 20000/));
  }
});

test('a large compressed picture that several workers share is put together in order', async () => {
  const [width, rows, count] = [1000, 700, 13];
  const strips = Array.from({ length: count }, (_, i) => new Uint16Array(width * rows).fill(i).fill(999, 0, i + 1));
  const file = tiffOf(
    width,
    rows * count,
    rows,
    8,
    strips.map((strip) => deflateSync(strip, { level: 1 })),
  );
  const fractions: number[] = [];
  const { channels } = await load(file, { onProgress: ({ fraction }) => fractions.push(fraction) });
  expect(Buffer.from(channels[0].buffer).equals(Buffer.concat(strips.map(({ buffer }) => Buffer.from(buffer))))).toBe(
    true,
  );
  expect(fractions).toEqual([1 / 3, 2 / 3, 1]);
});
