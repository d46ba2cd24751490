import { readFileSync } from 'node:fs';
import { expect, test } from '@playwright/test';
import { apply, brightness, example, load, type Model, type Signals, separate } from 'unblend';
import { publicData } from '../support/data.ts';

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

const rms = (a: ArrayLike<number>, b: (t: number) => number): number =>
  Math.sqrt(sum(Array.from(a, (value, t) => (value - b(t)) ** 2)) / a.length);

/** The error of the channels that the model's equation gives, as a share of their size. */
function lackOfFit(mixed: Signals, model: Model, sources: Signals, totals?: Signals): number {
  const errors = mixed.channels.map((channel, c) => {
    const terms = (t: number) =>
      model.mixing[c].map((entry, j) => entry * (model.scales?.[j] ?? 1) * sources.channels[j][t]);
    return rms(channel, (t) => model.offset[c] + (totals?.channels[0][t] ?? 1) * sum(terms(t)));
  });
  return Math.hypot(...errors) / Math.hypot(...mixed.channels.map((channel) => rms(channel, () => 0)));
}

test('fractions allow for shade, but those of a version 1 model are as they were', async () => {
  const model: Model = {
    version: 2,
    method: 'known',
    mixing: [
      [1, 0],
      [0, 1],
    ],
    offset: [0, 0],
    curves: { kind: 'linear' },
    amounts: 'sum-to-one',
  };
  const mixed = { channels: [Float64Array.of(0.375, 0, 3), Float64Array.of(0.125, 0, -1)] };
  const first = ({ channels }: Signals) => Array.from(channels[0], (value) => +value.toFixed(9));
  expect(first(await apply(model, mixed))).toEqual([0.75, 0.5, 1]);
  expect(first(await brightness(model, mixed))).toEqual([0.5, 0, 3]);
  expect(first(await apply({ ...model, version: 1 }, mixed))).toEqual([0.625, 0.5, 1]);
});

test('Samson’s fractions match its reference maps, and rebuild the cube', async () => {
  const file = (name: string) => [new File([readFileSync(publicData('samson', name))], name)];
  const mixed = await load(file('Samson.mat'));
  const reference = await load(file('Samson_GT.mat'), { variable: 'A' });
  const { model, sources } = await separate(mixed, { sources: 3, amounts: 'sum-to-one' });
  // The reference lists the pixels column by column.
  for (const map of reference.channels) {
    const errors = sources.channels.map((found) => rms(found, (t) => map[(t % 95) * 95 + Math.floor(t / 95)]));
    expect(Math.min(...errors)).toBeLessThan(0.05);
  }
  expect(lackOfFit(mixed, model, sources, await brightness(model, mixed))).toBeLessThan(0.05);
});

test('in a table of spectra, each mixture’s amounts are nonnegative and sum to one', async () => {
  const { sources: pure } = await example('spectra');
  const n = pure.channels.length;
  const amounts = Array.from({ length: 2 * n }, (_, c) => {
    const shares = pure.channels.map((_, j) => (c < n ? Number(c === j) : 1 + ((c + j) % n)));
    return shares.map((share) => share / sum(shares));
  });
  const blend = (row: number[]) =>
    Float64Array.from(pure.channels[0], (_, t) => sum(row.map((a, j) => a * (j + 1) * pure.channels[j][t])));
  const mixed = { channels: amounts.map(blend) };
  const { model, sources } = await separate(mixed, { sources: n, amounts: 'sum-to-one' });
  for (const [c, row] of model.mixing.entries()) {
    expect(sum(row)).toBeCloseTo(1, 12);
    expect(Math.min(...row)).toBeGreaterThanOrEqual(0);
    expect(rms(row, (j) => amounts[c][j])).toBeLessThan(0.03);
  }
  expect(lackOfFit(mixed, model, sources)).toBeLessThan(0.01);
});

test('the nonnegative amounts of the Raman mixtures have no negative entry', async () => {
  const mixed = await load(new File([readFileSync(publicData('raman', 'mixtures.csv'))], 'mixtures.csv'));
  for (const amounts of ['nonnegative', 'sum-to-one'] as const) {
    const { model } = await separate(mixed, { amounts });
    expect(Math.min(...model.mixing.flat())).toBeGreaterThanOrEqual(0);
  }
});
