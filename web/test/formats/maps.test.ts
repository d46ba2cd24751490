// Georeferenced pictures, as the geotiff package reads them.
import { expect, test } from '@playwright/test';
import { fromArrayBuffer } from 'geotiff';
import { encode, fit, load, open, type Signals, write } from 'unblend';
import { failure } from '../support/failure.ts';

const utm = (place: string, zone = 33): string => `{UTM, 1, 1, ${place}, ${zone}, North, WGS-84, units=Meters}`;

const scene = (mapInfo: string, bands = 1): Signals => ({
  channels: Array.from({ length: bands }, (_, band) => Float32Array.of(1, 2, 3, 4 + band)),
  shape: [2, 2],
  metadata: { georeference: { envi: { 'map info': mapInfo } } },
});

test('bands from different places, pixel sizes or projections are not joined', async () => {
  const joined = async (mapInfo: string) =>
    load(await Promise.all([utm('500000, 4000000, 30, 30'), mapInfo].map((each) => encode(scene(each), 'tiff'))));
  expect((await joined(utm('500000.01, 4000000, 30, 30'))).channels).toHaveLength(2);
  await expect(joined(utm('500030, 4000000, 30, 30'))).rejects.toMatchObject(failure('bad-input', /different places/));
  await expect(joined(utm('500000, 4000000, 20, 20'))).rejects.toMatchObject(failure('bad-input', /pixel sizes/));
  await expect(joined(utm('500000, 4000000, 30, 30', 34))).rejects.toMatchObject(failure('bad-input', /projections/));
});

test('a rotated ENVI picture keeps its bands and its rotation in TIFF, and back', async () => {
  const file = await encode(scene(utm('500000, 4000000, 10, 10').replace('}', ', rotation=30}'), 3), 'tiff');
  const image = await (await fromArrayBuffer(await file.arrayBuffer())).getImage();
  expect(image.getSamplesPerPixel()).toBe(3);
  // What gdalinfo gives for the ENVI file.
  const matrix = [8.660254, 5, 0, 500000, 5, -8.660254, 0, 4000000];
  const written = [...(image.fileDirectory.getValue('ModelTransformation') ?? [])].slice(0, 8);
  expect(written).toEqual(matrix.map((entry) => expect.closeTo(entry, 5)));
  const { metadata } = await load(await encode(await load(file), 'envi'));
  expect(Number(/rotation=(.*)}/.exec(metadata?.georeference?.envi?.['map info'] ?? '')?.[1])).toBeCloseTo(30, 9);
});

test('a georeferenced result of over 4 GB is one BigTIFF page with every band', async () => {
  const [side, bands] = [19_000, 3];
  const header = `ENVI\nsamples = ${side}\nlines = ${side}\nbands = ${bands}\ndata type = 1\ninterleave = bip\nbyte order = 0\n`;
  const row = new Blob([new Uint8Array(side * bands * 100)]);
  const large = await open([
    new Blob([`${header}map info = ${utm('5, 4, 1, 1')}\n`]),
    new Blob(Array(side / 100).fill(row)),
  ]);
  const channels = [3, 5, 7].map((step) => Uint8Array.from({ length: 500 }, (_, t) => (t * t * step + t) % 251));
  const { model } = await fit({ channels }, { method: 'pp', sources: bands });
  // The first chunk holds the directory, and the rest is not waited for.
  let first = new Uint8Array();
  const sink = new WritableStream({
    write(chunk) {
      first = chunk;
      throw new Error('enough');
    },
  });
  await expect(write(model, large, 'tiff', sink)).rejects.toMatchObject({ code: 'io-failed' });
  const tiff = await fromArrayBuffer(first.slice().buffer);
  const image = await tiff.getImage();
  const offsets = [...((await image.fileDirectory.loadValue('StripOffsets')) ?? [])].map(Number);
  expect([tiff.bigTiff, image.getSamplesPerPixel(), offsets[0]]).toEqual([true, bands, first.length]);
  expect(offsets.at(-1)).toBeGreaterThan(2 ** 32);
});
