// Turns a table so that its channels are columns, and parts a header of numbers from the data.
import { copier } from '../numbers.ts';
import type { ReadOptions } from '../options.ts';
import { checkChannelCount } from '../stack.ts';
import type { Sheet } from './table-sheet.ts';
import { isCounter, isEven, isMonotone, isNearlyEven, namesAnAxis, numbersInNames } from './table-trends.ts';

export const heightOf = ({ columns }: Sheet): number => columns[0]?.length ?? 0;

const rowOf = ({ columns }: Sheet, row: number): number[] => columns.map((column) => column[row] as number);

/** The positions that end a header, after at most a few names of other columns. */
export function positionsIn(header: string[] = []): { from: number; values: number[]; unit: string } | undefined {
  for (let from = 0; from <= Math.min(8, header.length - (from ? 8 : 2)); from++) {
    const found = numbersInNames(header.slice(from));
    if (!found || !(isMonotone(found.values) || isNearlyEven(found.values))) continue;
    // Names such as mix1, mix2 only count the columns.
    if (found.prefix && (found.values.length < 8 || isCounter(found.values))) return undefined;
    return { from, values: found.values, unit: found.suffix };
  }
  return undefined;
}

/** The channels are whichever are fewer, unless a header gives each column a name of its own. */
export function channelsOf(sheet: Sheet): NonNullable<ReadOptions['channelsIn']> {
  const { columns, header, labels } = sheet;
  if (columns.length <= heightOf(sheet)) return 'columns';
  if (!header) return 'rows';
  const series = numbersInNames(header.slice(Math.min(8, header.length >> 1)));
  if (series?.prefix === '' && columns.length > 3) return 'rows';
  if (namesAnAxis(labels?.name) || namesAnAxis(header[0])) return 'columns';
  const numbered = series && columns.length > 16 && !/^(channel|source) $/i.test(series.prefix);
  return labels || numbered ? 'rows' : 'columns';
}

/** Moves the columns that come ahead of a header's positions, such as a sample's number, out of the data. */
export function withoutLeading(sheet: Sheet, count: number): Sheet {
  if (count === 0) return sheet;
  const { columns, header = [], labels, notes } = sheet;
  if (count > 1 || labels)
    notes.push(`The first ${count} of the columns of numbers describe the spectra, and are left out.`);
  const numbered = { name: header[0] ?? '', entries: () => Array.from(columns[0] as Float64Array, String) };
  return { columns: columns.slice(count), header: header.slice(count), labels: labels ?? numbered, notes };
}

/** With `keepPositions`, a header of positions becomes the first column. */
export function transposed(given: Sheet, keepPositions: boolean): Sheet {
  const positions = positionsIn(given.header);
  const corner = given.header && (given.header[0] === '' || numbersInNames(given.header.slice(1)));
  const leading = positions?.from ?? (corner && !numbersInNames(given.header ?? []) ? 1 : 0);
  const sheet = withoutLeading(given, leading);
  const [height, width] = [heightOf(sheet), sheet.columns.length];
  checkChannelCount(height - 1);
  const all = new Float64Array(height * width);
  for (const [c, column] of sheet.columns.entries()) all.set(column, c * height);
  const columns = Array.from({ length: height }, (_, row) => {
    const column = new Float64Array(width);
    copier(column, all, height)(0, row, width);
    return column;
  });
  const header = sheet.labels?.entries();
  if (!positions || !keepPositions) return { columns, header, notes: sheet.notes };
  const name = namesAnAxis(sheet.labels?.name) ? (sheet.labels?.name as string) : 'position';
  const axisName = positions.unit ? `${name} (${positions.unit})` : name;
  return {
    columns: [Float64Array.from(positions.values), ...columns],
    header: [axisName, ...(header ?? columns.map(() => ''))],
    notes: sheet.notes,
  };
}

/** Whether the first row of a table without a header is one all the same: the columns' numbers or wavelengths. */
function startsWithPositions(sheet: Sheet): boolean {
  const { columns } = sheet;
  const first = columns[0] as Float64Array;
  if (heightOf(sheet) < 8 || columns.length < 2) return false;
  const [top, next] = [rowOf(sheet, 0), rowOf(sheet, 1)];
  const hasFractions = (column: Float64Array): boolean => !column.subarray(1, 50).every(Number.isInteger);
  // A short row such as 0, 1 may well be the first sample of a curve.
  const continued = top.length === 2 ? isMonotone(first) : isEven(first.subarray(0, 4), 0.5);
  const apart = top.length >= 5 ? !isEven(next, 0.02) : !continued && columns.slice(1).every(hasFractions);
  if (isCounter(top) && apart) return true;
  // The cell over an axis may hold anything.
  const from = isMonotone(first.subarray(1)) && !continued ? 1 : 0;
  const positions = top.slice(from);
  if (positions.length < 3 || !isMonotone(positions)) return false;
  if (positions.length >= 6 && isEven(positions, 0.25) && !isEven(next.slice(from), 0.5)) return true;
  return columns.slice(from).every((column) => {
    const rest = column.subarray(1, 1000).filter(Number.isFinite).sort();
    const [low = 0, high = 0] = [rest[0], rest.at(-1)];
    return (column[0] as number) > high + 5 * (high - low) && high > low;
  });
}

export function withNumericHeader(sheet: Sheet): Sheet {
  if (sheet.header || !startsWithPositions(sheet)) return sheet;
  const header = rowOf(sheet, 0).map(String);
  sheet.notes.push(`The first values, ${header.slice(0, 3).join(', ')} …, are taken as the channels' names.`);
  return { ...sheet, header, columns: sheet.columns.map((column) => column.subarray(1)) };
}
