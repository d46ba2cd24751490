import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from '@playwright/test';
import {
  apply,
  encode,
  example,
  fit,
  guessKind,
  type Kind,
  kinds,
  load,
  open,
  reference,
  separate,
  write,
} from 'unblend';
import { pureMixture, random } from '../../harness/mixtures.ts';
import { publicData } from '../support/data.ts';
import { failure } from '../support/failure.ts';

const sets: [folder: string, files: RegExp, kind: Kind, sources?: string[]][] = [
  ['fingerprints', /mixed-8bit/, 'pictures'],
  ['fingerprints', /mixed-16bit/, 'pictures'],
  ['portraits', /png/, 'pictures'],
  ['cells', /png/, 'fluorescence'],
  ['five-dyes', /mixture/, 'fluorescence'],
  ['three-dyes', /tif/, 'fluorescence'],
  ['samson', /Samson\.mat/, 'spectral-image'],
  ['minerals', /mat/, 'spectra'],
  ['raman', /mixtures/, 'spectra'],
  ['stains', /^he/, 'stains', ['Eosin', 'Haematoxylin']],
  ['stains', /^ihc/, 'stains', ['DAB', 'Haematoxylin']],
  ['show-through', /real1/, 'page'],
  ['show-through', /real2/, 'page'],
  ['reflection', /png/, 'pictures'],
  ['foetal-ecg', /dat/, 'signals'],
  ['speech', /^0_/, 'signals'],
];

for (const [folder, pattern, kind, sources] of sets) {
  test(`${folder} ${pattern} is taken for ${kind}`, async () => {
    const names = readdirSync(publicData(folder)).filter((name) => pattern.test(name));
    const mixed = await load(names.map((name) => new File([readFileSync(publicData(folder, name))], name)));
    const { model, report } = await fit(mixed, { sources: 2 });
    expect([await guessKind(mixed), report.kind]).toEqual([kind, kind]);
    expect(model.options?.transfer).toBe(kinds.find(({ name }) => name === kind)?.transfer);
    // The two sides of the second real page lie over half a pixel apart, and those of the first just under.
    const aligned = pattern.test('real2') ? [{ kind: 'align', motion: 'homography', flatbed: true }] : [];
    const ofPage = [{ kind: 'mirror', channels: [1] }, ...aligned];
    // The polariser's shots lie about half a pixel apart.
    const ofPictures = folder === 'reflection' ? [{ kind: 'align', motion: 'homography' }] : undefined;
    expect(model.corrections).toEqual(kind === 'page' ? ofPage : ofPictures);
    if (sources) expect(model.sources?.toSorted()).toEqual(sources);
  });
}

test('the drawn examples are taken for what they are', async () => {
  const names = ['cells', 'stain', 'scene', 'spectra', 'glass', 'pictures', 'sounds'] as const;
  const guesses = await Promise.all(names.map(async (name) => guessKind((await example(name)).mixed)));
  expect(guesses).toEqual([
    'fluorescence',
    'stains',
    'spectral-image',
    'spectra',
    'photographs',
    'pictures',
    'signals',
  ]);
});

test('the transfer is the one given, else that of the kind, but linear for arrays with no kind', async () => {
  const bare = (await example('stain')).mixed;
  const file = { ...bare, metadata: { format: 'png' as const } };
  const transfers = [
    await fit(bare, { sources: 2 }),
    await fit(bare, { sources: 2, kind: 'stains' }),
    await fit(file, { sources: 2 }),
    await fit(file, { sources: 2, transfer: 'linear' }),
    await fit(file, { sources: 2, kind: 'stains', transfer: 'srgb' }),
  ].map(({ model }) => model.curves.kind);
  expect(transfers).toEqual(['linear', 'absorbance', 'absorbance', 'linear', 'srgb']);
  expect(await reference(file)).toEqual(await reference(bare, { transfer: 'absorbance' }));
  await expect(fit(bare, { kind: 'stain' as Kind })).rejects.toMatchObject(failure('bad-option', /"stains"/));
});

test('an excluded channel takes no part', async () => {
  const { mixed } = pureMixture(3, 500);
  const channels = [Float64Array.from({ length: 500 }, random(3)), ...mixed.channels];
  const [without, all] = [await separate(mixed), await separate({ channels }, { exclude: [0] })];
  expect(all.sources.channels).toEqual(without.sources.channels);
  expect(all.model.weights).toEqual([0, 1, 1, 1]);
  expect(all.report).toMatchObject({ dropped: [{ channel: 0 }], warnings: [] });
  await expect(fit({ channels }, { exclude: [4] })).rejects.toMatchObject(failure('bad-option', /0 to 3/));
  await expect(fit({ channels }, { exclude: [0, 1, 2] })).rejects.toMatchObject(failure('rank-deficient', /left/));
});

/** The two sides of a page as a scanner gives them, and the ink of the front. */
async function scannedPage(height: number, width: number): Promise<{ files: File[]; ink: Float64Array }> {
  const inks = [1, 2].map((seed) => {
    const marks = Array.from({ length: height * width }, random(seed));
    const markAt = (t: number) => marks[Math.floor(t / width / 6) * width + Math.floor((t % width) / 6)];
    return Float64Array.from(marks, (_, t) => Number(markAt(t) < 0.15));
  });
  const files = inks.map(async (ink, i) => {
    const behind = (t: number) => inks[1 - i][t + width - 1 - 2 * (t % width)];
    const scan = Uint8Array.from(ink, (own, t) => Math.round(235 * 10 ** -(0.8 * own + 0.25 * behind(t))));
    return new File([await encode({ channels: [scan], shape: [height, width] }, 'tiff')], `side ${i + 1}.tif`);
  });
  return { files: await Promise.all(files), ink: inks[0] };
}

test('the mirroring of a page is in its model, however the page is read', async () => {
  const { files, ink } = await scannedPage(200, 250);
  const [scanned, turned] = [await load(files), await load(files, { mirror: [1] })];
  const { model, sources } = await separate(scanned);
  expect(model.corrections).toEqual([{ kind: 'mirror', channels: [1] }]);
  expect(ink.every((own, t) => Math.abs(sources.channels[0][t] - 0.8 * own) < 0.05)).toBe(true);

  expect((await fit(turned)).model).toEqual(model);
  expect((await apply(model, turned)).channels).toEqual(sources.channels);
  const floats = { ...scanned, channels: scanned.channels.map((channel) => Float32Array.from(channel)) };
  const fromFloats = (await apply(model, floats)).channels[1];
  expect(fromFloats.every((value, t) => Math.abs(value - sources.channels[1][t]) < 1e-6)).toBe(true);

  const chunks: Uint8Array<ArrayBuffer>[] = [];
  const sink = new WritableStream<Uint8Array>({ write: (chunk) => void chunks.push(chunk.slice()) });
  await write(model, await open(files), 'tiff', sink);
  expect((await load([new File(chunks, 'sources.tif')])).channels).toEqual(sources.channels);

  await expect(apply(model, { channels: scanned.channels })).rejects.toMatchObject(failure('model-mismatch', /mirror/));
  expect((await fit(scanned, { corrections: [] })).model.corrections).toBeUndefined();
  expect((await fit(await load(files, { mirror: [] }))).model.corrections).toBeUndefined();
});
