// Reads, compares and replaces the columns of a model's mixing matrix. Each column belongs to one source.
import type { Model } from '../../lib/index.ts';

/** Up to so many channels are shown each by itself. More are shown as a spectrum. */
export const fewChannels = 8;

export const columnsOf = ({ mixing }: Model): number[][] =>
  (mixing[0] ?? []).map((_, j) => mixing.map((row) => row[j] ?? 0));

export const withColumns = (model: Model, columns: number[][]): Model => ({
  ...model,
  mixing: model.mixing.map((_, c) => columns.map((column) => column[c] ?? 0)),
});

export const sourceNames = (model: Model): string[] =>
  (model.mixing[0] ?? []).map((_, j) => model.sources?.[j] ?? `Source ${j + 1}`);

/** Whether a source has only the number that the library gave it. */
export const isNumbered = (name: string): boolean => /^Source \d+$/.test(name);

export const isUsed = ({ weights }: Model, channel: number): boolean => weights?.[channel] !== 0;

export const unusedChannels = (model: Model): number[] => [...model.mixing.keys()].filter((c) => !isUsed(model, c));

export const hasResidual = (model: Model): boolean =>
  model.mixing.filter((_, c) => isUsed(model, c)).length > sourceNames(model).length;

/** Whether the sources are fractions which a sample's brightness multiplies. Those of version 1 hold the brightness too. */
export const hasBrightness = ({ amounts, version }: Model): boolean => amounts === 'sum-to-one' && version > 1;

/** The model for samples that have been taken from their places, where corrections such as mirroring cannot be made. */
export const forLooseSamples = (model: Model): Model => ({ ...model, corrections: undefined, carried: undefined });

/** The model for samples that are mixing columns, which have no offset and have been through the curves already. */
export const forColumns = (model: Model): Model => ({
  ...forLooseSamples(model),
  curves: { kind: 'linear' },
  offset: model.offset.map(() => 0),
});

export function strongestChannel(column: number[]): number {
  const sizes = column.map(Math.abs);
  return sizes.indexOf(Math.max(...sizes));
}

export function unitLength(column: number[]): number[] {
  const length = Math.hypot(...column);
  return column.map((entry) => entry / length);
}

export const peakOf = (column: number[]): number => Math.abs(column[strongestChannel(column)] ?? 0) || 1;

/** The column scaled so that its largest entry is ±`peak`. A fit gives 1. */
export function withPeak(column: number[], peak: number): number[] {
  const largest = peakOf(column);
  return column.map((entry) => (entry / largest) * peak);
}

/** Each source's own channel, if there are few channels and no two sources are strongest in the same one. */
export function ownChannels(model: Model): number[] | undefined {
  const strongest = columnsOf(model).map(strongestChannel);
  return model.mixing.length <= fewChannels && new Set(strongest).size === strongest.length ? strongest : undefined;
}

export const dot = (a: number[], b: number[]): number => a.reduce((sum, entry, c) => sum + entry * (b[c] ?? 0), 0);

/** The cosine of the angle between two columns, whatever their signs: 1 for the same source. It is 0 for an empty one. */
export const likeness = (a: number[], b: number[]): number => Math.abs(dot(unitLength(a), unitLength(b))) || 0;

export const isWithinDegrees = (a: number[], b: number[], degrees: number): boolean =>
  likeness(a, b) >= Math.cos((degrees * Math.PI) / 180);

/** Pairs two lists, taking the highest scores first. It gives each of `firsts` the place of its partner, if it has one. */
export function closestPairs<A, B>(firsts: A[], seconds: B[], score: (a: A, b: B) => number): (number | undefined)[] {
  const candidates = firsts.flatMap((a, i) => seconds.map((b, k) => ({ i, k, score: score(a, b) })));
  const partners: (number | undefined)[] = firsts.map(() => undefined);
  for (const { i, k } of candidates.sort((a, b) => b.score - a.score)) {
    if (partners[i] === undefined && !partners.includes(k)) partners[i] = k;
  }
  return partners;
}

/** The place in the model of each known source. */
export const placesOfKnown = (known: { column: number[] }[], model: Model): (number | undefined)[] =>
  closestPairs(known, columnsOf(model), ({ column }, fitted) => likeness(column, fitted));
