// Axes from what files give: a list of positions, and a title such as "Time (s)".

import type { Axis } from '../../signals.ts';
import type { Dimension } from './metadata.ts';
import { isEven, meanStep } from './trends.ts';
import { tidy, usualUnit } from './units.ts';

/** The step of evenly spaced values, without the noise of their subtraction. */
const stepOf = (values: Float64Array): number | undefined =>
  isEven(values) && meanStep(values) > 0 ? tidy(meanStep(values)) : undefined;

/** Built by `push`, since a list that is made at full length is twice as slow to send from a worker. */
function listOf(values: Float64Array): number[] {
  const list: number[] = [];
  for (let t = 0; t < values.length; t++) list.push(values[t] as number);
  return list;
}

export function dimensionOf(axis: Axis, values: Float64Array): Dimension {
  const step = stepOf(values);
  return { ...axis, length: values.length, values: listOf(values), ...(step && { step }) };
}

/** Samples that lie on no axis, with their names if they have any. */
export const unplacedSamples = (length: number, labels?: string[]): Dimension => ({
  name: 'sample',
  length,
  ...(labels?.some(Boolean) && { labels }),
});

/** An axis as `metadata.fileAxes` lists it. */
export const withoutEntries = ({ values: _, labels: __, ...axis }: Dimension): Dimension => axis;

const usualNames: [RegExp, string][] = [
  [/^(time|timestamp|seconds)$/i, 'time'],
  [/^(wave ?lengths?|lambda|λ|nm)$/i, 'wavelength'],
  [/^(wave ?numbers?|1\/cm|cm\^?-1)$/i, 'wavenumber'],
  [/^raman ?shift$/i, 'raman shift'],
  [/^(x|y|z|frequency|energy|m\/z|ppm)$/i, ''],
];

/** The axis that a header such as "Time (s)" or "time_s" stands for. */
export function axisNamed(title: string): Axis {
  const header = title.replace('（', '(').replace('）', ')');
  const [, words = header, unit] =
    /^(.{1,80}?)\s*[([]([^)\]]*)[\])]/s.exec(header) ??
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

/** The numbers in names such as "400", "400,5 nm", "400 1/cm" or "X400", if all are alike but for them. */
export function numbersInNames(names: string[]): { values: number[]; prefix: string; suffix: string } | undefined {
  const parts = names.map((name) => /^(\D*?)((?:^-)?\d+(?:[.,]\d+)?(?:e[-+]?\d+)?)(\D*|\s*cm-1|\s1\/cm)$/i.exec(name));
  const [, prefix = '', , suffix = ''] = parts[0] ?? [];
  if (!parts.every((part) => part?.[1] === prefix && part[3] === suffix)) return undefined;
  return {
    values: parts.map((part) => Number(part?.[2]?.replace(',', '.'))),
    prefix,
    suffix: suffix.replace(/^_/, '').trim(),
  };
}
