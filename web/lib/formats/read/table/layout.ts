// Turns a table so that its channels are columns, and parts a header of numbers from the data.

import { isCounter, isEven, isMonotone, isNearlyEven, namesAnAxis, numbersInNames } from '../../data/axis.ts';
import { checkChannelCount, maxChannels } from '../../data/stack.ts';
import type { ReadOptions } from '../../options.ts';
import type { Page, Sheet } from './sheet.ts';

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
export function channelsOf({ height, width, header, labels }: Page): NonNullable<ReadOptions['channelsIn']> {
  if (width <= height) return 'columns';
  if (!header) return 'rows';
  const series = numbersInNames(header.slice(Math.min(8, width >> 1), 64));
  if (series?.prefix === '' && width > 3) return 'rows';
  if (namesAnAxis(labels?.name) || namesAnAxis(header[0])) return 'columns';
  const numbered = series && width > 16 && !/^(channel|source) $/i.test(series.prefix);
  return labels || numbered ? 'rows' : 'columns';
}

/** The number of leading columns that describe the rows, such as a sample's number ahead of its spectrum. */
function leadingCount(header: string[] = []): number {
  const positions = positionsIn(header);
  if (positions?.from && !isCounter(positions.values)) return positions.from;
  return Number(header.length > 1 && /^((sample[ _]?)?id|Unnamed: 0)$/i.test(header[0] ?? ''));
}

const leftOut = (count: number): string =>
  `The first ${count > 1 ? `${count} columns of numbers describe the rows, and are` : 'column of numbers describes the rows, and is'} left out.`;

export function withoutLeading(sheet: Sheet): Sheet {
  const count = leadingCount(sheet.header);
  if (count === 0) return sheet;
  sheet.notes.push(leftOut(count));
  return { ...sheet, columns: sheet.columns.slice(count), header: sheet.header?.slice(count) };
}

/** The page's rows as columns. With `keepPositions`, a header of positions becomes the first of them. */
export function transposed(page: Page, keepPositions: boolean): Sheet {
  const { header, labels, notes } = page;
  if (page.height > 2 * maxChannels) checkChannelCount(page.height);
  const positions = positionsIn(header);
  const cornered = header && (header[0] === '' || (numbersInNames(header.slice(1)) && !numbersInNames(header)));
  const leading = positions?.from ?? (leadingCount(header) || Number(Boolean(cornered)));
  if (leading > (labels ? 0 : 1)) notes.push(leftOut(leading));
  const rows = page.rows();
  const columns = rows.map((row) => row.subarray(leading));
  const names = labels?.entries() ?? (leading === 1 ? rows.map(([number]) => `${number}`) : undefined);
  if (!positions || !keepPositions) return { columns, header: names, notes };
  const name = [labels?.name, header?.[0]].find(namesAnAxis) ?? 'position';
  return {
    columns: [Float64Array.from(positions.values), ...columns],
    header: [positions.unit ? `${name} (${positions.unit})` : name, ...(names ?? columns.map(() => ''))],
    notes,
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
