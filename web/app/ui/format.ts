export { stemOf } from '../../lib/formats/file-groups.ts';

const figures = new Intl.NumberFormat('en', { maximumSignificantDigits: 4, useGrouping: false });

/** A measured value, to about four figures. Whole numbers keep all of theirs. */
export function shortNumber(value: number | undefined): string {
  if (value === undefined || !Number.isFinite(value)) return 'missing';
  if (Number.isSafeInteger(value)) return String(value);
  return Math.abs(Math.log10(Math.abs(value)) - 1) > 5 ? value.toExponential(2) : figures.format(value);
}

export const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

export function byteSize(bytes: number): string {
  if (bytes < 1e6) return `${Math.ceil(bytes / 1e3)} kB`;
  return bytes < 1e9 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(2)} GB`;
}

export const listed = (items: string[]): string => new Intl.ListFormat('en-GB').format(items);

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const axisTitle = ({ name, unit }: { name: string; unit?: string }): string =>
  capitalised(unit ? `${name} (${unit})` : name);
