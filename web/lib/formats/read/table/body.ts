// Finds the block of numbers among a table's rows, and refuses rows that break it.
import { ambiguous, unsupported } from '../../bytes/refusals.ts';
import { isMonotone } from '../../data/trends.ts';
import type { Answer, ReadOptions } from '../../read-options.ts';
import { Kind, quote } from './cells.ts';
import { cellsOf, countIn, type Grid, kindAt, lengthOf, lineOf, spreadRows, valuesOf } from './grid.ts';

interface Columns {
  /** The cells in a usual row. */
  width: number;
  /** The places of the columns that hold numbers, and of those that hold text. */
  numeric: number[];
  textual: number[];
}

/** Rows `first` up to `end` of a grid. */
export interface Body extends Columns {
  first: number;
  end: number;
}

/** A title or a footer may hold a few lines of numbers. More than this are a second table. */
const mostStrayRows = 4;

const asMissing: Answer = { label: 'Read such cells as missing', options: { textAsMissing: true } };
const asHeader: Answer = { label: 'That line names the columns', options: { header: true } };

/** The length of row that holds the most numbers. */
function usualWidth(grid: Grid): number {
  const numbers = new Map<number, number>();
  for (const row of spreadRows(0, grid.rows, 4096).reverse()) {
    const length = lengthOf(grid, row);
    numbers.set(length, (numbers.get(length) ?? 0) + countIn(grid, row, Kind.number));
  }
  const [width = 0, count] = [...numbers].sort((a, b) => b[1] - a[1])[0] ?? [];
  if (count) return width;
  const row = grid.rows >> 1;
  const example =
    grid.rows && ` (line ${lineOf(grid, row)} has ${quote(cellsOf(grid, row, 8).join(grid.dialect.delimiter))})`;
  unsupported(`it is in no format that Unblend knows, and as a table it holds no plain numbers${example || ''}`);
}

/** A column holds whatever most of its cells do, over the rows of the usual width that have any number. */
function columnsOf(grid: Grid, width: number): Columns {
  const { starts, kinds } = grid;
  const [numbers, texts] = [new Uint32Array(width), new Uint32Array(width)];
  let plainRows = 0;
  for (let row = 0; row < grid.rows; row++) {
    if (lengthOf(grid, row) !== width) continue;
    if (grid.plain[row]) plainRows++;
    if (grid.plain[row] || countIn(grid, row, Kind.number) === 0) continue;
    for (let c = 0, cell = starts[row] as number; c < width; c++, cell++) {
      if (kinds[cell] === Kind.number) (numbers[c] as number)++;
      else if (kinds[cell] === Kind.text) (texts[c] as number)++;
    }
  }
  const columns: Columns = { width, numeric: [], textual: [] };
  for (let c = 0; c < width; c++) {
    const count = (numbers[c] as number) + plainRows;
    if ((texts[c] as number) > count) columns.textual.push(c);
    else if (count > 0) columns.numeric.push(c);
  }
  return columns;
}

/** Whether a row names every column of numbers, and holds no number itself. */
const isTextHeader = (grid: Grid, row: number, { numeric }: Columns): boolean =>
  row >= 0 && countIn(grid, row, Kind.number) === 0 && numeric.every((c) => kindAt(grid, row, c) !== Kind.empty);

/** A test of whether a row can be one of the body's. With `allowText`, words may stand in for some of its numbers. */
function rowTest(grid: Grid, columns: Columns, allowText: boolean): (row: number) => boolean {
  const { starts, kinds } = grid;
  const { width, numeric, textual } = columns;
  const isNumeric = new Uint8Array(width);
  for (const c of numeric) isNumeric[c] = 1;
  // Some programs leave out the empty cells that end a row. Only under a header is it sure that none is lost elsewhere.
  const header = spreadRows(0, Math.min(grid.rows, 100), 100).find(
    (row) => lengthOf(grid, row) >= width && isTextHeader(grid, row, columns),
  );
  const shortAfter = header !== undefined && grid.dialect.delimiter !== ' ' ? header : grid.rows;
  // Text past the last column is a remark, unless it may have been pushed there by a comma in a number.
  const mayTrail = (kind: number): boolean =>
    kind === Kind.empty || (kind === Kind.text && textual.at(-1) !== width - 1);
  return (row) => {
    const length = lengthOf(grid, row);
    if (grid.plain[row] && length === width) return true;
    let filled = false;
    for (let c = 0, cell = starts[row] as number; c < length; c++, cell++) {
      const kind = kinds[cell] as number;
      if (c >= width ? !mayTrail(kind) : isNumeric[c] && kind === Kind.text && !allowText) return false;
      if (isNumeric[c] && (kind === Kind.number || kind === Kind.missing)) filled = true;
    }
    return filled && (row > shortAfter || length > (numeric.at(-1) as number));
  };
}

/** The longest run of rows that fit, and some rows of the other runs. */
function longestRun(rows: number, fits: (row: number) => boolean): { first: number; end: number; strays: number[] } {
  let [first, end, start] = [0, 0, 0];
  const runs: [number, number][] = [];
  for (let row = 0; row <= rows; row++) {
    if (row < rows && fits(row)) continue;
    if (row > start) runs.push([start, row]);
    if (row > start && row - start >= end - first) [first, end] = [start, row];
    start = row + 1;
  }
  const strays = runs.flatMap(([from, to]) => (from === first ? [] : spreadRows(from, to, 2 * mostStrayRows)));
  return { first, end, strays };
}

function refuseCell(grid: Grid, row: number, column: number, ...answers: Answer[]): never {
  ambiguous(
    `line ${lineOf(grid, row)} has ${quote(cellsOf(grid, row)[column] ?? '')} in column ${column + 1}, which is not a ` +
      `plain number with the decimal mark "${grid.dialect.decimal}". Correct it, or leave the cell empty`,
    ...answers,
  );
}

/** Says why `row`, which lies among the numbers, is not one of their rows. */
function refuseRow(grid: Grid, row: number, { first, width, numeric }: Body): never {
  const line = lineOf(grid, row);
  if (countIn(grid, row, Kind.number) === 0 && numeric.length > 1) {
    ambiguous(
      `line ${line}, which starts with ${quote(cellsOf(grid, row).find(Boolean) ?? '')}, separates two blocks of ` +
        'numbers. Keep one table a file, or start the line with #',
    );
  }
  const column = numeric.find((c) => kindAt(grid, row, c) === Kind.text);
  if (column !== undefined) refuseCell(grid, row, column, asMissing, ...(row < Math.min(first, 3) ? [asHeader] : []));
  const cause = grid.dialect.delimiter === ',' ? 'a decimal comma or a thousands separator' : 'a missing delimiter';
  ambiguous(
    `line ${line} has ${lengthOf(grid, row)} cells where other lines have ${width}. Look for ${cause} or a line ` +
      'that is cut off, and write NaN for a missing value',
  );
}

/** Whether a row just outside the body is a faulty row of data, rather than a title, a header or a footer. */
function isFaultyData(grid: Grid, row: number, body: Body): boolean {
  const numbers = row >= 0 && row < grid.rows ? countIn(grid, row, Kind.number) : 0;
  if (numbers === 0) return false;
  const length = lengthOf(grid, row);
  const words = body.numeric.filter((c) => kindAt(grid, row, c) === Kind.text);
  const underHeader = row < body.first && isTextHeader(grid, row - 1, body);
  const mayBeHeader = row < body.first && !underHeader;
  if (words.length === 0) {
    if (!mayBeHeader) return row >= body.end || length > 1;
    // A line above the body may give its size, and a header of positions may lack the cell over the labels.
    return numbers > 2 && !(length === body.width - 1 && isMonotone(valuesOf(grid, row)));
  }
  if (length < body.width || words.length >= body.numeric.length / 2 + 1) return false;
  if (underHeader && (numbers > 1 || row === 1)) return true;
  // Names, settings and totals start with a word, and data with a number. A header may be positions and then names.
  const startsWithNumber = words[0] !== body.numeric[0];
  const positions = valuesOf(grid, row).filter(Number.isFinite);
  if (startsWithNumber && numbers > 1 && !(mayBeHeader && numbers > 2 && isMonotone(positions))) return true;
  if (startsWithNumber && !mayBeHeader) return true;
  const cells = cellsOf(grid, row);
  // A header may start with a name such as "1/cm", and a setting's name may end with a digit.
  const inHeader = numbers > 1 ? /^\W*\d+[.,]\d|\s[-.,\d]+$/ : /^\W*\d+[.,]\d/;
  const number = mayBeHeader ? inHeader : /(^|[\s(<>~])-?\d/;
  return words.some((c) => number.test(cells[c] ?? ''));
}

/** Refuses a column of numbers with units or brackets, which would otherwise be left out as text. */
function checkTextColumns(grid: Grid, { first, end, textual }: Body): void {
  const rows = spreadRows(first, end, 32);
  const cells = rows.map((row) => cellsOf(grid, row, (textual.at(-1) ?? -1) + 1));
  for (const c of textual) {
    // A whole number with a letter, such as 12a, is a label. So is any whole number in the first column.
    const isDressedNumber = (cell = ''): boolean =>
      /^[^\p{L}\d#]*\d+([.,]\d{3})*([.,]\d+)?(e[-+]?\d+)?(\D*|\s\D+-?\d)$/iu.test(cell) &&
      (/\d[.,]\d/.test(cell) || (c > 0 && !/^\d+[a-z]?$/i.test(cell)));
    if (cells.filter((row) => isDressedNumber(row[c])).length < rows.length / 4) continue;
    refuseCell(grid, rows.find((row) => kindAt(grid, row, c) === Kind.text) ?? first, c);
  }
}

/** Takes off settings and totals, which look like data where the first column holds labels. */
function trimLabelled(grid: Grid, body: Body): void {
  const [label] = body.textual;
  if (label === undefined || label > (body.numeric[0] as number)) return;
  const isSetting = (row: number): boolean => body.numeric.length > 3 && countIn(grid, row, Kind.number) === 1;
  const isSummary = (row: number): boolean =>
    /^((grand )?totals?|sum|mean|average):?$/i.test(cellsOf(grid, row, label + 1)[label] ?? '');
  while (body.end - body.first > 1 && isSetting(body.first)) body.first++;
  while (body.end - body.first > 1 && (isSetting(body.end - 1) || isSummary(body.end - 1))) body.end--;
}

export function findBody(grid: Grid, { textAsMissing = false, header }: ReadOptions): Body {
  const columns = columnsOf(grid, usualWidth(grid));
  if (columns.numeric.length === 0) unsupported('as a table, it has no column of numbers');
  const fits = rowTest(grid, columns, false);
  const { strays, ...run } = longestRun(grid.rows, textAsMissing ? rowTest(grid, columns, true) : fits);
  const body = { ...run, ...columns };
  if (run.first === run.end) refuseRow(grid, grid.rows - 1, body);

  // With words allowed, the run may have taken in a header or a footer.
  const isData = (row: number, rest: Partial<Body>): boolean =>
    fits(row) || isFaultyData(grid, row, { ...body, ...rest });
  while (body.end - body.first > 1 && !isData(body.first, { first: body.first + 1 })) body.first++;
  while (body.end - body.first > 1 && !isData(body.end - 1, { end: body.end - 1 })) body.end--;

  const { first, end } = body;
  const many = strays.length > mostStrayRows || strays.length * 10 > end - first;
  const dataAbove =
    (many && strays.some((row) => row < first)) ||
    (strays.includes(first - 2) && countIn(grid, first - 1, Kind.number) > 0) ||
    isFaultyData(grid, first - 1, body);
  if (dataAbove && !header) refuseRow(grid, first - 1, body);
  const dataBelow = strays.some((row) => row > end && (many || row === end + 1)) || isFaultyData(grid, end, body);
  if (dataBelow) refuseRow(grid, end, body);
  checkTextColumns(grid, body);
  trimLabelled(grid, body);
  return body;
}
