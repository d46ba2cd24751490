// Tables of numbers in text, as people and instruments save them.
import type { Axis } from '../../../signals.ts';
import { type Bytes, readHead, readWhole, refuse, textOf, unsupported } from '../../bytes/bytes.ts';
import { isCounter } from '../../data/axis.ts';
import type { Dimension } from '../../data/metadata.ts';
import { type Context, checkChannelCount, lengthsOf, maxChannels, overrideAxes, type Stack } from '../../data/stack.ts';
import { findAxis, findPicture, type Positions } from './axes.ts';
import { findBody } from './body.ts';
import { findDialect } from './dialect.ts';
import { contentOf, scanGrid } from './grid.ts';
import { channelsOf, heightOf, positionsIn, transposed, withNumericHeader, withoutLeading } from './layout.ts';
import { type Page, pageOf, type Sheet } from './sheet.ts';

/** A table is read as one string, and engines allow little more than this. */
const maxBytes = 500e6;

/** Text that would pass for a table, and be misread as one. */
const impostors: [RegExp, string][] = [
  [/^\s*##TITLE\s*=.*^##JCAMP/ims, 'it is a JCAMP-DX file. Export it as CSV'],
  [/^# Created by Octave/, "it is in Octave's text format. Save it with save('-v7', …)"],
  [/^\s*[<{[]\s*[?!"[{]|^\s*<(html|svg)/i, 'it is XML, HTML or JSON. Export its numbers as CSV'],
  [/^P[1-7]\s+(#|\d+\s+\d+\s+\d)/, 'it is a Netpbm picture. Convert it to PNG or TIFF'],
  [/^%%MatrixMarket/, 'it is a Matrix Market file. Export its numbers as CSV'],
];

async function checkIsTable(file: Bytes): Promise<void> {
  if (file.size === 0) unsupported('it is empty');
  const head = textOf(await readHead(file, 4096));
  // Control characters, other than the blanks, escapes and end marks that text may hold.
  if (head.replace(/\P{Cc}|[\s\cZ]/gu, '').length > head.length / 50) {
    unsupported(
      'it is neither UTF-8 text nor in a format that Unblend knows. Save a table as UTF-8 CSV (not UTF-16), a ' +
        "MATLAB 4 file with save('-v7'), and give ENVI data together with their .hdr file",
    );
  }
  const impostor = impostors.find(([pattern]) => pattern.test(head));
  if (impostor) unsupported(impostor[1]);
  if (file.size > maxBytes) refuse('too-large', `a table may have ${maxBytes / 1e6} MB at most. Save it as npy`);
}

/** Takes the columns that are no channels, and the samples that have no position, out of a sheet. */
function channelsIn({ columns, header, notes }: Sheet, { used, gaps }: Positions): Sheet {
  const isChannel = (_: unknown, c: number): boolean => !used.includes(c);
  const placed = (column: Float64Array): Float64Array =>
    gaps ? column.filter((_, t) => Number.isFinite(gaps[t])) : column;
  if (gaps) notes.push('Samples that have no position on the axis are left out.');
  return { columns: columns.filter(isChannel).map(placed), header: header?.filter(isChannel), notes };
}

function channelAxisOf(header: string[] | undefined): Axis | undefined {
  const positions = positionsIn(header);
  if (positions?.from !== 0 || isCounter(positions.values)) return undefined;
  const { values, unit } = positions;
  return { name: unit === 'nm' ? 'wavelength' : 'position', values, ...(unit && { unit }) };
}

/** Reads the planes of channels that are in memory. */
function readerOfColumns(columns: Float64Array[], plane: Dimension[]): Stack['read'] {
  const [height = 1, width = 1] = lengthsOf(plane);
  const planes = (columns[0]?.length ?? 0) / (height * width);
  return async (layers, top, rows) =>
    layers.map((layer) => {
      const start = ((layer % planes) * height + top) * width;
      return { values: (columns[Math.floor(layer / planes)] as Float64Array).slice(start, start + rows * width) };
    });
}

/** All of a table's numbers as one picture, which is what the option `axes: ['y', 'x']` asks for. */
function asPicture({ height, width, rows, notes }: Page): [Sheet, Positions] {
  const pixels = new Float64Array(height * width);
  for (const [y, row] of rows().entries()) pixels.set(row, y * width);
  const dimensions = [
    { name: 'y', length: height },
    { name: 'x', length: width },
  ];
  return [
    { columns: [pixels], notes },
    { dimensions, used: [] },
  ];
}

function upright(page: Page): Sheet {
  if (page.width > 2 * maxChannels) checkChannelCount(page.width);
  return { ...page, columns: page.columns() };
}

/** A map of spectra has its channels in columns, however few its pixels are. */
const isMap = (page: Page): boolean =>
  page.height < page.width && page.width <= maxChannels && findPicture(upright(page)) !== undefined;

function arranged(page: Page, way: 'columns' | 'rows', { axisColumn }: Context): [Sheet, Positions] {
  const turned = way === 'rows' ? transposed(page, axisColumn !== false) : upright(page);
  const sheet = axisColumn === false ? turned : withNumericHeader(turned);
  const found = (axisColumn !== false && findPicture(sheet)) || findAxis(sheet, axisColumn);
  const positions = found ?? { dimensions: [{ name: 'sample', length: heightOf(sheet) }], used: [] };
  if (sheet.labels) sheet.notes.push('The column of text ahead of the numbers is left out.');
  const channels = channelsIn(sheet, positions);
  return [axisColumn === false ? channels : withoutLeading(channels), positions];
}

export async function openTable(file: Bytes, context: Context): Promise<Stack> {
  await checkIsTable(file);
  const content = contentOf(await readWhole(file));
  const dialect = findDialect(content.text, context);
  const grid = scanGrid(content, dialect);
  const page = pageOf(grid, findBody(grid), Boolean(context.delimiter ?? context.decimal));
  const picture = `${context.axes?.map((axis) => (typeof axis === 'string' ? axis : axis.name))}` === 'y,x';
  const way = context.channelsIn ?? (isMap(page) ? 'columns' : channelsOf(page));
  const [{ columns, header, notes }, { dimensions, used }] = picture ? asPicture(page) : arranged(page, way, context);
  if (columns.length === 0)
    unsupported("as a table, it has an axis and no channel. Set the option 'axisColumn' to false");
  checkChannelCount(columns.length);
  const stored = picture ? dimensions : [{ name: 'channel', length: columns.length }, ...dimensions];
  const fileAxes = overrideAxes(stored, context.axes);
  const inPlane = fileAxes.slice(-2).every(({ name }) => name === 'x' || name === 'y') ? 2 : 1;
  if (!picture && (fileAxes[0]?.name !== 'channel' || fileAxes[0].length !== columns.length)) {
    refuse('bad-option', "for a table, the option 'axes' must start with 'channel', or be ['y', 'x']");
  }
  return {
    layers: fileAxes.slice(0, -inPlane),
    plane: fileAxes.slice(-inPlane),
    names: header?.some(Boolean) ? header.map((name, c) => name || `Channel ${c + 1}`) : undefined,
    channelAxis: channelAxisOf(header),
    metadata: {
      format: 'table',
      fileAxes: fileAxes.map(({ values: _, ...axis }) => axis),
      table: { channelsIn: way, axisColumn: used.length > 0, delimiter: dialect.delimiter, decimal: dialect.decimal },
      ...(notes.length > 0 && { notes }),
    },
    read: readerOfColumns(columns, fileAxes.slice(-inPlane)),
  };
}
