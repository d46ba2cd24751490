// A scanned table, and ways to look at its rows.
import { cellsAt, type Dialect, Kind, lineNumberAt } from './cells.ts';

/** A table's text, which ends with a line end. */
export interface Content {
  text: string;
  /** One byte for each character of the text, and the same where that is ASCII. Bytes are twice as quick to scan. */
  codes: Uint8Array;
}

/** The rows of a table that are neither empty nor comments, cell after cell. */
export interface Grid extends Content {
  dialect: Dialect;
  rows: number;
  /** Where each row starts in `text`. */
  places: Uint32Array;
  /** Each row's first cell, and then the number of all cells. */
  starts: Uint32Array;
  /** 1 for each row that holds numbers and nothing else. */
  plain: Uint8Array;
  /** NaN where a cell spells no number. */
  values: Float64Array;
  kinds: Uint8Array;
}

export const lengthOf = ({ starts }: Grid, row: number): number =>
  (starts[row + 1] as number) - (starts[row] as number);

export const cellsOf = ({ text, places, dialect }: Grid, row: number, most?: number): string[] =>
  cellsAt(text, places[row] as number, dialect.delimiter, most);

export const valuesOf = ({ starts, values }: Grid, row: number): Float64Array =>
  values.subarray(starts[row], starts[row + 1]);

export const lineOf = ({ text, places }: Grid, row: number): number => lineNumberAt(text, places[row] as number);

export const kindAt = (grid: Grid, row: number, column: number): Kind =>
  column < lengthOf(grid, row) ? (grid.kinds[(grid.starts[row] as number) + column] as Kind) : Kind.empty;

/** The number of a row's cells that are of this kind. */
export function countIn({ starts, kinds }: Grid, row: number, kind: Kind): number {
  let count = 0;
  for (let cell = starts[row] as number, end = starts[row + 1] as number; cell < end; cell++) {
    if (kinds[cell] === kind) count++;
  }
  return count;
}

/** The rows from `first` up to `end`, or `most` of them that are evenly spread. */
export function spreadRows(first: number, end: number, most = Infinity): number[] {
  const count = Math.min(end - first, most);
  return Array.from({ length: count }, (_, i) => first + Math.floor((i * (end - first)) / count));
}
