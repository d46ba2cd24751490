// What the page reads from a model's mixing matrix, and how it edits one.
import type { Model } from '../../lib/index.ts';
import type { KindName } from './kinds.ts';

/** Up to so many channels are shown each by itself. More are shown as a spectrum. */
export const fewChannels = 8;

export const columnsOf = ({ mixing }: Model): number[][] =>
  (mixing[0] ?? []).map((_, j) => mixing.map((row) => row[j] ?? 0));

export const sourceNames = (model: Model): string[] =>
  columnsOf(model).map((_, j) => model.sources?.[j] ?? `Source ${j + 1}`);

export function strongestChannel(column: number[]): number {
  const sizes = column.map(Math.abs);
  return sizes.indexOf(Math.max(...sizes));
}

export function unitLength(column: number[]): number[] {
  const length = Math.hypot(...column);
  return column.map((entry) => entry / length);
}

export function withColumn(model: Model, j: number, column: number[]): Model {
  return { ...model, mixing: model.mixing.map((row, c) => row.with(j, column[c] ?? 0)) };
}

/** A column as a fit gives it: with its largest entry ±1. */
export function normalised(column: number[]): number[] {
  const largest = Math.abs(column[strongestChannel(column)] ?? 1);
  return column.map((entry) => entry / (largest || 1));
}

/** Each source's own channel, if there are few channels and no two sources are strongest in the same one. */
export function ownChannels(model: Model): number[] | undefined {
  const strongest = columnsOf(model).map(strongestChannel);
  return model.mixing.length <= fewChannels && new Set(strongest).size === strongest.length ? strongest : undefined;
}

/** Absorbances in red, green and blue, as colour deconvolution commonly takes them, after Ruifrok and Johnston (2001). */
const commonStains = {
  Haematoxylin: [0.65, 0.704, 0.286],
  Eosin: [0.072, 0.99, 0.105],
  DAB: [0.268, 0.57, 0.776],
};

/** Scanners and protocols move a stain this far from its textbook vector. */
const leastCosine = Math.cos((35 * Math.PI) / 180);

/** Gives each common stain's name to at most one column, the closest pairs first. */
function stainNames(model: Model): (string | undefined)[] {
  const pairs = columnsOf(model).flatMap((column, j) =>
    Object.entries(commonStains).map(([name, vector]) => {
      const cosine = unitLength(column).reduce((sum, entry, c) => sum + entry * (vector[c] ?? 0), 0);
      // A warm eosin lies nearer to DAB's vector than to its own, but only brown absorbs blue the most.
      const brown = (absorbances: number[]): boolean => strongestChannel(absorbances) === 2;
      return { j, name, cosine: brown(column) === brown(vector) ? cosine : 0 };
    }),
  );
  const names: (string | undefined)[] = [];
  for (const { j, name, cosine } of pairs.sort((a, b) => b.cosine - a.cosine)) {
    if (cosine > leastCosine && !names[j] && !names.includes(name)) names[j] = name;
  }
  return names;
}

/** Names the sources that the fit has only numbered: stains by their colour, and dyes after their own channel. */
export function withNames(model: Model, kind: KindName): Model {
  const guesses =
    kind === 'stain' && model.mixing.length === 3
      ? stainNames(model)
      : kind === 'fluorescence'
        ? ownChannels(model)?.map((c) => model.channels?.[c])
        : undefined;
  return {
    ...model,
    sources: sourceNames(model).map((name, j) => (/^Source \d+$/.test(name) && guesses?.[j]) || name),
  };
}
