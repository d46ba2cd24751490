/** The values drawn as black and as white. */
export type Levels = readonly [low: number, high: number];

/** Levels are judged from at most this many values. It is prime, so that no column of a picture is favoured. */
const subsampleLength = 20_011;

/** The levels that leave a share `clipped` of the values beyond each end, judged from a spread of them. */
export function levelsOf(values: ArrayLike<number>, clipped = 0.001): Levels {
  const count = Math.min(values.length, subsampleLength);
  const subsample = new Float64Array(count).map(
    (_, i) => values[Math.floor((i * values.length) / count)] ?? Number.NaN,
  );
  const sorted = subsample.filter(Number.isFinite).sort();
  const skipped = Math.floor(sorted.length * clipped);
  const low = sorted[skipped] ?? 0;
  const high = [sorted.at(-1 - skipped), sorted.at(-1)].find((value) => value !== undefined && value > low);
  return [low, high ?? low + 1];
}

export const medianOf = (values: ArrayLike<number>): number => levelsOf(values, 0.4999)[0];
