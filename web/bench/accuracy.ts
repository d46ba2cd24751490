// Separates the public data sets with no option but the number of sources, and prints the scores as Markdown.
// Usage: accuracy.js [DRAWS], with UNBLEND_DATA naming the sets' folder. It fails if a mean misses its target.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { apply, load, type ReadOptions, type Signals, score, separate } from 'unblend';
import { mix, pureMixture, random } from '../harness/mixtures.ts';
import { angles, columnsOf, withGaussianNoise, withPhotonNoise, withSensorFlaws } from './support/measured.ts';

const folder = process.env.UNBLEND_DATA;
const draws = Number(process.argv[2] ?? 5);
if (!folder || !Number.isInteger(draws) || draws < 1) {
  console.error('Usage: UNBLEND_DATA=<the folder of public data sets> make accuracy DRAWS=<a whole number from 1>');
  process.exit(2);
}

const read = (set: string, prefix: string, options?: ReadOptions): Promise<Signals> =>
  load(
    readdirSync(join(folder, set))
      .filter((file) => file.startsWith(prefix))
      .map((file) => pathToFileURL(join(folder, set, file))),
    options,
  );

const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

/** The M-SSE of the noise-free mixture under the matrix that was fitted to the measured one. */
async function crosstalk(truth: Signals, mixing: number[][], measured: Signals, seed: number): Promise<number> {
  const { model } = await separate(measured, { sources: truth.channels.length, seed });
  const bare = { ...model, offset: model.offset.map(() => 0), channels: undefined };
  return (await score(truth, await apply(bare, { channels: mix(mixing, truth.channels) }))).msse;
}

async function msse(truth: Signals, mixed: Signals, seed: number, centred = false): Promise<number> {
  const { sources } = await separate(mixed, { sources: truth.channels.length, seed });
  return (await score(truth, sources, { centred })).msse;
}

async function columnAngles(truth: number[][], mixed: Signals, options: object, centred = false): Promise<number[]> {
  const { model } = await separate(mixed, { sources: truth.length, ...options });
  return angles(truth, columnsOf(model.mixing), centred);
}

const printMixing = [
  [6, 3, 1],
  [2, 5, 3],
  [3, 1, 6],
];
const portraitMixing = [
  [1.85, -0.48, -1.09, 0.81],
  [-1.48, -0.14, 2.28, 0.27],
  [2.06, 0.31, 0.23, 1.67],
  [-0.28, 0.41, 1.11, -1.47],
];
const cellMixing = [
  [1, 0.25, 0.05],
  [0.35, 1, 0.3],
  [0.1, 0.4, 1],
];
const textbookStains = [
  [0.65, 0.704, 0.286],
  [0.268, 0.57, 0.776],
];

const spectraOf = (table: Signals): number[][] => table.channels.map((channel) => Array.from(channel));
const mixed = (mixing: number[][], truth: Signals): Signals => ({
  channels: mix(mixing, truth.channels),
  shape: truth.shape,
});

const prints = await read('fingerprints', 'source-');
const roundedPrints = await read('fingerprints', 'mixed-8bit-');
const portraits = await read('portraits', 'source-');
const cells = await read('cells', 'source-');
const samson = { channels: (await read('samson', 'Samson.mat')).channels, shape: [95, 95] };
const samsonSpectra = spectraOf(await read('samson', 'Samson_GT.mat', { variable: 'M' }));
const dyes = await read('five-dyes', 'mixture');
const dyeSpectra = spectraOf(await read('five-dyes', 'reference-spectra'));
const raman = await read('raman', 'mixtures');
const sugars = await read('raman', 'pure');
const stained = await read('stains', 'ihc');

type Case = [name: string, score: string, target: number, run: (seed: number) => Promise<number>];

function cellCases(name: string, photons: number, target: number): Case[] {
  const counted = (seed: number) => withPhotonNoise(mixed(cellMixing, cells), photons, random(seed));
  const flawed = (seed: number) => withSensorFlaws(counted(seed), random(~seed));
  return [
    [name, 'crosstalk, dB', target, (seed) => crosstalk(cells, cellMixing, counted(seed), seed)],
    [`${name}, flawed`, 'crosstalk, dB', target + 3, (seed) => crosstalk(cells, cellMixing, flawed(seed), seed)],
  ];
}

function noisyPortraits(snr: number): Case {
  const noisy = (seed: number) => withGaussianNoise(mixed(portraitMixing, portraits), snr, random(seed));
  return [
    `portraits, SNR ${snr}`,
    'crosstalk, dB',
    -22,
    (seed) => crosstalk(portraits, portraitMixing, noisy(seed), seed),
  ];
}

function exact(seed: number): Promise<number> {
  const { truth, mixed } = pureMixture(4, 30_000, seed);
  return msse(truth, mixed, seed);
}

const cases: Case[] = [
  ['prints, 8-bit', 'crosstalk, dB', -42, (seed) => crosstalk(prints, printMixing, roundedPrints, seed)],
  ['portraits', 'M-SSE, dB', -26, (seed) => msse(portraits, mixed(portraitMixing, portraits), seed)],
  ...[20, 30, 40, 50].map(noisyPortraits),
  ...cellCases('bright cells', 10, -26),
  ...cellCases('dim cells', 1, -22),
  ['Samson', 'MRSA', 1.9, async (seed) => mean(await columnAngles(samsonSpectra, samson, { seed }, true)) / 1.8],
  ['five dyes', 'angle, °', 15, async (seed) => mean(await columnAngles(dyeSpectra, dyes, { seed }))],
  ['Raman', 'centred M-SSE, dB', -21, (seed) => msse(sugars, raman, seed, true)],
  [
    'haematoxylin and DAB, as absorbance',
    'larger angle, °',
    10,
    async (seed) => Math.max(...(await columnAngles(textbookStains, stained, { seed, transfer: 'absorbance' }))),
  ],
  ['exact, with pure pixels', 'M-SSE, dB', -250, exact],
];

const shown = (value: number): string => value.toFixed(Math.abs(value) < 10 ? 2 : 1).replace('-', '−');

console.log(`| Case | Score | Mean of ${draws} | Worst | Target |\n|---|---|---|---|---|`);
for (const [name, unit, target, run] of cases) {
  const scores = await Promise.all(Array.from({ length: draws }, (_, draw) => run(draw + 1)));
  const met = mean(scores) <= target;
  if (!met) process.exitCode = 1;
  const goal = `${String(target).replace('-', '−')}${met ? '' : ' missed'}`;
  console.log(`| ${[name, unit, shown(mean(scores)), shown(Math.max(...scores)), goal].join(' | ')} |`);
}
