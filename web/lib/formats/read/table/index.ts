// Tables of numbers in text, as people and instruments save them.
import { type Bytes, readHead, readWhole, textOf } from '../../bytes/bytes.ts';
import { ambiguous, refuse, unsupported } from '../../bytes/refusals.ts';
import type { Axis, Dimension } from '../../data/metadata.ts';
import {
  type Context,
  checkChannelCount,
  lengthsOf,
  maxChannels,
  overrideAxes,
  pictureAxes,
  type Stack,
} from '../../data/stack.ts';
import { isCounter } from '../../data/trends.ts';
import { asChannels, findAxis, type Positions } from './axes.ts';
import { findDialect } from './dialect.ts';
import {
  channelsOf,
  leftOutNote,
  positionsIn,
  startsWithIndex,
  type Table,
  transposed,
  upright,
  withNumericHeader,
} from './layout.ts';
import { findPicture, fromLongForm } from './maps.ts';
import { contentOf, scanGrid } from './scan.ts';
import { type Sheet, sheetOf } from './sheet.ts';

/** A table is read as one string, and engines allow little more than this. */
export const maxTableBytes = 500e6;

/** The share of control characters beyond which a file is not text. Random bytes have about a tenth. */
const mostControls = 0.02;

/** Text that would pass for a table, and be misread as one. */
const otherTexts: [RegExp, string][] = [
  [/^##TITLE\s*=.*^##JCAMP/ims, 'it is a JCAMP-DX file with other text ahead of ##TITLE. Take that out'],
  [/^# Created by Octave/, "it is in Octave's text format. Save it with save('-v7', …)"],
  [/^\s*[<{[]\s*[?!"[{]|^\s*<(html|svg)/i, 'it is XML, HTML or JSON. Export its numbers as CSV'],
  [/^P[1-7]\s+(#|\d+\s+\d+\s+\d)/, 'it is a Netpbm picture. Convert it to PNG or TIFF'],
  [/^%%MatrixMarket/, 'it is a Matrix Market file. Export its numbers as CSV'],
];

async function checkIsTable(file: Bytes): Promise<void> {
  if (file.size === 0) unsupported('it is empty');
  const head = textOf(await readHead(file, 4096));
  // ASCII's control characters, other than the blanks and the end mark that text may hold.
  const controls = head.replace(/[ -\uffff\s\cZ]/g, '').length;
  if (controls > mostControls * head.length) {
    unsupported(
      'it is neither text nor in a format that Unblend knows. Save a table as CSV, a ' +
        "MATLAB 4 file with save('-v7'), and give ENVI data together with their .hdr file",
    );
  }
  const other = otherTexts.find(([pattern]) => pattern.test(head));
  if (other) unsupported(other[1]);
  if (file.size > maxTableBytes)
    refuse('too-large', `a table may have ${maxTableBytes / 1e6} MB at most. Save it as npy`);
}

/** A table's channels, and where their samples lie. */
interface Channels extends Pick<Table, 'columns' | 'header'> {
  dimensions: Dimension[];
  channelAxis?: Axis;
  channelsIn: 'columns' | 'rows';
  axisColumn: boolean;
}

/** Takes the columns that are no channels, and the samples that have no position, out of a table. */
function channelsAt({ columns, header, notes }: Table, { used, gaps }: Positions, keepAll: boolean) {
  const positions = positionsIn(header);
  const spectrum = positions && !isCounter(positions.values) ? positions : undefined;
  const describesRows = (c: number): boolean =>
    spectrum ? c < spectrum.from || c >= spectrum.from + spectrum.values.length : c === 0 && startsWithIndex(header);
  const unused = [...columns.keys()].filter((c) => !used.includes(c));
  const kept = unused.filter((c) => keepAll || !describesRows(c));
  if (kept.length < unused.length) notes.push(leftOutNote(unused.length - kept.length));
  if (gaps) notes.push('Samples that have no position on the axis are left out.');
  const placed = (column: Float64Array): Float64Array =>
    gaps ? column.filter((_, t) => Number.isFinite(gaps[t])) : column;
  return {
    columns: kept.map((c) => placed(columns[c] as Float64Array)),
    header: header && kept.map((c) => header[c] as string),
  };
}

function channelAxisOf(header: string[] | undefined): Axis | undefined {
  const positions = positionsIn(header);
  if (positions?.from !== 0 || isCounter(positions.values)) return undefined;
  const { values, unit } = positions;
  return { name: unit === 'nm' ? 'wavelength' : 'position', values, ...(unit && { unit }) };
}

/** A map of spectra has its channels in columns, however few its pixels are. */
const isMap = (sheet: Sheet): boolean =>
  sheet.height < sheet.width && sheet.width <= maxChannels && findPicture(upright(sheet)) !== undefined;

/** `spectralAxis` is given for a sheet that was in long form. */
function channelsOfSheet(sheet: Sheet, context: Context, spectralAxis?: Axis): Channels {
  const { axisColumn, several } = context;
  const keepAll = axisColumn === false;
  const channelsIn = (!spectralAxis && context.channelsIn) || (isMap(sheet) ? 'columns' : channelsOf(sheet));
  const turned = channelsIn === 'rows' ? transposed(sheet, !keepAll) : upright(sheet);
  const table = keepAll || context.header === false ? turned : withNumericHeader(turned);
  const picture = keepAll ? undefined : findPicture(table);
  const long = !keepAll && !picture && !spectralAxis && channelsIn === 'columns' && fromLongForm(table);
  if (long) return { ...channelsOfSheet(long.sheet, { several }, long.axis), channelsIn, axisColumn: true };
  const positions = picture ||
    (!keepAll && findAxis(table, axisColumn, several)) || {
      dimensions: [{ name: 'sample', length: table.columns[0]?.length ?? 0 }],
      used: [],
    };
  if (table.labels) table.notes.push('The column of text that names the rows is left out.');
  // Beside an axis of wavelengths, numbers in the header are the spectra's names, and "blank" is one more of them.
  const alongSpectrum = /^(wave|raman|m\/z)/i.test(positions.dimensions[0]?.name ?? '');
  const { columns, header } = channelsAt(table, positions, keepAll || channelsIn === 'rows' || alongSpectrum);
  const channelAxis = channelAxisOf(header);
  return {
    columns,
    header,
    dimensions: positions.dimensions.map((each) => (channelsIn === 'rows' ? { ...each, ...spectralAxis } : each)),
    channelAxis: channelAxis && channelsIn === 'columns' ? { ...channelAxis, ...spectralAxis } : channelAxis,
    channelsIn,
    axisColumn: positions.used.length > 0,
  };
}

/** All of a table's numbers as one picture, which is what the option `axes: ['y', 'x']` asks for. */
function asPicture({ height, width, rows }: Sheet): Channels {
  const pixels = new Float64Array(height * width);
  for (const [y, row] of rows().entries()) pixels.set(row, y * width);
  return { columns: [pixels], dimensions: pictureAxes(height, width), channelsIn: 'columns', axisColumn: false };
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

/** Reads text that is known to be a table. */
export function stackOfTable(bytes: Uint8Array, context: Context): Stack {
  const content = contentOf(bytes);
  const dialect = findDialect(content.text, context);
  const sheet = sheetOf(scanGrid(content, dialect), context);
  const picture = `${context.axes?.map((axis) => (typeof axis === 'string' ? axis : axis.name))}` === 'y,x';
  const { columns, header, dimensions, channelAxis, ...reading } = picture
    ? asPicture(sheet)
    : channelsOfSheet(sheet, context);
  if (columns.length === 0) ambiguous('as a table, it has an axis and no channel', asChannels);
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
    channelAxis,
    metadata: {
      format: 'table',
      fileAxes: fileAxes.map(({ values: _, ...axis }) => axis),
      table: { ...reading, delimiter: dialect.delimiter, decimal: dialect.decimal },
      ...(sheet.notes.length > 0 && { notes: sheet.notes }),
    },
    read: readerOfColumns(columns, fileAxes.slice(-inPlane)),
  };
}

export async function open(file: Bytes, context: Context): Promise<Stack> {
  await checkIsTable(file);
  return stackOfTable(await readWhole(file), context);
}
