// Pictures and spectra that are drawn from formulas, so that their truth is known at any place.
import { random } from '../../harness/mixtures.ts';

export type Field = (x: number, y: number) => number;

/** A picture with one soft spot, of its own place, size and height, in a share of the cells of a lattice. */
export function spots(seed: number, share: number, cell = 14): Field {
  const cells = 128;
  const table = Float64Array.from({ length: 5 * cells * cells }, random(seed));
  return (x, y) => {
    const [u, v] = [x / cell + 8, y / cell + 8];
    const at = 5 * ((Math.floor(v) % cells) * cells + (Math.floor(u) % cells));
    if (table[at] > share) return 0;
    const [across, down] = [(u % 1) - 0.3 - 0.4 * table[at + 1], (v % 1) - 0.3 - 0.4 * table[at + 2]];
    const radius = 0.22 + 0.08 * table[at + 3];
    return (0.3 + 0.7 * table[at + 4]) * Math.max(0, 1 - (across ** 2 + down ** 2) / radius ** 2) ** 2;
  };
}

export const drawn = (field: Field, [height, width]: number[]): Float32Array =>
  Float32Array.from({ length: height * width }, (_, t) => field(t % width, Math.floor(t / width)));

/** Nearly normal noise with a standard deviation of 1. */
export function noise(seed: number): () => number {
  const next = random(seed);
  return () => 2 * (next() + next() + next() - 1.5);
}

/** The correlation of two channels, over the samples that both have. */
export function correlation(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let [n, x, y, xx, yy, xy] = [0, 0, 0, 0, 0, 0];
  for (let t = 0; t < a.length; t++) {
    if (Number.isNaN(a[t] + b[t])) continue;
    [n, x, y, xx, yy, xy] = [n + 1, x + a[t], y + b[t], xx + a[t] ** 2, yy + b[t] ** 2, xy + a[t] * b[t]];
  }
  return (n * xy - x * y) / Math.sqrt((n * xx - x * x) * (n * yy - y * y));
}

/** The largest difference between two sets of channels. It is infinite if they are missing in different places. */
export function largestGap(a: ArrayLike<number>[], b: ArrayLike<number>[]): number {
  let gap = a.length === b.length ? 0 : Infinity;
  for (const [c, channel] of a.entries()) {
    for (let t = 0; t < channel.length; t++) {
      if (Number.isNaN(channel[t]) !== Number.isNaN(b[c][t])) return Infinity;
      gap = Math.max(gap, Math.abs(channel[t] - b[c][t]) || 0);
    }
  }
  return gap;
}
