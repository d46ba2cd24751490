// Finds the block of numbers among a table's rows, and refuses rows that break it.
import { refuse, unsupported } from '../../bytes/bytes.ts';
import { isMonotone } from '../../data/axis.ts';
import { Kind, quote } from './cells.ts';
import type { Grid } from './grid.ts';
import { cellsOf, countIn, kindAt, lengthOf, lineOf, someRows, valuesOf } from './rows.ts';

/** Rows `first` up to `end` of a grid. */
export interface Body {
  first: number;
  end: number;
  /** The cells in a usual row. */
  width: number;
  /** The places of the columns that hold numbers, and of those that hold text. */
  numeric: number[];
  textual: number[];
}

/** The length of row that holds the most numbers. */
function usualWidth(grid: Grid): number {
  const numbers = new Map<number, number>();
  for (const row of someRows(0, grid.rows, 4096).reverse()) {
    const length = lengthOf(grid, row);
    numbers.set(length, (numbers.get(length) ?? 0) + countIn(grid, row, Kind.number));
  }
  const [width = 0, count] = [...numbers].sort((a, b) => b[1] - a[1])[0] ?? [];
  if (count) return width;
  const row = grid.rows >> 1;
  const example =
    grid.rows > 0
      ? ` (line ${lineOf(grid, row)} has ${quote(cellsOf(grid, row, 8).join(grid.dialect.delimiter))})`
      : '';
  unsupported(`it is in no format that Unblend knows, and as a table it holds no plain numbers${example}`);
}

function columnsOf(grid: Grid, width: number): Pick<Body, 'width' | 'numeric' | 'textual'> {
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
  const all: number[] = [];
  for (let c = 0; c < width; c++) {
    (numbers[c] as number) += plainRows;
    all.push(c);
  }
  const isText = (c: number): boolean => (texts[c] as number) > (numbers[c] as number);
  return { width, numeric: all.filter((c) => numbers[c] && !isText(c)), textual: all.filter(isText) };
}

/** A test of whether a row can be one of the body's. `shortest` is the fewest cells that it may have. */
function rowTest(grid: Grid, { width, numeric, textual }: Omit<Body, 'first' | 'end'>, shortest: number) {
  const { starts, kinds } = grid;
  const isNumeric = new Uint8Array(width);
  for (const c of numeric) isNumeric[c] = 1;
  const isText = new Set(textual);
  // Text past the last column is a remark, unless it may have been pushed there by a comma in a number.
  const mayTrail = (kind: number): boolean => kind === Kind.empty || (kind === Kind.text && !isText.has(width - 1));
  return (row: number): boolean => {
    const length = lengthOf(grid, row);
    if (grid.plain[row] && length === width) return true;
    let filled = false;
    for (let c = 0, cell = starts[row] as number; c < length; c++, cell++) {
      const kind = kinds[cell] as number;
      if (c >= width ? !mayTrail(kind) : isNumeric[c] && kind === Kind.text) return false;
      if (c < width && isNumeric[c] && kind !== Kind.empty) filled = true;
    }
    return filled && length >= shortest;
  };
}

function longestRun(rows: number, fits: (row: number) => boolean): { first: number; end: number; others: number[] } {
  let [first, end, start] = [0, 0, 0];
  const runs: [number, number][] = [];
  for (let row = 0; row <= rows; row++) {
    if (row < rows && fits(row)) continue;
    if (row > start) runs.push([start, row]);
    if (row > start && row - start >= end - first) [first, end] = [start, row];
    start = row + 1;
  }
  const others = runs.flatMap(([from, to]) => (from === first ? [] : someRows(from, to, 8)));
  return { first, end, others };
}

function refuseCell(grid: Grid, row: number, column: number): never {
  refuse(
    'ambiguous-file',
    `line ${lineOf(grid, row)} has ${quote(cellsOf(grid, row)[column] ?? '')} in column ${column + 1}, which is not a ` +
      `plain number with the decimal mark "${grid.dialect.decimal}". Correct it, or leave the cell empty`,
  );
}

/** Says why `row`, which lies among the numbers, is not one of their rows. */
function refuseRow(grid: Grid, row: number, { width, numeric }: Body): never {
  const line = lineOf(grid, row);
  if (countIn(grid, row, Kind.number) === 0 && numeric.length > 1) {
    refuse(
      'ambiguous-file',
      `line ${line}, which starts with ${quote(cellsOf(grid, row).find(Boolean) ?? '')}, parts two blocks of ` +
        'numbers. Keep one table a file, or start the line with #',
    );
  }
  const column = numeric.find((c) => kindAt(grid, row, c) === Kind.text);
  if (column !== undefined) refuseCell(grid, row, column);
  const cause = grid.dialect.delimiter === ',' ? 'a decimal comma or a thousands separator' : 'a missing delimiter';
  refuse(
    'ambiguous-file',
    `line ${line} has ${lengthOf(grid, row)} cells where other lines have ${width}. Look for ${cause} or a line ` +
      'that is cut off, and write NaN for a missing value',
  );
}

/** Whether a row names the columns and holds no number. */
function isWordyHeader(grid: Grid, row: number, { numeric }: Pick<Body, 'numeric'>): boolean {
  return row >= 0 && countIn(grid, row, Kind.number) === 0 && numeric.every((c) => kindAt(grid, row, c) !== Kind.empty);
}

/** Whether a row just outside the body is rather one of its rows, spoilt, than a title or a footer. */
function isSpoilt(grid: Grid, row: number, body: Body): boolean {
  if (row < 0 || row >= grid.rows) return false;
  const above = row < body.first;
  const numbers = countIn(grid, row, Kind.number);
  const words = body.numeric.filter((c) => kindAt(grid, row, c) === Kind.text);
  const underHeader = above && isWordyHeader(grid, row - 1, body);
  if (words.length === 0) {
    if (!above || underHeader) return numbers > 0 && (!above || lengthOf(grid, row) > 1);
    // Above the body, a line or two may hold its size, and a header may lack the cell over the labels.
    return numbers > 2 && !(lengthOf(grid, row) === body.width - 1 && isMonotone(valuesOf(grid, row)));
  }
  if (numbers === 0 || lengthOf(grid, row) < body.width) return false;
  const cells = cellsOf(grid, row);
  // A header of numbers may start with a name such as "1/cm", and a setting's name may end with a digit.
  const strict = numbers > 1 ? /^\W*\d+[.,]\d|(^|\s)[-.,．\p{Nd}]+$/u : /^\W*\d+[.,]\d/;
  const figure = above && !underHeader ? strict : /(^|[\s(<>~])-?\p{Nd}/u;
  return words.length < body.numeric.length / 2 + 1 && words.some((c) => figure.test(cells[c] ?? ''));
}

/** Refuses a column of numbers with units or brackets, which would otherwise be left out as labels. */
function checkLabels(grid: Grid, { first, end, textual }: Body): void {
  const rows = someRows(first, end, 32);
  const cells = rows.map((row) => cellsOf(grid, row, (textual.at(-1) ?? -1) + 1));
  for (const c of textual) {
    const isFigure = (cell = ''): boolean =>
      /^[^\p{L}\d#]*\d+([.,]\d{3})*([.,]\d+)?(e[-+]?\d+)?(\D*|\s\D+-?\d)$/iu.test(cell) &&
      (/\d[.,]\d/.test(cell) || (c > 0 && !/^\d+[a-z]?$/i.test(cell)));
    if (cells.filter((row) => isFigure(row[c])).length < rows.length / 4) continue;
    const spoilt = rows.find((row, i) => kindAt(grid, row, c) === Kind.text && isFigure(cells[i]?.[c]));
    refuseCell(grid, spoilt ?? rows.find((row) => kindAt(grid, row, c) === Kind.text) ?? first, c);
  }
}

/** Takes off the rows that only look like data, because the first column holds labels: settings, and totals. */
function trimLabelled(grid: Grid, body: Body): void {
  const [label] = body.textual;
  if (label === undefined || label > (body.numeric[0] as number)) return;
  const isSetting = (row: number): boolean => body.numeric.length > 3 && countIn(grid, row, Kind.number) === 1;
  const isSummary = (row: number): boolean =>
    /^((grand )?totals?|sum|mean|average):?$/i.test(cellsOf(grid, row, label + 1)[label] ?? '');
  while (body.end - body.first > 1 && isSetting(body.first)) body.first++;
  while (body.end - body.first > 1 && (isSetting(body.end - 1) || isSummary(body.end - 1))) body.end--;
}

export function findBody(grid: Grid): Body {
  const columns = columnsOf(grid, usualWidth(grid));
  const { width, numeric } = columns;
  const needed = (numeric.at(-1) ?? unsupported('as a table, it has no column of numbers')) + 1;
  // Some programs leave out the empty cells that end a row. Only a header can show that none is lost elsewhere.
  const header = someRows(0, Math.min(grid.rows, 100), 100).find(
    (row) => lengthOf(grid, row) >= width && isWordyHeader(grid, row, columns),
  );
  const [whole, partial] = [rowTest(grid, columns, needed), rowTest(grid, columns, 1)];
  const shortAfter = header !== undefined && grid.dialect.delimiter !== ' ' ? header : grid.rows;
  const { first, end, others } = longestRun(grid.rows, (row) => (row > shortAfter ? partial : whole)(row));
  const body = { first, end, ...columns };
  if (first === end) refuseRow(grid, grid.rows - 1, body);

  // Titles and footers may hold a stray line of numbers, but not many, and not just beyond a spoilt row.
  const many = others.length > 4 || others.length * 10 > end - first;
  for (const [edge, beyond] of [
    [first - 1, first - 2],
    [end, end + 1],
  ] as const) {
    const parts = others.some((row) => (edge < first ? row < edge : row > edge));
    const close =
      edge === end ? others.includes(beyond) : first > 1 && whole(beyond) && countIn(grid, edge, Kind.number) > 0;
    if ((parts && many) || close || isSpoilt(grid, edge, body)) refuseRow(grid, edge, body);
  }
  checkLabels(grid, body);
  trimLabelled(grid, body);
  return body;
}
