// Turns a table so that its channels are columns, and tells a header of positions from the data.
import { namesAnAxis, numbersInNames } from '../../data/axis.ts';
import { checkChannelCount, maxChannels } from '../../data/stack.ts';
import { isCounter, isEven, isMonotone, isNearlyEven } from '../../data/trends.ts';
import type { ReadOptions } from '../../read-options.ts';
import type { Sheet } from './sheet.ts';

/** A table whose rows are the samples. Its columns are the channels, and perhaps an axis or coordinates. */
export interface Table extends Pick<Sheet, 'header' | 'labels' | 'notes'> {
  columns: Float64Array[];
}

/** Positions in a header. The columns before `from`, and after them, describe the rows. */
export interface HeaderPositions {
  from: number;
  values: number[];
  unit: string;
}

/** A spectrum has at least this many positions, and at most this many columns on either side describe it. */
export const shortestSpectrum = 8;

export function positionsIn(header: string[] = []): HeaderPositions | undefined {
  const wordsAtEnd = header.length - 1 - header.findLastIndex((name) => /\d/.test(name));
  const end =
    header.length > 2 * shortestSpectrum && wordsAtEnd <= shortestSpectrum ? header.length - wordsAtEnd : header.length;
  for (let from = 0; from <= Math.min(shortestSpectrum, end - (from ? shortestSpectrum : 2)); from++) {
    const found = numbersInNames(header.slice(from, end));
    if (!found || !(isMonotone(found.values) || isNearlyEven(found.values))) continue;
    // X400, X410 are positions. Names such as mix1, mix2 only count the columns, and CD3, CD4, CD8 are no axis at all.
    const { prefix, values } = found;
    if (prefix && (values.length < shortestSpectrum || isCounter(values) || !isNearlyEven(values))) return undefined;
    return { from, values: found.values, unit: found.suffix };
  }
  return undefined;
}

/** The channels are whichever are fewer, unless a header gives each column a name of its own. */
export function channelsOf({ height, width, header, labels }: Sheet): NonNullable<ReadOptions['channelsIn']> {
  if (width <= height) return 'columns';
  if (!header) return 'rows';
  const numbered = numbersInNames(header.slice(Math.min(shortestSpectrum, width >> 1), 64));
  if ((numbered?.prefix === '' && width > 3) || positionsIn(header)?.from) return 'rows';
  if (namesAnAxis(labels?.name) || namesAnAxis(header[0])) return 'columns';
  // Many names such as V1, V2 are a spectrum's points. Unblend's own names for channels are not.
  const isSpectrum = numbered && width > 2 * shortestSpectrum && !/^(channel|source) $/i.test(numbered.prefix);
  return labels || isSpectrum ? 'rows' : 'columns';
}

/** Whether the first column only identifies the rows. pandas gives its index no name. */
export const startsWithIndex = (header: string[] = []): boolean =>
  header.slice(1).some(Boolean) && /^((sample[ _]?)?id|index|Unnamed: 0|)$/i.test(header[0] ?? '');

export const leftOutNote = (count: number): string =>
  count > 1
    ? `${count} columns of numbers describe the rows, and are left out.`
    : 'A column of numbers describes the rows, and is left out.';

export function upright(sheet: Sheet): Table {
  // A few columns may turn out to be no channels, so only a hopeless count is refused here.
  if (sheet.width > 2 * maxChannels) checkChannelCount(sheet.width);
  return { ...sheet, columns: sheet.columns() };
}

/** The sheet's rows as columns. With `keepPositions`, a header of positions becomes the first of them. */
export function transposed(sheet: Sheet, keepPositions: boolean): Table {
  const { header, labels, notes, width } = sheet;
  if (sheet.height > 2 * maxChannels) checkChannelCount(sheet.height);
  const positions = positionsIn(header);
  const hasCorner = header && (startsWithIndex(header) || (numbersInNames(header.slice(1)) && !numbersInNames(header)));
  const from = positions?.from ?? (hasCorner ? 1 : 0);
  const end = positions ? from + positions.values.length : width;
  const rows = sheet.rows();
  const numbers = !labels && from === 1 ? Float64Array.from(rows, ([number]) => number as number) : undefined;
  const leftOut = width - (end - from) - (numbers ? 1 : 0);
  if (leftOut > 0) notes.push(leftOutNote(leftOut));
  const columns = rows.map((row) => row.subarray(from, end));
  const names = labels?.entries() ?? (numbers && Array.from(numbers, String));
  if (!positions || !keepPositions) return { columns, header: names, notes };
  // The corner names the header, unless it stands over an axis of its own, such as the times of a chromatogram.
  const corner =
    labels?.name ?? (numbers && isCounter(numbers) && !/^time/i.test(header?.[0] ?? '') ? header?.[0] : '');
  const name = namesAnAxis(corner) ? corner : 'position';
  return {
    columns: [Float64Array.from(positions.values), ...columns],
    header: [positions.unit ? `${name} (${positions.unit})` : `${name}`, ...(names ?? columns.map(() => ''))],
    notes,
  };
}

/** Whether the first row of a table without a header is one all the same: the columns' numbers or wavelengths. */
function startsWithPositions({ columns }: Table): boolean {
  const first = columns[0] as Float64Array;
  if (first.length < shortestSpectrum || columns.length < 2) return false;
  const rowAt = (row: number): number[] => columns.map((column) => column[row] as number);
  const [top, next] = [rowAt(0), rowAt(1)];
  // A short row such as 0, 1 may well be the first sample of a curve.
  const axisIncludesTop = top.length === 2 ? isMonotone(first) : isEven(first.subarray(0, 4), 0.5);
  const hasFractions = (column: Float64Array): boolean => !column.subarray(1, 50).every(Number.isInteger);
  const unlikeData = top.length >= 5 ? !isEven(next, 0.02) : !axisIncludesTop && columns.slice(1).every(hasFractions);
  if (isCounter(top) && unlikeData) return true;
  // The cell over an axis may hold anything.
  const from = isMonotone(first.subarray(1)) && !axisIncludesTop ? 1 : 0;
  const positions = top.slice(from);
  if (positions.length < 3 || !isMonotone(positions)) return false;
  if (positions.length >= 6 && isEven(positions, 0.25) && !isEven(next.slice(from), 0.5)) return true;
  const topIsFarAbove = (column: Float64Array): boolean => {
    const rest = column.subarray(1, 1000).filter(Number.isFinite).sort();
    const [low = 0, high = 0] = [rest[0], rest.at(-1)];
    return high > low && (column[0] as number) > high + 5 * (high - low);
  };
  return columns.slice(from).every(topIsFarAbove);
}

export function withNumericHeader(table: Table): Table {
  if (table.header || !startsWithPositions(table)) return table;
  const header = table.columns.map(([top]) => `${top}`);
  table.notes.push(`The first values, ${header.slice(0, 3).join(', ')} …, are taken as the channels' names.`);
  return { ...table, header, columns: table.columns.map((column) => column.subarray(1)) };
}
