import { readFileSync } from 'node:fs';
import { expect, test } from '@playwright/test';
import { type Curves, fit, load, type Model, remix, separate } from 'unblend';
import { mix, pureMixture, random } from '../../harness/mixtures.ts';
import { publicData } from '../support/data.ts';
import { failure } from '../support/failure.ts';
import { correlation, largestGap, noise } from '../support/scenes.ts';
import { streamed } from '../support/streamed.ts';

const amounts = [1, 2].map((seed) => Float64Array.from({ length: 600 }, random(seed)).map((v) => v / 2));
const none = new Float64Array(600);
const colours = [
  [0.6, 0.1],
  [0.7, 1],
  [0.3, 0.2],
];
const modelOf = (mixing: number[][], curves: Curves, sources?: string[]): Model => ({
  version: 2,
  method: 'cone',
  mixing,
  offset: [0.02, 0.02, 0.02],
  curves,
  amounts: 'unconstrained',
  sources,
});
const storedAs = (stored: (light: number) => number, mixing: number[][], sources: Float64Array[]) =>
  mix(mixing, sources).map((channel) => channel.map((light) => stored(light + 0.02)));
const transmitted = (white: number) => (absorbance: number) => white * 10 ** -absorbance;
const white = [240, 240, 240];
const bent = { knots: [0, 10, 50], values: [0, 0.5, 1] };

const transfers: [Curves, (light: number) => number][] = [
  [{ kind: 'linear' }, (light) => light],
  [{ kind: 'absorbance', white }, transmitted(240)],
  [{ kind: 'srgb', white }, (light) => 240 * (1.055 * light ** (1 / 2.4) - 0.055)],
  [{ kind: 'splines', splines: [bent, bent, bent] }, (light) => (light < 0.5 ? 20 * light : 80 * light - 30)],
];
for (const [curves, stored] of transfers) {
  test(`a dropped source leaves the other in the input's units, with ${curves.kind} curves`, async () => {
    const mixed = { channels: storedAs(stored, colours, amounts), names: ['r', 'g', 'b'] };
    const remixed = await remix(modelOf(colours, curves), mixed, { drop: [1, 1] });
    expect(largestGap(remixed.channels, storedAs(stored, colours, [amounts[0], none]))).toBeLessThan(1e-6);
    expect(await remix(modelOf(colours, curves), mixed)).toEqual(mixed);
  });
}

test('an excluded channel is carried through, and a mirrored one stays as it was scanned', async () => {
  const shape = [20, 30];
  const mirrored = (channel: Float64Array) => channel.map((_, t) => channel[t + 29 - 2 * (t % 30)]);
  const scanned = (sources: Float64Array[]) => {
    const [front, back] = storedAs((light) => light, colours, sources);
    return [front, mirrored(back), amounts[0]];
  };
  const model = modelOf(colours, { kind: 'linear' });
  Object.assign(model, { weights: [1, 1, 0], corrections: [{ kind: 'mirror', channels: [1] }] });
  const { channels } = await remix(model, { channels: scanned(amounts), shape }, { drop: [0] });
  expect(largestGap(channels, scanned([none, amounts[1]]))).toBeLessThan(1e-9);
});

test("`as` gives the other slide's colours and white, with the stains paired by name", async () => {
  const other = [
    [0.2, 0.5],
    [1, 0.8],
    [0.1, 0.4],
  ];
  const model = modelOf(colours, { kind: 'absorbance', white }, ['Haematoxylin', 'Eosin']);
  const as = modelOf(other, { kind: 'absorbance', white: [255, 255, 255] }, ['Eosin', 'Haematoxylin']);
  const slide = { channels: storedAs(transmitted(240), colours, amounts), shape: [20, 30] };
  const normalised = storedAs(transmitted(255), other, amounts.toReversed());
  expect(largestGap((await remix(model, slide, { as })).channels, normalised)).toBeLessThan(1e-6);
  expect(largestGap((await streamed(model, slide, { remix: { as } })).channels, normalised)).toBeLessThan(1e-3);
});

test('bad options are refused', async () => {
  const mixed = { channels: mix(colours, amounts) };
  const model = modelOf(colours, { kind: 'linear' });
  const { model: three } = await fit(pureMixture(3, 50).mixed);
  await expect(remix(model, mixed, { drop: [2] })).rejects.toMatchObject(failure('bad-option', /from 0 to 1/));
  await expect(remix(model, mixed, { drop: [0.5] })).rejects.toMatchObject(failure('bad-option', /whole number/));
  await expect(remix(model, mixed, { as: three })).rejects.toMatchObject(failure('model-mismatch', /has 3/));
  await expect(remix(model, mixed, { keep: [0] } as never)).rejects.toMatchObject(failure('bad-option', /keep/));
});

test('runs of signals on different levels are fitted together', async () => {
  const mixing = [
    [1, 0.6],
    [-0.4, 1],
  ];
  const runs = [0, 500].map((level, run) => {
    const sources = [1, 2].map((seed) => Float64Array.from({ length: 3000 }, noise(seed + 9 * run)).map((v) => v ** 3));
    return { channels: mix(mixing, sources).map((channel, c) => channel.map((v) => v + level * c)) };
  });
  const { model } = await fit(runs, { kind: 'signals' });
  expect(largestGap(model.mixing, mixing)).toBeLessThan(0.03);
});

test('dropping the blink component takes the blinks out of a frontal channel of an EEG', async () => {
  const file = new File([readFileSync(publicData('suite', 'eeg-32.npz'))], 'eeg.npz');
  const mixed = await load([file], { variable: 'x', axes: ['channel', 'time'] });
  const { model, sources } = await separate(mixed, { kind: 'signals' });
  /** How far the highest samples stand above the median. */
  const height = (channel: ArrayLike<number>): number => {
    const sorted = Float64Array.from(channel).sort();
    return sorted[Math.floor(0.9995 * sorted.length)] - sorted[sorted.length >> 1];
  };
  const likeness = sources.channels.map((source) => Math.abs(correlation(source, mixed.channels[0])));
  const { channels } = await remix(model, mixed, { drop: [likeness.indexOf(Math.max(...likeness))] });
  expect(height(channels[0])).toBeLessThan(height(mixed.channels[0]) / 2);
  expect(correlation(channels[31], mixed.channels[31])).toBeGreaterThan(0.99);
  expect(largestGap((await remix(model, mixed)).channels, mixed.channels)).toBe(0);
});
