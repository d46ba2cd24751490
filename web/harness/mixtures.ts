/** A seeded generator of numbers in [0, 1). */
export function random(seed: number): () => number {
  let state = seed >>> 0;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (Math.imul(state ^ (state >>> 16), 0x45d9f3b) >>> 0) / 2 ** 32;
  };
}

/** `mixing` (channels × sources) times `sources`. */
export function mix(mixing: number[][], sources: ArrayLike<number>[]): Float64Array[] {
  return mixing.map((row) =>
    Float64Array.from({ length: sources[0]?.length ?? 0 }, (_, t) =>
      row.reduce((sum, weight, j) => sum + weight * (sources[j]?.[t] ?? 0), 0),
    ),
  );
}

/** Uniform sources, each with one pure sample, and their mixtures under a signed matrix. */
export function pureMixture(n: number, count: number, seed = 1) {
  const next = random(seed);
  const sources = Array.from({ length: n }, () => Float64Array.from({ length: count }, next));
  for (let j = 0; j < n; j++) {
    const place = Math.floor(((j + next()) * count) / n);
    for (const [other, source] of sources.entries()) if (other !== j) source[place] = 0;
  }
  const mixing = sources.map((_, c) => sources.map((_, j) => (c === j ? 2 : 0) + next() * 2 - 1));
  return { truth: { channels: sources }, mixed: { channels: mix(mixing, sources) }, mixing };
}
