// One pass over a table's text, which gives every cell's number without making a string of it.

import { textOf, utf8 } from '../../bytes/bytes.ts';
import { refuse } from '../../bytes/refusals.ts';
import { arrayLike } from '../../data/source.ts';
import { cellAt, commentAt, type Dialect, Kind, kindOfWord, lineEndAt, numberIn } from './cells.ts';
import type { Content, Grid } from './grid.ts';

/** Their values take 1 GB. */
const maxCells = 2 ** 27;

/** The characters that the scanner knows. The compiler writes an enum's values into the loops. */
enum Code {
  tab = 9,
  lineEnd = 10,
  carriageReturn = 13,
  space = 32,
  quote = 34,
  hash = 35,
  plus = 43,
  minus = 45,
  point = 46,
  zero = 48,
  nine = 57,
  upperE = 69,
  lowerE = 101,
}

/** The powers of ten that a double holds exactly. */
const highestExact = 22;
const powers = Float64Array.from({ length: highestExact + 1 }, (_, exponent) => Number(`1e${exponent}`));

/** Puts the plain number at `start` into the grid's `cell`, and returns where it ends, or -1 if there is none. */
function scanNumber({ text, codes, values }: Grid, start: number, mark: number, cell: number): number {
  let at = start;
  let code = codes[at] as number;
  const negative = code === Code.minus;
  if (negative) code = codes[++at] as number;
  if (code < Code.zero || code > Code.nine) return -1;
  let digits = 0;
  let exponent = 0;
  for (; code >= Code.zero && code <= Code.nine; code = codes[++at] as number)
    digits = digits * 10 + (code - Code.zero);
  if (code === mark) {
    const point = at;
    for (code = codes[++at] as number; code >= Code.zero && code <= Code.nine; code = codes[++at] as number) {
      digits = digits * 10 + (code - Code.zero);
    }
    exponent = point + 1 - at;
  }
  if (code === Code.lowerE || code === Code.upperE) {
    const sign = codes[++at];
    if (sign === Code.minus || sign === Code.plus) at++;
    const first = at;
    let power = 0;
    for (code = codes[at] as number; code >= Code.zero && code <= Code.nine; code = codes[++at] as number) {
      power = power * 10 + (code - Code.zero);
    }
    if (at === first) return -1;
    exponent += sign === Code.minus ? -power : power;
  }
  // One operation on two exact doubles is rounded correctly. Anything longer is left to the engine.
  if (digits <= Number.MAX_SAFE_INTEGER && Math.abs(exponent) <= highestExact) {
    const size = exponent < 0 ? digits / (powers[-exponent] as number) : digits * (powers[exponent] as number);
    values[cell] = negative ? -size : size;
  } else {
    const spelt = text.slice(start, at);
    values[cell] = Number(mark === Code.point ? spelt : spelt.replace(',', '.'));
  }
  return at;
}

/** As `scanNumber`, for a number in quotes, where a decimal comma is no delimiter. */
function scanQuotedNumber(grid: Grid, start: number, cell: number): number {
  const end = scanNumber(grid, start + 1, grid.dialect.decimal.charCodeAt(0), cell);
  return grid.codes[end] === Code.quote ? end + 1 : -1;
}

/** An array grows to this much more than the part that has been read suggests, by a factor within these limits. */
const growth = { margin: 1.1, least: 1.5, most: 64 };

/** A longer copy of `array`, with room for what the rest of the text is likely to add. */
function grown<T extends Uint8Array | Uint32Array | Float64Array>(array: T, shareRead: number): T {
  if (array.length >= maxCells) refuse('too-large', `it has over ${maxCells} cells. Save it as npy`);
  const factor = Math.max(growth.least, Math.min(growth.margin / shareRead, growth.most));
  const longer = arrayLike(array, Math.min(maxCells, Math.ceil(factor * array.length)));
  longer.set(array);
  return longer;
}

const isBlank = (code: number, delimiter: number): boolean =>
  code <= Code.space &&
  (code === Code.space || code === Code.carriageReturn || (code === Code.tab && code !== delimiter));

/** Adds the row at `start` to the grid unless it is empty, and returns where it ends. */
function scanRow(grid: Grid, start: number): number {
  const { text, codes, dialect } = grid;
  const spaced = dialect.delimiter === ' ';
  const delimiter = spaced ? -1 : dialect.delimiter.charCodeAt(0);
  const mark = dialect.decimal === dialect.delimiter ? -1 : dialect.decimal.charCodeAt(0);

  let cell = grid.starts[grid.rows] as number;
  let filled = false;
  let plain = true;
  let at = start;
  for (; ; at++) {
    while (isBlank(codes[at] as number, delimiter)) at++;
    if (spaced && codes[at] === Code.lineEnd) break;
    if (cell === grid.values.length) {
      grid.values = grown(grid.values, at / text.length);
      grid.kinds = grown(grid.kinds, at / text.length);
    }
    const numberEnd = codes[at] === Code.quote ? scanQuotedNumber(grid, at, cell) : scanNumber(grid, at, mark, cell);
    let end = Math.max(numberEnd, at);
    let next = codes[end] as number;
    while (isBlank(next, delimiter)) next = codes[++end] as number;
    let kind: Kind = Kind.number;
    // A plain number ends at a delimiter, at a comment, or at blanks where those separate the cells.
    if (numberEnd >= 0 && (next === delimiter || next === Code.lineEnd)) at = end;
    else if (numberEnd >= 0 && end > numberEnd && next === Code.hash && codes[end + 1] === Code.space)
      at = lineEndAt(text, end);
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
    plain &&= kind === Kind.number;
    if (codes[at] === Code.lineEnd) break;
  }
  if (filled) {
    grid.places[grid.rows] = start;
    grid.plain[grid.rows] = plain ? 1 : 0;
    grid.starts[++grid.rows] = cell;
  }
  return at;
}

export function contentOf(bytes: Uint8Array): Content {
  const decoded = textOf(bytes);
  const ended = decoded.endsWith('\n') ? decoded : `${decoded}\n`;
  const text = ended.includes('\r') ? ended.replace(/\r(?!\n)/g, '\n') : ended;
  const unchanged = text === decoded && text.length === bytes.length;
  if (unchanged) return { text, codes: bytes };
  const codes = utf8(text);
  return { text, codes: codes.length === text.length ? codes : utf8(text.replace(/[^\0-~]/g, '?')) };
}

export function scanGrid({ text, codes }: Content, dialect: Dialect): Grid {
  const room = 4096;
  const grid: Grid = {
    text,
    codes,
    dialect,
    rows: 0,
    places: new Uint32Array(room),
    starts: new Uint32Array(room),
    plain: new Uint8Array(room),
    values: new Float64Array(room),
    kinds: new Uint8Array(room),
  };
  for (let at = 0; at < text.length; at++) {
    if (grid.rows + 1 === grid.starts.length) {
      grid.places = grown(grid.places, at / text.length);
      grid.starts = grown(grid.starts, at / text.length);
      grid.plain = grown(grid.plain, at / text.length);
    }
    const first = codes[at] as number;
    const numeric = first === Code.minus || (first >= Code.zero && first <= Code.nine);
    at = !numeric && commentAt(text, at) ? lineEndAt(text, at) : scanRow(grid, at);
  }
  return grid;
}
