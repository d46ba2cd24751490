// Finds the line that names a table's columns.

import { isMonotone } from '../../data/axis.ts';
import type { Body } from './body.ts';
import { cellsAt, commentAt, Kind, numberIn } from './cells.ts';
import type { Grid } from './grid.ts';
import { cellsOf, countIn, kindAt, someRows, valuesOf } from './rows.ts';

export interface Header {
  cells: string[];
  /** The first row of the grid that belongs to it, or the body's for a comment. */
  row: number;
}

/** Some of the first numbers of the rows from `from` on. */
const firstColumn = (grid: Grid, { end, numeric }: Body, from: number): number[] =>
  someRows(from, end, 64).map((row) => valuesOf(grid, row)[numeric[0] as number] as number);

/** A header's cells, one for each of the body's columns, or undefined if they cannot be that. */
function fitted(grid: Grid, given: string[], body: Body): string[] | undefined {
  const { width, numeric, textual } = body;
  const spaced = grid.dialect.delimiter === ' ';
  const filled = given.filter(Boolean);
  const last = Math.max(numeric.at(-1) as number, textual[0] ?? 0);
  if (filled.length < Math.max(Math.min(numeric.length - 1, 2), numeric.length / 2)) return undefined;
  if (given.length > last && !given.slice(width).some(Boolean)) {
    // A title in the first cell names no columns.
    return numeric.length > 1 && filled.length === 1 && given[0] ? undefined : given;
  }
  if (filled.length === width || (!spaced && given.length > width && given.slice(0, width).every(Boolean)))
    return filled;
  // R leaves out the cell over the rows' names.
  const named = textual[0] === 0 || (width > 2 && isMonotone(firstColumn(grid, body, body.first)));
  return given.length === width - 1 && named ? ['', ...given] : undefined;
}

/** The ways to part a header line. Where blanks part the cells, names may hold single spaces and units. */
function headerAt(grid: Grid, place: number, body: Body): string[] | undefined {
  const { text, dialect } = grid;
  const cells = cellsAt(text, place, dialect.delimiter).map((cell) => cell.replace(/^'([^-=+@'].*)'$/, '$1'));
  // A word and a number are a setting.
  if (body.width === 2 && cells[0] && numberIn(cells[1] ?? '', dialect) !== undefined) return undefined;
  if (dialect.delimiter !== ' ') return fitted(grid, cells, body);
  const line = text.slice(place, text.indexOf('\n', place)).trim();
  const ways = [cells, line.split(/\s{2,}|\t/), line.split(/\s+(?![\s([])/), line.split(/[,;]\s*/)];
  return ways.find(({ length }) => length === body.width) ?? fitted(grid, cells, body);
}

/** Whether a row holds the columns' units: short words, in brackets or repeated, or dashes. */
function isUnits(cells: string[]): boolean {
  const unit =
    /^([[(].*[\])]|[-%1]|[kmµμunp]?(m|s|v|a|g|w|hz)|1\/cm|cm\^?-1|a\.?\s?u\.?|abs|counts?|cps|sec|seconds|min|od)$/i;
  const filled = cells.filter(Boolean);
  const known = filled.filter((cell) => unit.test(cell)).length;
  return (
    known === filled.length || (filled.length > 2 && unit.test(filled[0] ?? '') && new Set(filled.slice(1)).size === 1)
  );
}

/** The comment that ends just above the body, if it names the columns, as NumPy writes it. */
function headerInComment(grid: Grid, body: Body): string[] | undefined {
  const above = grid.text.slice(0, grid.places[body.first]).trimEnd();
  const start = commentAt(grid.text, above.lastIndexOf('\n') + 1);
  if (!start || /[:=`]/.test(above.slice(start - 1))) return undefined;
  const cells = headerAt(grid, start, body);
  return numberIn(cells?.[0] ?? '', grid.dialect) === undefined ? cells : undefined;
}

export function findHeader(grid: Grid, body: Body): Header | undefined {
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
export function startsWithHeader(grid: Grid, body: Body): boolean {
  const { first, end, numeric } = body;
  const corner = numeric.findIndex((c) => kindAt(grid, first, c) !== Kind.empty);
  if (corner < 1 || corner > 3 || end - first < 2 || countIn(grid, first, Kind.missing) > 0) return false;
  const top = valuesOf(grid, first);
  const rest = numeric.slice(corner).map((c) => top[c] as number);
  const below = firstColumn(grid, body, first + 1);
  return rest.length >= 6 ? isMonotone(rest) : isMonotone(below) && (rest.length < 2 || isMonotone(rest));
}
