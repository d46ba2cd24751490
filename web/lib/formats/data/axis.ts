// What tells an axis from a channel: how its numbers run, and what it is called.
import type { Axis } from '../../signals.ts';
import type { Dimension } from './metadata.ts';
import { usualUnit } from './units.ts';

type Numbers = ArrayLike<number>;

const stepAt = (values: Numbers, t: number): number => (values[t] as number) - (values[t - 1] as number);

const meanStep = (values: Numbers): number =>
  ((values[values.length - 1] as number) - (values[0] as number)) / (values.length - 1);

/** Whether every step has one sign. */
export function isMonotone(values: Numbers): boolean {
  const sign = Math.sign(meanStep(values));
  for (let t = 1; t < values.length; t++) if (!(stepAt(values, t) * sign > 0)) return false;
  return Number.isFinite(meanStep(values));
}

/** Whether every step is the mean step, to within this share of it. */
export function isEven(values: Numbers, tolerance: number): boolean {
  const step = meanStep(values);
  const slack = Math.abs(step) * tolerance;
  for (let t = 1; t < values.length; t++) if (!(Math.abs(stepAt(values, t) - step) <= slack)) return false;
  return Number.isFinite(step) && step !== 0;
}

/** Whether the values are 0, 1, 2, … or 1, 2, 3, … */
export const isCounter = (values: Numbers): boolean =>
  (values[0] === 0 || values[0] === 1) && meanStep(values) === 1 && isEven(values, 0);

/** The shares of the steps that are of the usual size, and of the distance that is gone backwards. */
function unsteadiness(values: Numbers): { usual: number; backwards: number } {
  const step = meanStep(values);
  let [usual, backwards] = [0, 0];
  for (let t = 1; t < values.length; t++) {
    const ratio = stepAt(values, t) / step;
    if (ratio > 0.5 && ratio < 2) usual++;
    if (!(ratio >= 0)) backwards -= ratio;
  }
  return { usual: usual / (values.length - 1), backwards: backwards / (values.length - 1) };
}

/** Whether the values go one way, but for ties and short overlaps such as those between two detectors. */
export const goesOneWay = (values: Numbers): boolean => unsteadiness(values).backwards <= 0.25;

/** Whether the values go one way in steps of much the same size, nearly everywhere. */
export function isNearlyEven(values: Numbers): boolean {
  const { usual, backwards } = unsteadiness(values);
  return usual >= 0.9 && backwards <= 0.1;
}

/** The step of evenly spaced values, without the noise of their subtraction. */
const stepOf = (values: Numbers): number | undefined =>
  isEven(values, 0.02) && meanStep(values) > 0 ? Number(meanStep(values).toPrecision(12)) : undefined;

/** An array that was never given holes leaves the worker twice as fast. */
function listOf(values: Float64Array): number[] {
  const list: number[] = [];
  for (let t = 0; t < values.length; t++) list.push(values[t] as number);
  return list;
}

export function dimensionOf(axis: Axis, values: Float64Array): Dimension {
  const step = stepOf(values);
  return { ...axis, length: values.length, values: listOf(values), ...(step && { step }) };
}

const usualNames: [RegExp, string][] = [
  [/^(time|timestamp|seconds)$/i, 'time'],
  [/^(wave ?lengths?|lambda|λ|nm)$/i, 'wavelength'],
  [/^(wave ?numbers?|1\/cm|cm\^?-1)$/i, 'wavenumber'],
  [/^(x|y|z|raman shift|frequency|energy|m\/z|ppm)$/i, ''],
];

/** The axis that a header such as "Time (s)" or "time_s" stands for. */
export function axisNamed(header: string): Axis {
  const [, words = header, unit] =
    /^(.{1,80}?)\s*[([](.*)[\])]$/s.exec(header) ??
    /^(.{1,80}?)\s?[_/ ]\s?([mµun]?[sm]|min|Hz|eV|cm-1)$/.exec(header) ??
    [];
  const spaced = words.replaceAll('_', ' ');
  const usual = usualNames.find(([pattern]) => pattern.test(spaced));
  const name = usual ? usual[1] || spaced.toLowerCase() : words || 'position';
  return unit ? { name, unit: usualUnit(unit) } : { name };
}

/** Whether a header names something that is hardly ever a measured channel. */
export const namesAnAxis = (header = ''): boolean =>
  /^(time|wavelength|wavenumber|raman shift|m\/z|wave)$/i.test(axisNamed(header).name);

/** The numbers in names such as "400", "400,5 nm" or "X400", if all are alike but for them. */
export function numbersInNames(names: string[]): { values: number[]; prefix: string; suffix: string } | undefined {
  const parts = names.map((name) => /^(\D*?)((?:^-)?\d+(?:[.,]\d+)?(?:e[-+]?\d+)?)(\D*|\s*cm-1)$/i.exec(name));
  const [, prefix = '', , suffix = ''] = parts[0] ?? [];
  if (!parts.every((part) => part?.[1] === prefix && part[3] === suffix)) return undefined;
  return { values: parts.map((part) => Number(part?.[2]?.replace(',', '.'))), prefix, suffix: suffix.trim() };
}
