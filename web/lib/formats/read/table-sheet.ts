// A table's block of numbers with the text around it: the header above, and the labels beside.
import { refuse } from '../bytes.ts';
import { copier } from '../numbers.ts';
import { type Body, cellsOf, countIn, kindAt, lengthOf, lineOf, someRows } from './table-body.ts';
import { cellsAt, commentAt, Kind, lineNumberAt, numberIn, quote } from './table-cells.ts';
import type { Grid } from './table-grid.ts';
import { isMonotone } from './table-trends.ts';

export interface Sheet {
  columns: Float64Array[];
  /** One entry a column. */
  header?: string[];
  /** The column of text ahead of the numbers. Its entries are made on request, since they may be millions. */
  labels?: { name: string; entries(): string[] };
  notes: string[];
}

interface Header {
  cells: string[];
  /** The first row of the grid that belongs to it, or the body's for a comment. */
  row: number;
}

/** A header's cells, one for each of the body's columns, or undefined if they cannot be that. */
function fitted(given: string[], { width, numeric, textual }: Body, spaced: boolean): string[] | undefined {
  const filled = given.filter(Boolean);
  const last = Math.max(numeric.at(-1) as number, textual[0] ?? 0);
  if (filled.length < Math.max(Math.min(numeric.length - 1, 2), numeric.length / 2)) return undefined;
  if (given.length > last && !given.slice(width).some(Boolean)) {
    // A title in the first cell names no columns.
    return numeric.length > 1 && filled.length === 1 && given[0] ? undefined : given;
  }
  if (filled.length === width || (!spaced && given.length > width && given.slice(0, width).every(Boolean)))
    return filled;
  return given.length === width - 1 && (width > 2 || textual[0] === 0) ? ['', ...given] : undefined;
}

/** The ways to part a header line. Where blanks part the cells, names may hold single spaces and units. */
function headerAt(grid: Grid, place: number, body: Body): string[] | undefined {
  const { text, dialect } = grid;
  const cells = cellsAt(text, place, dialect.delimiter);
  if (dialect.delimiter !== ' ') return fitted(cells, body, false);
  const line = text.slice(place, text.indexOf('\n', place)).trim();
  const ways = [cells, line.split(/\s{2,}|\t/), line.split(/\s+(?![\s([])/), line.split(/[,;]\s*/)];
  return ways.find(({ length }) => length === body.width) ?? fitted(cells, body, true);
}

/** Whether a row holds the columns' units: short words, in brackets or repeated, or dashes. */
function isUnits(cells: string[]): boolean {
  const unit = /^([[(].*[\])]|[-%1]|[kmµμunp]?(m|s|v|a|g|w|hz)|1\/cm|cm\^?-1|a\.?\s?u\.?|abs|counts?|cps|sec|min|od)$/i;
  const filled = cells.filter(Boolean);
  const known = filled.filter((cell) => unit.test(cell)).length;
  return known === filled.length || (known > 0 && new Set(filled).size <= 2 && filled.length > 2);
}

/** The comment that ends just above the body, if it names the columns, as NumPy writes it. */
function headerInComment(grid: Grid, body: Body): string[] | undefined {
  const above = grid.text.slice(0, grid.places[body.first]).trimEnd();
  const start = commentAt(grid.text, above.lastIndexOf('\n') + 1);
  if (!start || /[:=`]/.test(above.slice(start - 1))) return undefined;
  const cells = headerAt(grid, start, body);
  return cells?.[0] && numberIn(cells[0], grid.dialect) === undefined ? cells : undefined;
}

function findHeader(grid: Grid, body: Body): Header | undefined {
  const commented = headerInComment(grid, body);
  const candidates = [body.first - 1, body.first - 2, body.first - 3].flatMap((row) => {
    const cells = row >= 0 && headerAt(grid, grid.places[row] as number, body);
    return cells ? [{ cells, row }] : [];
  });
  const [nearest, next] = candidates;
  if (nearest?.row !== body.first - 1) {
    const units = body.first > 0 && isUnits(cellsOf(grid, body.first - 1));
    if (units && nearest) return nearest;
    return commented && { cells: commented, row: body.first };
  }
  if (next?.row !== nearest.row - 1 || !isUnits(nearest.cells) || next.cells.length < nearest.cells.length)
    return nearest;
  const unit = nearest.cells[0]?.replace(/^[[(]|[\])]$|^-$/g, '');
  return { row: next.row, cells: unit ? next.cells.with(0, `${next.cells[0]} (${unit})`) : next.cells };
}

/** Whether the body's first row is a header of positions with empty cells over the labels, as pandas writes it. */
function startsWithHeader(grid: Grid, { first, end, numeric }: Body): boolean {
  const corner = numeric.findIndex((c) => kindAt(grid, first, c) !== Kind.empty);
  if (corner < 1 || corner > 3 || end - first < 2 || countIn(grid, first, Kind.missing) > 0) return false;
  const valueAt = (row: number, c: number): number => grid.values[(grid.starts[row] as number) + c] as number;
  const rest = numeric.slice(corner).map((c) => valueAt(first, c));
  const below = someRows(first + 1, end, 64).map((row) => valueAt(row, numeric[0] as number));
  return rest.length >= 6 ? isMonotone(rest) : isMonotone(below) && (rest.length < 2 || isMonotone(rest));
}

/** Refuses numbers that unquoted decimal commas or thousands separators have cut in two. */
function checkCommas(grid: Grid, body: Body): void {
  const rows = someRows(body.first, body.end, 64);
  const cells = rows.map((row) => cellsOf(grid, row, 16));
  const whole = cells.every((row) => row.every((cell) => /^-?\d*$/.test(cell)));
  const padded = cells.some(([cell = '']) => /^0\d/.test(cell));
  const names = body.first > 0 ? cellsOf(grid, body.first - 1).filter(Boolean).length : 0;
  const halved = whole && names > 1 && names * 2 === body.width;
  const cut = cells.findIndex((row) =>
    row.some((cell, c) => /^0\d+(\.|$)/.test(cell) && /^-?\d+$/.test(row[c - 1] ?? '')),
  );
  if (!halved && (padded || cut < 0)) return;
  refuse(
    'ambiguous-file',
    `the commas on line ${lineOf(grid, rows[Math.max(cut, 0)] as number)} may part cells or be part of the numbers. ` +
      "Save it with semicolons between the cells, or set the option 'delimiter' or 'decimal'",
  );
}

function columnOf(grid: Grid, { first, end, width }: Body, c: number, regular: boolean): Float64Array {
  const { starts, values } = grid;
  const column = new Float64Array(end - first);
  if (regular) copier(column, values, width)(0, (starts[first] as number) + c, column.length);
  else {
    for (let row = first; row < end; row++) {
      column[row - first] = c < lengthOf(grid, row) ? (values[(starts[row] as number) + c] as number) : Number.NaN;
    }
  }
  return column;
}

function notesOn(grid: Grid, body: Body, header: Header | undefined): string[] {
  const notes: string[] = [];
  const top = header?.row ?? body.first;
  const holdsNumbers = (first: number, end: number): boolean =>
    someRows(first, end, 100).some((row) => countIn(grid, row, Kind.number) > 0);
  if (holdsNumbers(0, top)) notes.push(`The lines above line ${lineOf(grid, top)} are taken as a title, and left out.`);
  if (holdsNumbers(body.end, grid.rows)) {
    const line = lineNumberAt(grid.text, grid.places[body.end] as number);
    notes.push(`The lines from line ${line} on are taken as a footer, and left out.`);
  }
  const [numeric, textual] = [new Set(body.numeric), new Set(body.textual)];
  for (let c = 0; c < body.width && notes.length < 20; c++) {
    const name = header?.cells[c];
    const isLabels = c === body.textual[0] && c < (body.numeric[0] as number);
    if (numeric.has(c) || isLabels || !(name || textual.has(c))) continue;
    notes.push(`Column ${name ? quote(name) : c + 1} holds no numbers, and is left out.`);
  }
  return notes;
}

/** A name as it was before a spreadsheet had to be kept from taking it for a formula. */
const unescaped = (cell = ''): string => cell.replace(/^'(?=\s*[-=+@'＝＋－＠]|[\t\r])/, '');

/** `sure` says that the caller chose the delimiter or the decimal mark. */
export function sheetOf(grid: Grid, found: Body, sure: boolean): Sheet {
  let header = findHeader(grid, found);
  let body = found;
  if (!header && startsWithHeader(grid, found)) {
    header = { cells: cellsOf(grid, found.first), row: found.first };
    body = { ...found, first: found.first + 1 };
  }
  if (grid.dialect.delimiter === ',' && !sure && (!header || lengthOf(grid, header.row) < body.width)) {
    checkCommas(grid, body);
  }
  const { first, end, width, numeric, textual } = body;
  let regular = true;
  for (let row = first; row < end; row++) regular &&= lengthOf(grid, row) === width;
  const label = textual.find((c) => c < (numeric[0] as number));
  const entries = (c: number) => someRows(first, end, Infinity).map((row) => unescaped(cellsOf(grid, row, c + 1)[c]));
  return {
    columns: numeric.map((c) => columnOf(grid, body, c, regular)),
    header: header && numeric.map((c) => unescaped(header.cells[c])),
    labels: label === undefined ? undefined : { name: header?.cells[label] ?? '', entries: () => entries(label) },
    notes: notesOn(grid, body, header),
  };
}
