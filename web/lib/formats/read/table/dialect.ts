// Finds a table's delimiter and decimal mark from lines all over the file.
import { ambiguous } from '../../bytes/refusals.ts';
import type { ReadOptions } from '../../read-options.ts';
import {
  cellsAt,
  commentAt,
  type Delimiter,
  type Dialect,
  delimiters,
  lineNumberAt,
  numberIn,
  quote,
} from './cells.ts';

const sampledLines = 128;
const sampledCells = 64;
/** The start of a line is enough to find its delimiter: this many characters, and this many cells. */
const [charactersTried, cellsTried] = [2000, 16];
/** If this many rows all have numbers like 1,234, those have three decimals: counts would not all stay in that range. */
const rowsOfFixedDecimals = 16;
/** A delimiter is good enough if it splits this share of the lines that the best one does. */
const nearlyAsGood = 0.6;

/** Where some lines start. A long line is drawn more often, so that a few spectra outweigh many short titles. */
function sampleLines(text: string): number[] {
  const starts: number[] = [];
  for (let i = 0, start = 0, from = 0; i < sampledLines; i++) {
    const place = Math.floor(((i + 0.5) / sampledLines) * text.length);
    const lineEnd = text.slice(from, place).lastIndexOf('\n');
    if (lineEnd >= 0) start = from + lineEnd + 1;
    from = place;
    if (!commentAt(text, start)) starts.push(start);
  }
  return starts;
}

const spellsNumber = (cell: string, decimal: Dialect['decimal']): boolean =>
  numberIn(cell, { decimal, grouped: true }) !== undefined;

const isNumeric = (cell: string): boolean => spellsNumber(cell, '.') || spellsNumber(cell, ',');

/** Whether a cell is what the wrong delimiter leaves: numbers with the right one between or beside them. */
function isRunTogether(cell: string): boolean {
  const parts = cell.split(/[\s,;|"]+/);
  return parts.length > 1 && parts.some(isNumeric) && parts.every((part) => part === '' || isNumeric(part));
}

function splitsWell(cells: string[]): boolean {
  const others = cells.filter((cell) => !isNumeric(cell));
  return cells.filter(Boolean).length > 1 && others.length < cells.length && !others.some(isRunTogether);
}

/** The first delimiter that splits nearly as many lines as the best: a label's space must not outvote a tab. */
function findDelimiter(text: string, starts: number[], decimal: ReadOptions['decimal']): Delimiter {
  const lines = starts.map((start) => text.slice(start, start + charactersTried).split('\n', 1)[0] as string);
  const usable = delimiters.filter((each) => lines.some((line) => each === ' ' || line.includes(each)));
  const scores = usable.map((each) => lines.filter((line) => splitsWell(cellsAt(line, 0, each, cellsTried))).length);
  const best = Math.max(...scores);
  const found = usable.find((_, i) => best > 0 && (scores[i] as number) >= nearlyAsGood * best) ?? ';';
  return found === ',' && decimal === ',' && !lines.some((line) => line.includes('"')) ? ';' : found;
}

function askAboutMark(cell: string, line: number): never {
  const [mark, other] = cell.includes(',') ? ([',', '.'] as const) : (['.', ','] as const);
  const name = mark === ',' ? 'comma' : 'point';
  ambiguous(
    `${quote(cell)} on line ${line} may have a decimal mark or a thousands separator`,
    { label: `The ${name} is a decimal mark`, options: { decimal: mark } },
    { label: `The ${name} separates thousands`, options: { decimal: other } },
  );
}

/** The decimal mark, and whether any cell proves it. */
function findDecimal(text: string, starts: number[], delimiter: Delimiter): Omit<Dialect, 'delimiter'> {
  const rows = starts.map((start) => cellsAt(text, start, delimiter, sampledCells));
  const cells = rows.flat();
  const proofs = (mark: '.' | ',', other: '.' | ','): number =>
    cells.filter((cell) => spellsNumber(cell, mark) && !spellsNumber(cell, other)).length;
  const [points, commas] = [proofs('.', ','), proofs(',', '.')];
  if (points + commas > 0) return { decimal: commas > points ? ',' : '.', grouped: true };

  // What is left are whole numbers, and numbers like 1,234. A point, or a comma between semicolons, is usually a
  // decimal mark. So is a comma that every one of many rows has, since programs write a fixed number of decimals.
  // A number like 987 in the same column suggests thousands instead.
  const manyRows = rows.length >= rowsOfFixedDecimals && delimiter !== ',';
  const isUsual = (cell: string): boolean => delimiter === ';' || cell.includes('.') || manyRows;
  const hasShort = (column: number): boolean => rows.some((row) => /^-?\d{1,3}$/.test(row[column] ?? ''));
  const isDoubtful = (cell: string, column: number): boolean =>
    /^[-+]?\d+[.,]\d{3}$/.test(cell) && (!isUsual(cell) || (delimiter !== ',' && hasShort(column)));
  for (const [r, row] of rows.entries()) {
    const cell = row.find(isDoubtful);
    if (cell !== undefined) askAboutMark(cell, lineNumberAt(text, starts[r] as number));
  }
  const marked = cells.find((cell) => /[.,]/.test(cell) && isNumeric(cell));
  // Where the sampled lines have only whole numbers, the rest decides, without the titles in the first eighth.
  const afterTitles = starts[Math.floor(starts.length / 8)];
  const comma = marked?.includes(',') ?? (delimiter !== ',' && /\d,\d/.test(text.slice(afterTitles)));
  return { decimal: comma ? ',' : '.', grouped: false };
}

export function findDialect(text: string, options: ReadOptions): Dialect {
  const starts = sampleLines(text);
  const declared = delimiters.find((each) => text.startsWith(`sep=${each}`));
  const { delimiter = declared ?? findDelimiter(text, starts, options.decimal), decimal } = options;
  return { delimiter, ...(decimal ? { decimal, grouped: true } : findDecimal(text, [...new Set(starts)], delimiter)) };
}
