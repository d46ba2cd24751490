// What all formats share: many files, zips, sample rates and the wording of errors.

import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { deflateSync } from 'node:zlib';
import { unzipSync } from 'fflate';
import { compareFileNames, encode, load, sampleRateOf, writeZip } from 'unblend';
import { jpegHeaderOf } from '../../lib/formats/codecs/jpeg-header.ts';
import { expect, test } from '../support/fixtures.ts';
import { pictureBytes } from '../support/pictures.ts';
import { tiffOf } from '../support/tiff.ts';

test('more files are read than a process may have open', () => {
  const folder = test.info().outputPath('spectra');
  mkdirSync(folder, { recursive: true });
  for (let i = 0; i < 1200; i++) writeFileSync(`${folder}/${i}.csv`, `1,${i}\n2,0\n3,7\n`);
  const program = `
    const { load } = await import('unblend');
    const { pathToFileURL } = await import('node:url');
    const x = await load(Array.from({ length: 1200 }, (_, i) => pathToFileURL(process.argv[2] + '/' + i + '.csv')));
    console.log([x.channels.length, x.channels[1199][0]].join(' '));`;
  writeFileSync(`${folder}.mjs`, program);
  const command = ['-c', 'ulimit -n 200 && exec "$0" "$1.mjs" "$1"', process.execPath, folder];
  expect(execFileSync('sh', command, { encoding: 'utf8' })).toBe('1200 1199\n');
});

test('names are in natural order, whatever their endings', () => {
  expect(['c10.bmp', 'c2-b.tif', 'c2.tif'].sort(compareFileNames)).toEqual(['c2.tif', 'c2-b.tif', 'c10.bmp']);
});

test('a zip holds its files under names that differ', async () => {
  const chunks: Uint8Array[] = [];
  const files = [new File(['one'], 'µ/a.txt'), new File([], 'b'), new File(['three'], 'B')];
  await writeZip(files, new WritableStream({ write: (chunk) => void chunks.push(chunk) }));
  const read = Object.entries(unzipSync(Buffer.concat(chunks))).map(([name, bytes]) => [name, `${Buffer.from(bytes)}`]);
  expect(read).toEqual([
    ['µ-a.txt', 'one'],
    ['b', ''],
    ['3-B', 'three'],
  ]);
});

test('a zip of over 4 GB lists its last file at the right place', { tag: '@long' }, async () => {
  const large = new File(Array(130).fill(new Blob([new Uint8Array(2 ** 24)])), 'large');
  // Only the small chunks are kept: the headers, the last file and the list of files.
  const kept: [offset: number, bytes: Buffer][] = [];
  let size = 0;
  const write = (chunk: Uint8Array): void => {
    if (chunk.length < 1000) kept.push([size, Buffer.from(chunk)]);
    size += chunk.length;
  };
  await writeZip([large, large, new File(['!'], 'last')], new WritableStream({ write }));
  const [start] = kept.findLast(([, bytes]) => bytes.includes('PK\x03\x04')) ?? [];
  const tail = Buffer.concat(kept.map(([, bytes]) => bytes));
  expect(start).toBeGreaterThan(2 ** 32);
  expect(Number(tail.readBigUInt64LE(tail.lastIndexOf('last') + 8))).toBe(start);
  expect(tail.includes('PK\x06\x06')).toBe(true);
});

test('the sample rate comes from a column of times, or from the option', async () => {
  const rateOfWav = async (title: string, time: (t: number) => string, sampleRate?: number): Promise<number> => {
    const rows = Array.from({ length: 1001 }, (_, t) => `${time(t)},${(t * t) % 17},${(t * t) % 13}\n`);
    const file = await encode(await load(new Blob([title, ...rows]), { sampleRate }), 'wav');
    return new DataView(await file.arrayBuffer()).getUint32(24, true);
  };
  expect(await rateOfWav('', (t) => (t / 250).toFixed(4))).toBe(250);
  expect(await rateOfWav('Time,a,b\n', (t) => (7 + t / 360).toFixed(3))).toBe(360);
  expect(await rateOfWav('time (msec),a,b\n', (t) => `${2 * t}`)).toBe(500);
  expect(await rateOfWav('c,a,b\n', (t) => `${t % 3}`, 128)).toBe(128);
  expect(sampleRateOf({ axes: [{ name: 'position', step: 0.05, values: [400, 400.05] }] })).toBeUndefined();
});

test('a damaged file is reported without the words of a JavaScript error', async () => {
  const cut = new Blob([pictureBytes('plain-colour.png').subarray(0, 10)]);
  await expect(load(cut)).rejects.toMatchObject({
    code: 'damaged-file',
    message: expect.not.stringMatching(/DataView|\(/),
  });
});

test('a browser unpacks a strip that is padded after its checksum', async ({ library }) => {
  const values = Uint16Array.from({ length: 100_000 }, (_, t) => t % 251);
  const tiff = tiffOf(values.length, 1, 1, 8, [Buffer.concat([deflateSync(values), Buffer.alloc(7)])]);
  const last = await library.evaluate(
    async (bytes) => (await unblend.load(new Blob([bytes]))).channels[0].at(-1),
    new Uint8Array(await tiff.arrayBuffer()),
  );
  expect(last).toBe(values.at(-1));
});

test('the stream that a browser decodes has no colour profile, which WebKit would apply', () => {
  const plain = pictureBytes('grey.jpg');
  const profile = Buffer.from('\xff\xe2\x00\x12ICC_PROFILE\0\x01\x01..', 'latin1');
  const tagged = new Uint8Array(Buffer.concat([plain.subarray(0, 2), profile, plain.subarray(2)]));
  expect(jpegHeaderOf(tagged).stream).toEqual(plain);
});
