// Turns a table so that its channels are columns, and tells a header of positions from the data.
import { namesAnAxis, numbersInNames } from '../../data/axis.ts';
import { checkChannelCount, maxChannels } from '../../data/stack.ts';
import { isCounter, isEven, isMonotone, isNearlyEven, roughly } from '../../data/trends.ts';
import type { ReadOptions } from '../../read-options.ts';
import { type Sheet, shortestSpectrum } from './sheet.ts';

/** A table whose rows are the samples. Its columns are the channels, and perhaps an axis or coordinates. */
export interface Table extends Pick<Sheet, 'header' | 'labels' | 'notes'> {
  columns: Float64Array[];
  /** One for each row. */
  sampleNames?: string[];
}

/** A run of wavelengths or the like in a header, from column `from` on. Columns beside it, such as a class, describe the rows. */
export interface HeaderPositions {
  from: number;
  values: number[];
  unit: string;
}

/** What to call an axis of which only the unit is known. */
export const nameForUnit = (unit?: string): string => (unit === 'nm' ? 'wavelength' : 'position');

/** At most this many columns on either side of a spectrum describe it. */
const mostDescriptions = 8;

export function positionsIn(header: string[] = []): HeaderPositions | undefined {
  const wordsAtEnd = header.length - 1 - header.findLastIndex((name) => /\d/.test(name));
  const hasDescriptions = header.length > 2 * shortestSpectrum && wordsAtEnd <= mostDescriptions;
  const end = header.length - (hasDescriptions ? wordsAtEnd : 0);
  for (let from = 0; from <= Math.min(mostDescriptions, end - (from ? shortestSpectrum : 2)); from++) {
    const { prefix, values = [], suffix = '' } = numbersInNames(header.slice(from, end)) ?? {};
    if (!isMonotone(values) && !isNearlyEven(values)) continue;
    // X400, X410 are positions. Names such as mix1, mix2 only count the columns, and CD3, CD4, CD8 are no axis at all.
    const countsColumns = (values[0] === 0 || values[0] === 1) && values[1] === values[0] + 1;
    if (prefix && (values.length < shortestSpectrum || countsColumns || !isNearlyEven(values))) return undefined;
    return { from, values, unit: suffix };
  }
  return undefined;
}

/** The names of a header that show whether they are numbered. */
const sampledNames = 64;

/** The channels are whichever are fewer, unless a header gives each column a name of its own. */
export function channelsInOf({ height, width, header, labels }: Sheet): NonNullable<ReadOptions['channelsIn']> {
  if (width <= height) return 'columns';
  if (!header) return 'rows';
  const numbered = numbersInNames(header.slice(Math.min(mostDescriptions, width >> 1), sampledNames));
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

/** More rows than this are a recording with a column of dates, whose text would take longer to read than its numbers. */
const mostNamed = 2 ** 16;

export function upright({ header, labels, notes, height, columns }: Sheet): Table {
  return { header, labels, notes, columns: columns(), sampleNames: height > mostNamed ? undefined : labels?.entries() };
}

/** The sheet's rows as columns. With `keepPositions`, a header of positions becomes the first of them. */
export function transposed(sheet: Sheet, keepPositions: boolean): Table {
  const { header, labels, notes, width } = sheet;
  if (sheet.height > 2 * maxChannels) checkChannelCount(sheet.height);
  const positions = positionsIn(header);
  const hasCorner =
    header &&
    (startsWithIndex(header) || namesAnAxis(header[0]) || (numbersInNames(header.slice(1)) && !numbersInNames(header)));
  const from = positions?.from ?? (hasCorner ? 1 : 0);
  const end = positions ? from + positions.values.length : width;
  const rows = sheet.rows();
  const numbers = !labels && from === 1 ? Float64Array.from(rows, ([number]) => number as number) : undefined;
  const leftOut = width - (end - from) - (numbers ? 1 : 0);
  if (leftOut > 0) notes.push(leftOutNote(leftOut));
  const columns = rows.map((row) => row.subarray(from, end));
  const names = labels?.entries() ?? (numbers && Array.from(numbers, String));
  if (!positions || !keepPositions) return { columns, header: names, sampleNames: header?.slice(from, end), notes };
  // The corner names the header, unless it stands over an axis of its own, such as the times of a chromatogram.
  const corner =
    labels?.name ?? (numbers && isCounter(numbers) && !/^time/i.test(header?.[0] ?? '') ? header?.[0] : '');
  const name = namesAnAxis(corner) ? corner : nameForUnit(positions.unit);
  return {
    columns: [Float64Array.from(positions.values), ...columns],
    header: [positions.unit ? `${name} (${positions.unit})` : `${name}`, ...(names ?? columns.map(() => ''))],
    notes,
  };
}

/** Fewer values than this may be evenly spaced by chance. */
const fewEven = 6;
/** The rows that the first is compared with. */
const comparedRows = 1000;
/** Wavelengths lie further above the values under them than this many times the range of those. */
const farAbove = 5;

/** Whether the first row of a table without a header is one all the same: it is in order, and unlike the rows below. */
function startsWithPositions({ columns }: Table): boolean {
  const first = columns[0] as Float64Array;
  if (Math.max(first.length, columns.length) < shortestSpectrum || columns.length < 2) return false;
  const axisIncludesTop = isMonotone(first) && (columns.length === 2 || isEven(first.subarray(0, 3), 2 * roughly));
  // The cell over an axis may hold anything.
  const measured = isMonotone(first.subarray(1)) && !axisIncludesTop ? columns.slice(1) : columns;
  const [top, next] = [0, 1].map((row) => measured.map((column) => column[row] as number)) as [number[], number[]];
  if (top.length >= fewEven && isEven(top, roughly)) return !isEven(next, 2 * roughly);
  const below = (column: Float64Array): Float64Array => column.subarray(1, comparedRows).filter(Number.isFinite).sort();
  // pandas numbers the columns. But 0, 1 may also be the first sample of a curve, and 0, 1, 2 a row of counts.
  if (isCounter(columns.map(([value]) => value as number))) {
    return !axisIncludesTop && measured.every((column) => !below(column).every(Number.isInteger));
  }
  const isFarAbove = (column: Float64Array): boolean => {
    const [low = 0, high = 0] = [below(column)[0], below(column).at(-1)];
    return high > low && (column[0] as number) > high + farAbove * (high - low);
  };
  return top.length > 2 && isMonotone(top) && measured.every(isFarAbove);
}

export function withNumericHeader(table: Table): Table {
  if (table.header || !startsWithPositions(table)) return table;
  const header = table.columns.map(([top]) => `${top}`);
  table.notes.push(`The first values, ${header.slice(0, 3).join(', ')} …, are taken as the channels' names.`);
  const columns = table.columns.map((column) => column.subarray(1));
  return { ...table, header, columns, sampleNames: table.sampleNames?.slice(1) };
}
