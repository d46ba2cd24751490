type Numbers = ArrayLike<number>;

/** Interpolates linearly between samples at `from`, which rises or falls. Outside them it gives NaN. */
export function interpolate(from: Numbers, channel: Numbers, at: number): number {
  let [low, high] =
    (from[0] as number) < (from[from.length - 1] as number) ? [0, from.length - 1] : [from.length - 1, 0];
  if (at < (from[low] as number) || at > (from[high] as number)) return Number.NaN;
  while (Math.abs(high - low) > 1) {
    const middle = (low + high) >> 1;
    if ((from[middle] as number) <= at) low = middle;
    else high = middle;
  }
  const share = (at - (from[low] as number)) / ((from[high] as number) - (from[low] as number)) || 0;
  const [below, above] = [channel[low] as number, channel[high] as number];
  return share === 0 ? below : share === 1 ? above : below + share * (above - below);
}

export function areSamePositions(a: Numbers, b: Numbers): boolean {
  for (let t = 0; t < a.length; t++) if (a[t] !== b[t]) return false;
  return a.length === b.length;
}
