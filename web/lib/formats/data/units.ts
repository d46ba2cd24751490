import type { Axis } from '../../signals.ts';

const metres: Record<string, number> = { nm: 1e-9, µm: 1e-6, mm: 1e-3, cm: 1e-2, m: 1, inch: 0.0254 };
const seconds: Record<string, number> = { µs: 1e-6, ms: 1e-3, s: 1, min: 60, h: 3600 };

const spellings: [RegExp, string][] = [
  [/^([uμ\ufffd]m|microns?|micromet(er|re)s?)$/i, 'µm'],
  [/^nanomet(er|re)s?$/i, 'nm'],
  [/^met(er|re)s?$/i, 'm'],
  [/^(sec|seconds?)$/i, 's'],
];

/** One spelling for a unit that files spell in several ways. */
export const usualUnit = (unit: string): string => spellings.find(([pattern]) => pattern.test(unit))?.[1] ?? unit;

function stepIn(sizes: Record<string, number>, { step, unit = '' }: Axis): number | undefined {
  const size = (step ?? 0) * (sizes[usualUnit(unit)] ?? 0);
  return size > 0 ? size : undefined;
}

export const metresPerStep = (axis: Axis): number | undefined => stepIn(metres, axis);

export const secondsPerStep = (axis: Axis): number | undefined => stepIn(seconds, axis);

/** An axis's spacing as a file gives it, or nothing if that is no usable number. */
export function spacing(step: unknown, unit: string | undefined): Pick<Axis, 'step' | 'unit'> {
  const size = Number(step);
  return size > 0 && Number.isFinite(size) ? { step: size, ...(unit && { unit: usualUnit(unit) }) } : {};
}
