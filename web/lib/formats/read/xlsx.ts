// Excel workbooks. A sheet is turned into text with tabs between its cells, and read as any other table is.
import { type Bytes, readWhole, textOf, utf8 } from '../bytes/bytes.ts';
import { damaged, refuse, unsupported } from '../bytes/refusals.ts';
import { elementsOf, plainText } from '../codecs/xml.ts';
import type { Context, Stack } from '../data/stack.ts';
import { maxTableBytes, stackOfTable } from './table/index.ts';

/** What a workbook's sheets refer to. */
interface Shared {
  strings: string[];
  /** For each style, whether it shows a number as a date or a time of day. */
  isDate: boolean[];
}

/** Excel's own limits. */
const [maxRows, maxColumns] = [2 ** 20, 2 ** 14];

/** The first and the last of each run of built-in formats that show dates or times (ECMA-376, 18.8.30). */
const dateFormats = [
  [14, 22],
  [45, 47],
] as const;

/** The text of a shared or inline string, which may be in several runs. Phonetic hints are left out. */
const stringOf = (xml: string): string =>
  elementsOf(xml.replace(/<(\w+:)?rPh\b.*/s, ''), 't')
    .map(({ content }) => plainText(content))
    .join('');

function dateStylesOf(xml: string): boolean[] {
  const codes = new Map(
    elementsOf(xml, 'numFmt').map(({ attributes }) => [Number(attributes.numFmtId), attributes.formatCode ?? '']),
  );
  return elementsOf(elementsOf(xml, 'cellXfs')[0]?.content ?? '', 'xf').map(({ attributes }) => {
    const id = Number(attributes.numFmtId);
    const builtIn = dateFormats.some(([first, last]) => id >= first && id <= last);
    // Quoted text, colours and escaped letters in a format's code say nothing about the number.
    return builtIn || /[dmyhs]/i.test(codes.get(id)?.replace(/"[^"]*"|\[[^\]]*\]|[\\_*]./g, '') ?? '');
  });
}

/** The place, from 0, of the column in an address such as AB12. */
const columnOf = (address: string): number =>
  [...address.replace(/\d+$/, '')].reduce(
    (place, letter) => 26 * place + letter.charCodeAt(0) - 'A'.charCodeAt(0) + 1,
    0,
  ) - 1;

/** A cell's type is n for a number, e for an error, b for true or false, and s for one of the shared strings. */
function cellText(attributes: string, content: string, { strings, isDate }: Shared): string {
  const type = /\bt="(\w+)"/.exec(attributes)?.[1] ?? 'n';
  const value = /<(?:\w+:)?v\b[^>]*>([^<]*)/.exec(content)?.[1] ?? '';
  if (type === 'e') return 'NaN';
  if (type === 'b') return value === '1' ? 'TRUE' : 'FALSE';
  if (type === 'n') {
    // A date is text in any other table, and must not pass for a measurement here.
    if (value && isDate[Number(/\bs="(\d+)"/.exec(attributes)?.[1] ?? 0)]) return 'date';
    return value && `${Number(value)}`;
  }
  const shared =
    type === 's' && value
      ? (strings[Number(value)] ?? damaged('a cell refers to text that it does not hold'))
      : undefined;
  const text = shared ?? (type === 'inlineStr' ? stringOf(content) : plainText(value));
  return text.includes('"') ? `"${text.replace(/\s+/g, ' ').replaceAll('"', '""')}"` : text.replace(/[\t\r\n]+/g, ' ');
}

/** The cells by row and column. Empty ones are not stored, so each is placed by its address. */
function rowsOf(xml: string, shared: Shared): string[][] {
  const rows: string[][] = [];
  for (const { attributes, content } of elementsOf(xml, 'row')) {
    const cells: string[] = [];
    let column = -1;
    for (const [, list = '', inner = ''] of content.matchAll(/<(?:\w+:)?c\b([^>]*?)(?:\/>|>(.*?)<\/(?:\w+:)?c>)/gs)) {
      const address = /\br="([A-Z]+\d+)"/.exec(list)?.[1];
      column = address ? columnOf(address) : column + 1;
      if (column >= maxColumns) damaged('a cell has no possible address');
      const text = cellText(list, inner, shared);
      if (text) cells[column] = text;
    }
    const row = attributes.r ? Number(attributes.r) - 1 : rows.length;
    if (!(row >= 0 && row < maxRows)) damaged('a row has no possible number');
    rows[row] = cells;
  }
  return rows;
}

/** Every row is made as long as the longest, as when a sheet is saved as text. An empty row stays an empty line. */
function textOfRows(rows: string[][], [height = 0, width = 0]: number[]): string {
  if (height * width > maxTableBytes)
    refuse('too-large', `its sheet spans ${height} × ${width} cells. Save the numbers alone`);
  return Array.from(rows, (cells = []) =>
    cells.length > 0 ? cells.join('\t') + '\t'.repeat(width - cells.length) : '',
  ).join('\n');
}

export async function open(entries: Bytes[], context: Context): Promise<Stack> {
  const partOf = async (path: string): Promise<string> => {
    const entry = entries.find(({ name }) => name === path);
    if (entry && entry.size > maxTableBytes)
      refuse('too-large', 'one of its sheets is too large to unpack. Save it as CSV');
    return entry ? textOf(await readWhole(entry)) : '';
  };
  const strings = elementsOf(await partOf('xl/sharedStrings.xml'), 'si').map(({ content }) => stringOf(content));
  const shared = { strings, isDate: dateStylesOf(await partOf('xl/styles.xml')) };
  const links = elementsOf(await partOf('xl/_rels/workbook.xml.rels'), 'Relationship');
  const sheets = [];
  for (const { attributes } of elementsOf(await partOf('xl/workbook.xml'), 'sheet')) {
    const id = Object.entries(attributes).find(([key]) => key.endsWith(':id'))?.[1];
    const target = links.find((link) => link.attributes.Id === id)?.attributes.Target ?? '';
    const rows = rowsOf(await partOf(target.startsWith('/') ? target.slice(1) : `xl/${target}`), shared);
    const filled = rows.filter(({ length }) => length > 0);
    const shape = [filled.length, filled.reduce((most, { length }) => Math.max(most, length), 0)];
    const numbers = filled.reduce((sum, cells) => sum + cells.filter((cell) => /^-?[\d.]/.test(cell)).length, 0);
    if (numbers > 0) sheets.push({ name: attributes.name ?? '', shape, rows, numbers });
  }
  if (sheets.length === 0) unsupported('it is a workbook that holds no numbers');
  const { variable = sheets.reduce((best, each) => (each.numbers > best.numbers ? each : best)).name } = context;
  const sheet =
    sheets.find(({ name }) => name === variable) ??
    refuse(
      'bad-option',
      `it has no sheet of numbers named "${variable}", but has ${sheets.map(({ name }) => name).join(', ')}`,
    );
  const text = textOfRows(sheet.rows, sheet.shape);
  // A workbook's numbers have a decimal point. Only numbers that were typed as text may have a comma.
  const decimal = context.decimal ?? (/(^|\t)-?\d+,\d/m.test(text) ? undefined : '.');
  const stack = stackOfTable(utf8(text), { ...context, delimiter: '\t', decimal });
  const chosen =
    sheets.length > 1 && context.variable === undefined ? [`Of the workbook's sheets, "${variable}" is read.`] : [];
  const notes = [...chosen, ...(stack.metadata.notes ?? [])];
  const variables = sheets.map(({ name, shape }) => ({ name, shape }));
  return {
    ...stack,
    metadata: { ...stack.metadata, format: 'xlsx', variable, variables, ...(notes.length > 0 && { notes }) },
  };
}
