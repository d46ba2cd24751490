// One pass over a table's text, which gives every cell's number without making a string of it.
import { refuse } from '../bytes.ts';
import { arrayLike } from '../source.ts';
import { cellAt, commentAt, type Dialect, Kind, kindOfWord, lineEndAt, numberIn } from './table-cells.ts';

/** The rows of a table that are neither empty nor comments, cell after cell. */
export interface Grid {
  text: string;
  dialect: Dialect;
  rows: number;
  /** Where each row starts in `text`. */
  places: Uint32Array;
  /** Each row's first cell, and then the number of all cells. */
  starts: Uint32Array;
  /** NaN where a cell spells no number. */
  values: Float64Array;
  kinds: Uint8Array;
}

const maxCells = 2 ** 27;

const [tab, lineEnd, carriageReturn, space, hash, plus, minus, zero, nine, letterE] = [...'\t\n\r #+-09e'].map(
  (character) => character.charCodeAt(0),
) as [number, number, number, number, number, number, number, number, number, number];

/** The powers of ten that a double holds exactly. */
const powers = Float64Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));

/** Puts the plain number at `start` into `values[cell]`, and returns where it ends, or -1 if there is none. */
function scanNumber(text: string, start: number, mark: number, values: Float64Array, cell: number): number {
  let at = start;
  let code = text.charCodeAt(at);
  const negative = code === minus;
  if (negative) code = text.charCodeAt(++at);
  if (code < zero || code > nine) return -1;
  let digits = 0;
  let exponent = 0;
  for (; code >= zero && code <= nine; code = text.charCodeAt(++at)) digits = digits * 10 + (code - zero);
  if (code === mark) {
    const point = at;
    for (code = text.charCodeAt(++at); code >= zero && code <= nine; code = text.charCodeAt(++at)) {
      digits = digits * 10 + (code - zero);
    }
    exponent = point + 1 - at;
  }
  if ((code | 32) === letterE) {
    const sign = text.charCodeAt(++at);
    if (sign === minus || sign === plus) at++;
    const first = at;
    let power = 0;
    for (code = text.charCodeAt(at); code >= zero && code <= nine; code = text.charCodeAt(++at)) {
      power = power * 10 + (code - zero);
    }
    if (at === first) return -1;
    exponent += sign === minus ? -power : power;
  }
  // One operation on two exact doubles is rounded correctly. Anything longer is left to the engine.
  if (digits < 2 ** 53 && exponent >= -22 && exponent <= 22) {
    const size = exponent < 0 ? digits / (powers[-exponent] as number) : digits * (powers[exponent] as number);
    values[cell] = negative ? -size : size;
  } else {
    const spelt = text.slice(start, at);
    values[cell] = Number(mark === 46 ? spelt : spelt.replace(',', '.'));
  }
  return at;
}

function grown<T extends Uint8Array | Uint32Array | Float64Array>(array: T, shareRead: number): T {
  if (array.length >= maxCells) refuse('too-large', `it has over ${maxCells} cells. Save it as npy`);
  const expected = Math.min((1.1 * array.length) / shareRead, 64 * array.length);
  const longer = arrayLike(array, Math.min(maxCells, Math.ceil(Math.max(expected, 1.5 * array.length))));
  longer.set(array);
  return longer;
}

/** Adds the row at `start` to the grid unless it is empty, and returns where it ends. */
function scanRow(grid: Grid, start: number): number {
  const { text, dialect } = grid;
  const spaced = dialect.delimiter === ' ';
  const delimiter = spaced ? -1 : dialect.delimiter.charCodeAt(0);
  const mark = dialect.decimal === dialect.delimiter ? -1 : dialect.decimal.charCodeAt(0);
  const isBlank = (code: number): boolean =>
    code === space || code === carriageReturn || (code === tab && code !== delimiter);
  let cell = grid.starts[grid.rows] as number;
  let filled = false;
  let at = start;
  for (; ; at++) {
    while (isBlank(text.charCodeAt(at))) at++;
    if (spaced && text.charCodeAt(at) === lineEnd) break;
    if (cell === grid.values.length) {
      grid.values = grown(grid.values, at / text.length);
      grid.kinds = grown(grid.kinds, at / text.length);
    }
    const numberEnd = scanNumber(text, at, mark, grid.values, cell);
    let end = Math.max(numberEnd, at);
    let next = text.charCodeAt(end);
    while (isBlank(next)) next = text.charCodeAt(++end);
    let kind: Kind = Kind.number;
    if (numberEnd >= 0 && (next === delimiter || next === lineEnd)) at = end;
    else if (numberEnd >= 0 && end > numberEnd && next === hash && text[end + 1] === ' ') at = lineEndAt(text, end);
    else if (numberEnd >= 0 && end > numberEnd && spaced) at = end - 1;
    else {
      const [word, wordEnd] = cellAt(text, at, dialect.delimiter);
      const value = numberIn(word, dialect);
      grid.values[cell] = value ?? Number.NaN;
      if (value === undefined) kind = kindOfWord(word);
      at = wordEnd;
    }
    grid.kinds[cell++] = kind;
    filled ||= kind !== Kind.empty;
    if (text.charCodeAt(at) === lineEnd) break;
  }
  if (filled) {
    grid.places[grid.rows] = start;
    grid.starts[++grid.rows] = cell;
  }
  return at;
}

/** `text` ends with a line end. */
export function scanGrid(text: string, dialect: Dialect): Grid {
  const room = 4096;
  const grid: Grid = {
    text,
    dialect,
    rows: 0,
    places: new Uint32Array(room),
    starts: new Uint32Array(room),
    values: new Float64Array(room),
    kinds: new Uint8Array(room),
  };
  for (let at = 0; at < text.length; at++) {
    if (grid.rows + 1 === grid.starts.length) {
      grid.places = grown(grid.places, at / text.length);
      grid.starts = grown(grid.starts, at / text.length);
    }
    const first = text.charCodeAt(at);
    const plain = first === minus || (first >= zero && first <= nine);
    at = !plain && commentAt(text, at) ? lineEndAt(text, at) : scanRow(grid, at);
  }
  return grid;
}
