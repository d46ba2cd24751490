// Finds a table's body, which is its longest block of numbers. Where a line outside it may be data, the user is asked.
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

/** The rows, from all over the table, that tell how wide it is. */
const sampledRows = 4096;
/** A header is looked for in this many rows from the top. */
const deepestHeader = 100;
/** A title or a footer may hold this many rows of numbers, and this share of the body's. More are a second table. */
const [mostStrayRows, mostStrayShare] = [4, 0.1];

const asMissing: Answer = { label: 'Read such cells as missing', options: { textAsMissing: true } };
const asHeader: Answer = { label: 'That line names the columns', options: { header: true } };
const onlyLongest: Answer = { label: 'Read only the longest block of numbers', options: { longestBlock: true } };

/** The length of row that holds the most numbers. */
function usualWidth(grid: Grid): number {
  const numbers = new Map<number, number>();
  for (const row of spreadRows(0, grid.rows, sampledRows).reverse()) {
    const length = lengthOf(grid, row);
    numbers.set(length, (numbers.get(length) ?? 0) + countIn(grid, row, Kind.number));
  }
  const [width = 0, count] = [...numbers].sort((a, b) => b[1] - a[1])[0] ?? [];
  if (count) return width;
  const row = grid.rows >> 1;
  const example = grid.rows
    ? ` (line ${lineOf(grid, row)} has ${quote(cellsOf(grid, row).join(grid.dialect.delimiter))})`
    : '';
  unsupported(`it is in no format that Unblend knows, and as a table it holds no plain numbers${example}`);
}

/** A column holds whatever most of its cells do, over the rows of the usual width that have any number. */
function columnsOf(grid: Grid, width: number): Columns {
  const [numbers, texts] = [new Uint32Array(width), new Uint32Array(width)];
  let plainRows = 0;
  for (let row = 0; row < grid.rows; row++) {
    if (lengthOf(grid, row) !== width) continue;
    if (grid.plain[row]) plainRows++;
    if (grid.plain[row] || countIn(grid, row, Kind.number) === 0) continue;
    for (let c = 0; c < width; c++) {
      const kind = kindAt(grid, row, c);
      if (kind === Kind.number) (numbers[c] as number)++;
      else if (kind === Kind.text) (texts[c] as number)++;
    }
  }
  const all = [...numbers.keys()];
  const isTextual = (c: number): boolean => (texts[c] as number) > (numbers[c] as number) + plainRows;
  const countAt = (c: number): number => (isTextual(c) ? 0 : (numbers[c] ?? 0) + plainRows);
  const most = all.reduce((count, c) => Math.max(count, countAt(c)), 0);
  // A few numbers that stand apart, to the right of the table, are a remark.
  const lastFilled = all.findLastIndex((c) => countAt(c) > mostStrayShare * most);
  const end = all.find((c) => c > lastFilled && countAt(c) === 0) ?? width;
  return {
    width,
    numeric: all.filter((c) => c < end && countAt(c) > 0),
    textual: all.filter(isTextual),
  };
}

/** Whether a row names every column of numbers, and holds no number itself. */
const isTextHeader = (grid: Grid, row: number, { numeric }: Columns): boolean =>
  row >= 0 && countIn(grid, row, Kind.number) === 0 && numeric.every((c) => kindAt(grid, row, c) !== Kind.empty);

/** Gives a test of whether a row can belong to the body. With `allowText`, words may stand in for some of its numbers. */
function rowTest(grid: Grid, columns: Columns, allowText: boolean): (row: number) => boolean {
  const { width, numeric, textual } = columns;
  // Some programs leave out the empty cells that end a row. Only under a header is it sure that none is lost elsewhere.
  const header = spreadRows(0, Math.min(grid.rows, deepestHeader)).find((row) => isTextHeader(grid, row, columns));
  const shortAfter = header !== undefined && grid.dialect.delimiter !== ' ' ? header : grid.rows;
  // Text past the last column is a remark, unless it may have been pushed there by a comma in a number.
  const mayTrail = (kind: Kind): boolean => kind === Kind.empty || (kind === Kind.text && textual.at(-1) !== width - 1);
  return (row) => {
    const length = lengthOf(grid, row);
    if (grid.plain[row] && length === width) return true;
    if (row <= shortAfter && length <= (numeric.at(-1) as number)) return false;
    for (let c = width; c < length; c++) if (!mayTrail(kindAt(grid, row, c))) return false;
    const has = (kind: Kind): boolean => numeric.some((c) => kindAt(grid, row, c) === kind);
    return (has(Kind.number) || has(Kind.missing)) && (allowText || !has(Kind.text));
  };
}

/** The runs of rows that fit, longest first, and the later of equals first. */
function runsOf(rows: number, fits: (row: number) => boolean): Pick<Body, 'first' | 'end'>[] {
  const runs = [];
  for (let row = 0, first = 0; row <= rows; row++) {
    if (row < rows && fits(row)) continue;
    if (row > first) runs.push({ first, end: row });
    first = row + 1;
  }
  return runs.reverse().sort((a, b) => b.end - b.first - (a.end - a.first));
}

/** Whether a row just outside the body may be a faulty row of data. Titles, names, settings and totals start with a word. */
function mayBeData(grid: Grid, row: number, body: Body): boolean {
  const numbers = row >= 0 && row < grid.rows ? countIn(grid, row, Kind.number) : 0;
  if (numbers === 0) return false;
  const [length, start = ''] = [lengthOf(grid, row), cellsOf(grid, row)[body.numeric[0] as number]];
  // That includes "<0.01", "12 V" and "about 3", but not the unit 1/cm.
  const hasNumberFirst = /^\W*\d(?!\/)/.test(start) || (numbers > 1 && /\s-?[\d.,]+$/.test(start));
  if (row >= body.end) return hasNumberFirst;
  const isUnderHeader = isTextHeader(grid, row - 1, body) && (numbers > 1 || row === 1);
  if (length >= body.width) return hasNumberFirst || isUnderHeader;
  // A short line may give the table's size, or be a header of positions that lacks the cell over the labels.
  return hasNumberFirst && numbers > 2 && !(length === body.width - 1 && isMonotone(valuesOf(grid, row)));
}

function refuseCell(grid: Grid, row: number, column: number, ...answers: Answer[]): never {
  ambiguous(
    `line ${lineOf(grid, row)} has ${quote(cellsOf(grid, row)[column] ?? '')} in column ${column + 1}, which is not a ` +
      `plain number with the decimal mark "${grid.dialect.decimal}". Correct it, or leave the cell empty`,
    ...answers,
  );
}

/** Says why `row`, which lies among the numbers, is not one of their rows. */
function askAboutRow(grid: Grid, row: number, { width, numeric }: Body, ...more: Answer[]): never {
  const line = lineOf(grid, row);
  if (countIn(grid, row, Kind.number) === 0 && numeric.length > 1) {
    const start = quote(cellsOf(grid, row).find(Boolean) ?? '');
    ambiguous(`line ${line}, which starts with ${start}, separates two blocks of numbers`, onlyLongest);
  }
  const column = numeric.find((c) => kindAt(grid, row, c) === Kind.text);
  if (column !== undefined) refuseCell(grid, row, column, asMissing, ...more, onlyLongest);
  const length = lengthOf(grid, row);
  const cause = grid.dialect.delimiter === ',' ? 'a decimal comma or a thousands separator' : 'a missing delimiter';
  ambiguous(
    `line ${line} has ${length} ${length === 1 ? 'cell' : 'cells'} where other lines have ${width}. Look for ${cause} or a line ` +
      'that is cut off, and write NaN for a missing value',
    onlyLongest,
  );
}

/** A number with a unit or in brackets. A whole number with a letter, such as 12a, is a label. */
const numberWithUnit = /^(?!\d+[a-z]?$)[^\p{L}\d#]*\d+([.,]\d{3})*([.,]\d+)?(e[-+]?\d+)?(\D*|\s\D+-?\d)$/iu;
/** Of this many rows, this share must have such a number. */
const [rowsSearchedForUnits, leastShareWithUnits] = [32, 1 / 4];

/** Refuses a column of numbers with units, which would otherwise be left out as text. Whole ones may name the rows. */
function checkTextColumns(grid: Grid, { first, end, textual }: Body): void {
  const rows = spreadRows(first, end, rowsSearchedForUnits);
  const cells = rows.map((row) => cellsOf(grid, row, (textual.at(-1) ?? -1) + 1));
  for (const c of textual) {
    const found = cells
      .map((row) => row[c] ?? '')
      .map((cell) => numberWithUnit.test(cell) && (c > 0 || /\d[.,]\d/.test(cell)));
    if (found.filter(Boolean).length >= leastShareWithUnits * rows.length)
      refuseCell(grid, rows[found.indexOf(true)] as number, c);
  }
}

/** Whether a row is a total, or a setting with its one value. Where the first column holds labels, they look like data. */
function isTotalOrSetting(grid: Grid, row: number, { textual: [label = Infinity], numeric }: Columns): boolean {
  if (label > (numeric[0] as number)) return false;
  const isTotal = /^((grand )?totals?|sum|mean|average):?$/i.test(cellsOf(grid, row, label + 1)[label] ?? '');
  return isTotal || (numeric.length > 3 && countIn(grid, row, Kind.number) === 1);
}

/** Refuses a text, such as a licence, whose words happen to have a few numbers among them. */
function checkNotProse(grid: Grid): void {
  const sum = (countOf: (row: number) => number): number =>
    spreadRows(0, grid.rows, sampledRows).reduce((count, row) => count + countOf(row), 0);
  if (sum((row) => countIn(grid, row, Kind.number)) < mostStrayShare * sum((row) => countIn(grid, row, Kind.text))) {
    unsupported('it is text with hardly any numbers, and no table');
  }
}

export function findBody(grid: Grid, { textAsMissing = false, header, longestBlock }: ReadOptions): Body {
  const columns = columnsOf(grid, usualWidth(grid));
  if (columns.numeric.length === 0) unsupported('as a table, it has no column of numbers');
  const fits = rowTest(grid, columns, false);
  const [longest, ...strays] = runsOf(grid.rows, textAsMissing ? rowTest(grid, columns, true) : fits);
  const body = { first: 0, end: 0, ...longest, ...columns };
  const rows = body.end - body.first;
  if (grid.dialect.delimiter === ' ' || rows <= mostStrayRows) checkNotProse(grid);
  if (!longest) askAboutRow(grid, grid.rows - 1, body);

  const strayRows = strays.reduce((sum, { first, end }) => sum + end - first, 0);
  const many = strayRows > Math.min(mostStrayRows, mostStrayShare * rows);
  const [above, below] = [body.first - 1, body.end];
  const dataAbove = strays.some(
    ({ end }) => end <= above && (many || (end === above && countIn(grid, above, Kind.number) > 0)),
  );
  const dataBelow = strays.some(({ first }) => first > below && (many || first === below + 1));
  if (!longestBlock && dataAbove) askAboutRow(grid, above, body);
  if (!longestBlock && !header && mayBeData(grid, above, body)) askAboutRow(grid, above, body, asHeader);
  if (!longestBlock && (dataBelow || mayBeData(grid, below, body))) askAboutRow(grid, below, body);
  checkTextColumns(grid, body);

  // With words allowed, the run may also have taken in a header or a footer.
  const isMargin = (row: number, rest: Partial<Body>): boolean =>
    isTotalOrSetting(grid, row, columns) || !(fits(row) || mayBeData(grid, row, { ...body, ...rest }));
  while (body.end - body.first > 1 && isMargin(body.first, { first: body.first + 1 })) body.first++;
  while (body.end - body.first > 1 && isMargin(body.end - 1, { end: body.end - 1 })) body.end--;
  return body;
}
