// The cells of a table: where each one ends, and which number it spells.
import type { ReadOptions } from '../../read-options.ts';

export type Delimiter = NonNullable<ReadOptions['delimiter']>;

export interface Dialect {
  delimiter: Delimiter;
  decimal: '.' | ',';
  /** Whether the decimal mark is certain, so that the other mark can be taken for a thousands separator. */
  grouped: boolean;
}

/** What a cell holds. `missing` is a word such as NaN, which, unlike an empty cell, keeps its row in the table. */
export const Kind = { number: 0, empty: 1, missing: 2, text: 3 } as const;
export type Kind = (typeof Kind)[keyof typeof Kind];

function cellPattern(delimiter: Delimiter): RegExp {
  const [blanks, bare] =
    delimiter === ' ' ? ['[ \\t\\r]*', '[^ \\t\\n]*'] : [`[^\\S${delimiter}\\n]*`, `[^${delimiter}\\n]*`];
  const end = delimiter === ' ' ? '(?!\\S)' : `${blanks}(?![^${delimiter}\\n])`;
  // A quoted cell may have 5,000 characters on three lines, so that a stray quote cannot swallow the table.
  return new RegExp(
    `${blanks}(?:"((?:[^"\\n]|""|\\n(?![^"\\n]*\\n[^"\\n]*\\n[^"\\n]*\\n)){0,5000})"${end}|(${bare}))`,
    'y',
  );
}

export const delimiters: Delimiter[] = ['\t', ';', '|', ',', ' '];
const cellPatterns = new Map(delimiters.map((delimiter) => [delimiter, cellPattern(delimiter)]));

/** The cell that starts at `start`, without its quotes, and the place of the delimiter or line end after it. */
export function cellAt(text: string, start: number, delimiter: Delimiter): [cell: string, end: number] {
  const pattern = cellPatterns.get(delimiter) as RegExp;
  pattern.lastIndex = start;
  const [, quoted, bare = ''] = pattern.exec(text) as RegExpExecArray;
  return [(quoted?.replaceAll('""', '"') ?? bare).trim(), pattern.lastIndex];
}

/** The first `most` cells of the row that starts at `start`. */
export function cellsAt(text: string, start: number, delimiter: Delimiter, most = Infinity): string[] {
  const cells: string[] = [];
  for (let at = start; cells.length < most; ) {
    const [cell, end] = cellAt(text, at, delimiter);
    if (cell !== '' || delimiter !== ' ' || text[end - 1] === '"') cells.push(cell);
    if (end >= text.length || text[end] === '\n') break;
    at = end + 1;
  }
  return cells;
}

const spellings = {
  '.': { plain: /^[-+]?(\d+(\.\d*)?|\.\d+)([ed][-+]?\d+)?$/i, grouped: /^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/ },
  ',': { plain: /^[-+]?(\d+(,\d+)?|,\d+)([ed][-+]?\d+)?$/i, grouped: /^[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d+)?$/ },
};
/** Thousands separated by a mark that can mean nothing else. An ordinary space is one only before a decimal comma. */
const spacedThousands = /^[-+]?[1-9]\d{0,2}(([\u00a0\u202f\u2009'’]\d{3})+([.,]\d+)?|( \d{3})+,\d+)$/;

/** The number that a cell spells, or undefined. */
export function numberIn(cell: string, { decimal, grouped }: Omit<Dialect, 'delimiter'>): number | undefined {
  if (/^[-+−]?(inf|infinity|∞)$/i.test(cell)) return /^[-−]/.test(cell) ? -Infinity : Infinity;
  // East Asian keyboards type full-width digits.
  let text = cell.replace(/[−–]/g, '-').replace(/[！-～]/g, (character) => character.normalize('NFKC'));
  if (spacedThousands.test(text)) text = text.replace(/[\s'’]/g, '');
  else if (grouped && spellings[decimal].grouped.test(text)) text = text.replaceAll(decimal === '.' ? ',' : '.', '');
  return spellings[decimal].plain.test(text) ? Number(text.replace(',', '.').replace(/d/i, 'e')) : undefined;
}

const spreadsheetError = '#(?:N/?A|NV|DIV/0!|[A-Z]+[!?])';
const missingWord = new RegExp(`^([-+]?nan|n/?a|<na>|null|none|missing|\\?|${spreadsheetError})$`, 'i');

/** What a cell holds that spells no number. */
export function kindOfWord(cell: string): Kind {
  if (/^(\.|:?[-–—]*:?)$/.test(cell)) return Kind.empty;
  return missingWord.test(cell) ? Kind.missing : Kind.text;
}

const commentMark = new RegExp(`[ \\t]*(?!${spreadsheetError})(?:#+|%+|!|//|\`\`\`)`, 'y');

/** Where the text of the line at `start` begins if the line is a comment, and otherwise 0. */
export function commentAt(text: string, start: number): number {
  commentMark.lastIndex = start;
  return commentMark.test(text) ? commentMark.lastIndex : 0;
}

export function lineEndAt(text: string, start: number): number {
  const end = text.indexOf('\n', start);
  return end < 0 ? text.length : end;
}

/** The number, from 1, of the line that holds `place`. */
export function lineNumberAt(text: string, place: number): number {
  let line = 1;
  for (let at = lineEndAt(text, 0); at < place; at = lineEndAt(text, at + 1)) line++;
  return line;
}

const longestQuote = 40;

/** A user's text, short enough for a message. */
export const quote = (text: string): string =>
  JSON.stringify(text.length > longestQuote ? `${text.slice(0, longestQuote)}…` : text);
