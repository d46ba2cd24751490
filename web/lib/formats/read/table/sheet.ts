// A table's block of numbers with the text around it: the header above, and the labels beside.
import { refuse } from '../../bytes/bytes.ts';
import { isMonotone } from '../../data/axis.ts';
import type { Body } from './body.ts';
import { Kind, quote } from './cells.ts';
import type { Grid } from './grid.ts';
import { findHeader, type Header, startsWithHeader } from './header.ts';
import { cellsOf, countIn, lengthOf, lineOf, someRows, valuesOf } from './rows.ts';

export interface Sheet {
  columns: Float64Array[];
  /** One entry a column. */
  header?: string[];
  /** The column of text ahead of the numbers. Its entries are made on request, since they may be millions. */
  labels?: { name: string; entries(): string[] };
  notes: string[];
}

/** A sheet as it lies in the file. Its numbers are copied out only once it is known which way they run. */
export interface Page extends Omit<Sheet, 'columns'> {
  height: number;
  width: number;
  columns(): Float64Array[];
  rows(): Float64Array[];
}

/** Refuses numbers that unquoted decimal commas or thousands separators have cut in two. */
function checkCommas(grid: Grid, body: Body): void {
  const rows = someRows(body.first, body.end, 64);
  const cells = rows.map((row) => cellsOf(grid, row, 16));
  const whole = cells.every((row) => row.every((cell) => /^-?\d*$/.test(cell)));
  const padded = cells.some(([cell = '']) => /^0\d/.test(cell));
  const names = body.first > 0 ? cellsOf(grid, body.first - 1).filter(Boolean).length : 0;
  const along = isMonotone(cells.map(([cell]) => Number(cell)));
  const halved = whole && names * 2 === body.width && (names > 1 || !along);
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

/** Refuses spectra that lie one below the other, with an empty line or a comment between. */
function checkOneBlock(grid: Grid, { first, end, numeric: [c = 0] }: Body): void {
  const valueAt = (row: number): number => grid.values[(grid.starts[row] as number) + c] as number;
  const rising = valueAt(first + 1) > valueAt(first);
  let row = first + 1;
  while (row < end && valueAt(row) > valueAt(row - 1) === rising) row++;
  if (row === end || row - first < 8 || valueAt(row) !== valueAt(first)) return;
  const line = lineOf(grid, row);
  if (line > lineOf(grid, row - 1) + 1) {
    refuse('ambiguous-file', `line ${line} starts its axis again. Give each spectrum a column or a file of its own`);
  }
}

function rowsOf(grid: Grid, { first, end, numeric }: Body): Float64Array[] {
  return someRows(first, end, Infinity).map((row) => {
    const [cells, values] = [valuesOf(grid, row), new Float64Array(numeric.length)];
    for (let i = 0; i < values.length; i++) values[i] = cells[numeric[i] as number] ?? Number.NaN;
    return values;
  });
}

function columnsOf(grid: Grid, { first, end, numeric }: Body): Float64Array[] {
  const { starts, values } = grid;
  const columns = numeric.map(() => new Float64Array(end - first));
  for (let row = first; row < end; row++) {
    const start = starts[row] as number;
    const length = lengthOf(grid, row);
    for (let i = 0; i < columns.length; i++) {
      const c = numeric[i] as number;
      (columns[i] as Float64Array)[row - first] = c < length ? (values[start + c] as number) : Number.NaN;
    }
  }
  return columns;
}

function notesOn(grid: Grid, body: Body, header: Header | undefined): string[] {
  const notes: string[] = [];
  const top = header?.row ?? body.first;
  const holdsNumbers = (first: number, end: number): boolean =>
    someRows(first, end, 100).some((row) => countIn(grid, row, Kind.number) > 0);
  if (holdsNumbers(0, top)) notes.push(`The lines above line ${lineOf(grid, top)} are taken as a title, and left out.`);
  if (holdsNumbers(body.end, grid.rows)) {
    const line = lineOf(grid, body.end);
    notes.push(`The lines from line ${line} on are taken as a footer, and left out.`);
  }
  const textual = new Set(body.textual);
  for (let c = 0, numeric = 0; c < body.width && notes.length < 20; c++) {
    if (c === body.numeric[numeric]) {
      numeric++;
      continue;
    }
    const name = header?.cells[c];
    const isLabels = c === body.textual[0] && c < (body.numeric[0] as number);
    if (isLabels || !(name || textual.has(c))) continue;
    notes.push(`Column ${name ? quote(name) : c + 1} holds no numbers, and is left out.`);
  }
  return notes;
}

/** A name as it was before a spreadsheet had to be kept from taking it for a formula. */
const unescaped = (cell = ''): string => cell.replace(/^'(?=\s*[-=+@'＝＋－＠]|[\t\r])/, '');

/** `sure` says that the caller chose the delimiter or the decimal mark. */
export function pageOf(grid: Grid, found: Body, sure: boolean): Page {
  let header = findHeader(grid, found);
  let body = found;
  if (!header && startsWithHeader(grid, found)) {
    header = { cells: cellsOf(grid, found.first), row: found.first };
    body = { ...found, first: found.first + 1 };
  }
  if (grid.dialect.delimiter === ',' && !sure && (!header || lengthOf(grid, header.row) < body.width)) {
    checkCommas(grid, body);
  }
  checkOneBlock(grid, body);
  const { first, end, numeric, textual } = body;
  const label = textual.find((c) => c < (numeric[0] as number));
  const entries = (c: number) => someRows(first, end, Infinity).map((row) => unescaped(cellsOf(grid, row, c + 1)[c]));
  return {
    height: end - first,
    width: numeric.length,
    columns: () => columnsOf(grid, body),
    rows: () => rowsOf(grid, body),
    header: header && numeric.map((c) => unescaped(header.cells[c])),
    labels: label === undefined ? undefined : { name: header?.cells[label] ?? '', entries: () => entries(label) },
    notes: notesOn(grid, body, header),
  };
}
