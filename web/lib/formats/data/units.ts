import type { Axis } from '../../signals.ts';
import { isNearlyEven, meanStep } from './trends.ts';

const metres: Record<string, number> = { nm: 1e-9, µm: 1e-6, mm: 1e-3, cm: 1e-2, m: 1, inch: 0.0254 };
const seconds: Record<string, number> = { µs: 1e-6, ms: 1e-3, s: 1, min: 60, h: 3600 };

const spellings: [RegExp, string][] = [
  [/^([uμ]m|microns?|micromet(er|re)s?)$/i, 'µm'],
  [/^millimet(er|re)s?$/i, 'mm'],
  [/^nanomet(er|re)s?$/i, 'nm'],
  [/^met(er|re)s?$/i, 'm'],
  [/^(secs?|seconds?)$/i, 's'],
  [/^(msecs?|milliseconds?)$/i, 'ms'],
  [/^[uμ]s$/, 'µs'],
];

/** Removes the noise that a subtraction or a change of unit leaves in the last digits of a number. */
export const tidy = (value: number): number => Number(value.toPrecision(12));

/** One spelling for a unit that files spell in several ways. */
export const usualUnit = (unit: string): string => spellings.find(([pattern]) => pattern.test(unit))?.[1] ?? unit;

function stepIn(sizes: Record<string, number>, { step, unit = '' }: Axis): number | undefined {
  const size = (step ?? 0) * (sizes[usualUnit(unit)] ?? 0);
  return size > 0 ? size : undefined;
}

export const metresPerStep = (axis: Axis): number | undefined => stepIn(metres, axis);

export const secondsPerStep = (axis: Axis): number | undefined => stepIn(seconds, axis);

/** A bare column that rises from 0 in steps this small is taken for seconds. Hardly any other axis looks like that. */
const longestUnlabelledStep = 0.1;
/** It may start at 0 or at its first step, which rounding may have lengthened. */
const latestStartInSteps = 1.5;
/** The digits of a rate that are not the noise of rounded times. */
const rateDigits = 9;

/** The samples a second of signals whose last axis is evenly spaced in time, and otherwise nothing. */
export function sampleRateOf({ axes }: { axes?: Axis[] }): number | undefined {
  const axis = axes?.at(-1);
  if (!axis) return undefined;
  const { name, unit, values = [0] } = axis;
  const first = values[0] as number;
  // Times that were rounded for a table are uneven, and their mean step is still right.
  const step = axis.step ?? (isNearlyEven(values) ? meanStep(values) : 0);
  const bare =
    /^(position|t)$/i.test(name) && first >= 0 && first <= latestStartInSteps * step && step <= longestUnlabelledStep;
  const inSeconds = bare || (name === 'time' && step < 1);
  const period = stepIn(seconds, { name, step, unit: unit ?? (inSeconds ? 's' : '') });
  return period && Number((1 / period).toPrecision(rateDigits));
}

/** An axis's spacing as a file gives it, or nothing if that is no usable number. */
export function spacing(step: unknown, unit: string | undefined): Pick<Axis, 'step' | 'unit'> {
  const size = Number(step);
  return size > 0 && Number.isFinite(size) ? { step: size, ...(unit && { unit: usualUnit(unit) }) } : {};
}
