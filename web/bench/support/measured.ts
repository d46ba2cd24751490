// What an instrument does to a mixture, and how far fitted columns are from the true ones.
import type { Signals } from 'unblend';

type Random = () => number;

const changed = (x: Signals, change: (value: number, channel: number) => number): Signals => ({
  ...x,
  channels: x.channels.map((channel, c) => Float64Array.from(channel, (value) => change(value, c))),
});

const normal = (next: Random): number => Math.sqrt(-2 * Math.log(1 - next())) * Math.cos(2 * Math.PI * next());

/** Exact for small means, by multiplying uniform numbers. Large ones are normal, with Poisson's skew. */
function poisson(mean: number, next: Random): number {
  if (mean > 50) {
    const z = normal(next);
    return Math.round(mean + Math.sqrt(mean) * z + (z * z - 1) / 6);
  }
  let count = 0;
  for (let product = next(), least = Math.exp(-mean); product > least; product *= next()) count++;
  return count;
}

const dot = (a: ArrayLike<number>, b: ArrayLike<number>): number =>
  Array.from(a).reduce((sum, value, i) => sum + value * (b[i] ?? 0), 0);

/** `snr` is 10 log₁₀ of the signal's power over the noise's. */
export function withGaussianNoise(x: Signals, snr: number, next: Random): Signals {
  const power = x.channels.reduce((sum, channel) => sum + dot(channel, channel) / channel.length, 0);
  const deviation = Math.sqrt(power / x.channels.length / 10 ** (snr / 10));
  return changed(x, (value) => value + deviation * normal(next));
}

/** At so many photons a count. */
export const withPhotonNoise = (x: Signals, photons: number, next: Random): Signals =>
  changed(x, (value) => poisson(value * photons, next) / photons);

/** An offset of 100 counts, each channel's top 1% clipped, and 0.1% of the values hot. */
export function withSensorFlaws(x: Signals, next: Random): Signals {
  const ceilings = x.channels.map((channel) => channel.slice().sort()[Math.floor(0.99 * channel.length)] ?? 0);
  return changed(x, (value, c) => (next() < 0.001 ? 4095 : 100 + Math.min(value, ceilings[c] ?? 0)));
}

export const columnsOf = (rows: number[][]): number[][] =>
  (rows[0] ?? []).map((_, j) => rows.map((row) => row[j] ?? 0));

/** The degrees between each true column and its partner, under the pairing with the least sum. */
export function angles(truth: number[][], found: number[][], centred: boolean): number[] {
  const [first, ...rest] = truth;
  if (!first) return [];
  const about = (v: number[]) => v.map((x) => (centred ? x - v.reduce((sum, y) => sum + y) / v.length : x));
  const between = (a: number[], b: number[]) =>
    (Math.acos(Math.min(dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b)), 1)) * 180) / Math.PI;
  const total = (degrees: number[]) => degrees.reduce((sum, value) => sum + value);
  const without = (skipped: number) => found.filter((_, j) => j !== skipped);
  return found
    .map((column, j) => [between(about(first), about(column)), ...angles(rest, without(j), centred)])
    .reduce((best, pairing) => (total(pairing) < total(best) ? pairing : best));
}
