// Finds the line that names a table's columns.
import { isMonotone } from '../../data/trends.ts';
import type { Body } from './body.ts';
import { cellsAt, commentAt, Kind, lineEndAt, numberIn } from './cells.ts';
import { cellsOf, countIn, type Grid, kindAt, lengthOf, spreadRows, valuesOf } from './grid.ts';

export interface Header {
  cells: string[];
  /** The first row of the grid that belongs to it, or the body's first for a comment. */
  row: number;
  /** Whether it is the row that was taken for the body's first. */
  inBody?: boolean;
}

/** The rows that show whether a column is in order. */
const sampledRows = 64;
/** Fewer wavelengths than this may be in order by chance, so the first column must then be in order too. */
const fewPositions = 6;
/** The corner is the empty cells that start a header. They stand over a spectrum's coordinates: x, y and z at most. */
const widestCorner = 3;

/** Whether the first column of numbers rises or falls from row `from` on. */
const startsWithAxis = (grid: Grid, { end, numeric }: Body, from: number): boolean =>
  isMonotone(spreadRows(from, end, sampledRows).map((row) => valuesOf(grid, row)[numeric[0] as number] as number));

/** The line at `place` as one name for each of the body's columns, or nothing if it cannot be that. */
function namesAt(grid: Grid, place: number, body: Body): string[] | undefined {
  const { text, dialect } = grid;
  const { width, numeric, textual } = body;
  const cells = cellsAt(text, place, dialect.delimiter).map((cell) => cell.replace(/^'([^-=+@'].*)'$/, '$1'));
  const filled = cells.filter(Boolean);
  const isSetting = width === 2 && cells[0] && numberIn(cells[1] ?? '', dialect) !== undefined;
  if (isSetting) return undefined;
  if (dialect.delimiter === ' ') {
    // Where blanks separate the cells, a name may hold single spaces, or be followed by its unit.
    const line = text.slice(place, lineEndAt(text, place)).trim();
    const splits = [cells, line.split(/\s{2,}|\t/), line.split(/\s+(?![\s([])/), line.split(/[,;]\s*/)];
    const exact = splits.find(({ length }) => length === width);
    if (exact) return exact;
  }
  const isTitle = numeric.length > 1 && filled.length === 1 && cells[0];
  if (isTitle || filled.length < Math.max(Math.min(numeric.length - 1, 2), numeric.length / 2)) return undefined;
  const reachesLast = cells.length > Math.max(numeric.at(-1) as number, textual[0] ?? 0);
  if (reachesLast && !cells.slice(width).some(Boolean)) return cells;
  // Some instruments double the delimiters in the header, or name more columns than they fill.
  const overfull = dialect.delimiter !== ' ' && cells.length > width && cells.slice(0, width).every(Boolean);
  if (filled.length === width || overfull) return filled;
  // R leaves out the cell over the rows' names.
  const hasRowNames = textual[0] === 0 || (width > 2 && startsWithAxis(grid, body, body.first));
  return cells.length === width - 1 && hasRowNames ? ['', ...cells] : undefined;
}

const unit =
  /^([[(].*[\])]|[-%1]|[kmµμunp]?(m|s|v|a|g|w|hz)|1\/cm|cm\^?-1|a\.?\s?u\.?|abs|counts?|cps|sec|seconds|min|od)$/i;

/** Whether a row holds units: all of them known, or the axis's known and the channels' all the same. */
function isUnits(cells: string[]): boolean {
  const [first = '', ...rest] = cells.filter(Boolean);
  return unit.test(first) && (rest.every((cell) => unit.test(cell)) || (rest.length > 1 && new Set(rest).size === 1));
}

/** The line above the body, or the one above that if the line between holds units. The axis keeps its unit. */
function headerAbove(grid: Grid, body: Body): Header | undefined {
  const headerAt = (row: number): Header | undefined => {
    const cells = row >= 0 && namesAt(grid, grid.places[row] as number, body);
    return cells ? { cells, row } : undefined;
  };
  const [near, far] = [headerAt(body.first - 1), headerAt(body.first - 2)];
  if (!far || !isUnits(near?.cells ?? cellsOf(grid, body.first - 1))) return near;
  const axisUnit = near?.cells[0]?.replace(/^[[(]|[\])]$|^-$/g, '');
  return axisUnit ? { ...far, cells: far.cells.with(0, `${far.cells[0]} (${axisUnit})`) } : far;
}

/** The comment that ends just above the body, if it names the columns, as NumPy and Renishaw's WiRE write it. */
function headerInComment(grid: Grid, body: Body): Header | undefined {
  const above = grid.text.slice(0, grid.places[body.first]).trimEnd();
  const start = commentAt(grid.text, above.lastIndexOf('\n') + 1);
  if (!start || /[:=`]/.test(above.slice(start - 1))) return undefined;
  const cells = namesAt(grid, start, body)?.map((cell) => cell.replace(/^#/, ''));
  return cells && numberIn(cells[0] ?? '', grid.dialect) === undefined ? { cells, row: body.first } : undefined;
}

/** Whether the body's first row is positions after a few empty cells, as pandas and Horiba's LabSpec write them. */
function hasEmptyCorner(grid: Grid, body: Body): boolean {
  const { first, numeric } = body;
  const corner = numeric.findIndex((c) => kindAt(grid, first, c) !== Kind.empty);
  if (corner < 1 || corner > widestCorner || countIn(grid, first, Kind.missing) > 0) return false;
  const top = valuesOf(grid, first);
  const positions = numeric.slice(corner).map((c) => top[c] as number);
  if (positions.length < fewPositions && !startsWithAxis(grid, body, first + 1)) return false;
  return positions.length < 2 || isMonotone(positions);
}

/** `stated` is the option `header`. */
export function findHeader(grid: Grid, body: Body, stated: boolean | undefined): Header | undefined {
  const above = body.first - 1;
  if (stated && above >= 0 && lengthOf(grid, above) === body.width && countIn(grid, above, Kind.number) > 0) {
    return { cells: cellsOf(grid, above), row: above };
  }
  const found = headerAbove(grid, body) ?? headerInComment(grid, body);
  if (found || body.end - body.first < 2 || !(stated ?? hasEmptyCorner(grid, body))) return found;
  return { cells: cellsOf(grid, body.first), row: body.first, inBody: true };
}
