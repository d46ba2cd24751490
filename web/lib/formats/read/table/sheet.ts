// A table's block of numbers with the text around it: the header above, and the labels beside.

import { ambiguous } from '../../bytes/refusals.ts';
import { numbersInNames } from '../../data/axis.ts';
import type { Axis } from '../../data/metadata.ts';
import { spectralAxes } from '../../data/spectra.ts';
import { checkChannelCount, maxChannels } from '../../data/stack.ts';
import { isMonotone } from '../../data/trends.ts';
import type { ReadOptions } from '../../read-options.ts';
import { type Body, findBody } from './body.ts';
import { Kind, quote } from './cells.ts';
import { cellsOf, countIn, type Grid, lengthOf, lineOf, spreadRows, valuesOf } from './grid.ts';
import { findHeader, type Header } from './header.ts';

/** The numbers of a table. They are copied out of the file's text only when it is known which way they run. */
export interface Sheet {
  height: number;
  width: number;
  columns(): Float64Array[];
  rows(): Float64Array[];
  /** One entry a column. */
  header?: string[];
  /** What the positions in the header are, if that is known. */
  headerAxis?: Axis;
  /** The unit of a map's coordinates, where their columns have no names. */
  mapUnit?: string;
  /** The column of text that names the rows. Its entries are made on request, since they may be millions. */
  labels?: { name: string; entries(): string[] };
  notes: string[];
}

/** A spectrum has at least this many positions. */
export const shortestSpectrum = 8;
/** The rows, and the cells of each, whose text is looked at. */
const [sampledRows, sampledCells] = [64, 16];

/** Refuses numbers that unquoted decimal commas or thousands separators have cut in two. */
function checkCommas(grid: Grid, body: Body): void {
  const rows = spreadRows(body.first, body.end, sampledRows);
  const cells = rows.map((row) => cellsOf(grid, row, sampledCells));
  // The signs are twice as many whole numbers as names, or a cell such as 05 after a whole number.
  const whole = cells.every((row) => row.every((cell) => /^-?\d*$/.test(cell)));
  const names = body.first > 0 ? cellsOf(grid, body.first - 1).filter(Boolean).length : 0;
  const halved = whole && names * 2 === body.width && (names > 1 || !isMonotone(cells.map(([cell]) => Number(cell))));
  const zeroPadded = cells.some(([cell = '']) => /^0\d/.test(cell));
  const cut = cells.findIndex((row) =>
    row.some((cell, c) => /^0\d+(\.|$)/.test(cell) && /^-?\d+$/.test(row[c - 1] ?? '')),
  );
  if (!halved && (zeroPadded || cut < 0)) return;
  ambiguous(
    `the commas on line ${lineOf(grid, rows[Math.max(cut, 0)] as number)} may separate cells or be part of the numbers. ` +
      'If they do both, save it with semicolons between the cells',
    { label: 'Every comma separates cells', options: { delimiter: ',' } },
    ...(body.width === 2 ? [{ label: 'The comma is a decimal mark', options: { decimal: ',' } } as const] : []),
  );
}

/** Refuses spectra that lie one below the other, with an empty line or a comment between. */
function checkOneBlock(grid: Grid, { first, end, numeric: [c = 0] }: Body): void {
  const valueAt = (row: number): number => grid.values[(grid.starts[row] as number) + c] as number;
  const direction = Math.sign(valueAt(first + 1) - valueAt(first));
  let row = first + 1;
  while (row < end && (valueAt(row) - valueAt(row - 1)) * direction > 0) row++;
  if (row === end || row - first < shortestSpectrum || valueAt(row) !== valueAt(first)) return;
  const line = lineOf(grid, row);
  if (line > lineOf(grid, row - 1) + 1) {
    ambiguous(`line ${line} starts its axis again. Give each spectrum a column or a file of its own`);
  }
}

function rowsOf(grid: Grid, { first, end, numeric }: Body): Float64Array[] {
  return spreadRows(first, end).map((row) => {
    const [cells, values] = [valuesOf(grid, row), new Float64Array(numeric.length)];
    for (let i = 0; i < values.length; i++) values[i] = cells[numeric[i] as number] ?? Number.NaN;
    return values;
  });
}

function columnsOf(grid: Grid, { first, end, numeric }: Body): Float64Array[] {
  // A few columns may turn out to be no channels, so only a hopeless count is refused here.
  if (numeric.length > 2 * maxChannels) checkChannelCount(numeric.length);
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

/** Tells of the lines with numbers, and of the columns, that are left out. */
function notesOn(grid: Grid, body: Body, header: Header | undefined, label: number | undefined): string[] {
  const top = header?.row ?? body.first;
  const holdsNumbers = (first: number, end: number): boolean =>
    spreadRows(first, end, sampledRows).some((row) => countIn(grid, row, Kind.number) > 0);
  const [numeric, textual] = [new Set(body.numeric), new Set(body.textual)];
  const unused = spreadRows(0, body.width).filter(
    (c) => !numeric.has(c) && c !== label && (header?.cells[c] || textual.has(c)),
  );
  const nameOf = (c: number): string | number => (header?.cells[c] ? quote(header.cells[c]) : c + 1);
  return [
    holdsNumbers(0, top) && `The lines above line ${lineOf(grid, top)} are left out.`,
    holdsNumbers(body.end, grid.rows) && `The lines from line ${lineOf(grid, body.end)} on are left out.`,
    ...unused.slice(0, sampledCells).map((c) => `Column ${nameOf(c)} holds no numbers, and is left out.`),
  ].filter((note) => note !== false);
}

/** What Horiba's LabSpec says in the comments above a table. Its axis 1 is the spectrum's, and axis 2 the first coordinate. */
function labSpecAxes(comments: string): Pick<Sheet, 'headerAxis' | 'mapUnit'> {
  const [spectral = '', mapUnit] = [1, 2].map(
    (axis) => new RegExp(`^#AxisUnit\\[${axis}\\]=(\\S+)`, 'm').exec(comments)?.[1],
  );
  return { headerAxis: { '1/cm': spectralAxes.ramanShift, nm: spectralAxes.nanometres }[spectral], mapUnit };
}

/** A name without the apostrophe that keeps a spreadsheet from running it as a formula. */
const unescaped = (cell = ''): string => cell.replace(/^'(?=\s*[-=+@'＝＋－＠]|[\t\r])/, '');

export function sheetOf(grid: Grid, options: ReadOptions): Sheet {
  const body = findBody(grid, options);
  const header = findHeader(grid, body, options.header);
  if (header?.inBody) body.first++;
  const commasInDoubt = grid.dialect.delimiter === ',' && !options.delimiter && !options.decimal;
  if (commasInDoubt && (!header || lengthOf(grid, header.row) < body.width)) checkCommas(grid, body);
  checkOneBlock(grid, body);
  const { first, end, numeric, textual } = body;
  // Text after the numbers is remarks, unless the rows are spectra: wide, and without a name for each column.
  const middle = numeric.slice(numeric.length >> 1).slice(0, 2);
  const named = header && numbersInNames(middle.map((c) => header.cells[c] ?? ''))?.prefix !== '';
  const rowsAreSpectra = end - first < numeric.length && !named;
  const label = textual.find((c) => c < (numeric[0] as number) || rowsAreSpectra);
  const entries = (c: number) => spreadRows(first, end).map((row) => unescaped(cellsOf(grid, row, c + 1)[c]));
  let columns: Float64Array[] | undefined;
  return {
    height: end - first,
    width: numeric.length,
    columns: () => (columns ??= columnsOf(grid, body)),
    rows: () => rowsOf(grid, body),
    header: header && numeric.map((c) => unescaped(header.cells[c])),
    ...labSpecAxes(grid.text.slice(0, grid.places[0])),
    labels: label === undefined ? undefined : { name: header?.cells[label] ?? '', entries: () => entries(label) },
    notes: notesOn(grid, body, header, label),
  };
}
