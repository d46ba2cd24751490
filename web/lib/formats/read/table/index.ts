// Tables of numbers in text, as people and instruments save them.
import { sizeOf } from '../../../signals.ts';
import { type Bytes, readHead, readWhole, textOf } from '../../bytes/bytes.ts';
import { ambiguous, refuse, unsupported } from '../../bytes/refusals.ts';
import { withoutEntries } from '../../data/axis.ts';
import type { Dimension } from '../../data/metadata.ts';
import {
  type Context,
  checkChannelCount,
  lengthsOf,
  overrideAxes,
  type Piece,
  pictureAxes,
  type Stack,
} from '../../data/stack.ts';
import { stridedStack } from '../../data/strided.ts';
import { asChannels } from './axes.ts';
import { type Channels, channelsOf } from './channels.ts';
import { findDialect } from './dialect.ts';
import { contentOf, scanGrid } from './scan.ts';
import { type Sheet, sheetOf } from './sheet.ts';

/** A table is read as one string, and engines allow little more than this. */
export const maxTableBytes = 500e6;

/** The share of control characters beyond which a file is not text. Random bytes have about a tenth. */
const mostControls = 0.02;

const headBytes = 4096;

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
  const head = textOf(await readHead(file, headBytes));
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

/** All of a table's numbers as one picture, which is what the option `axes: ['y', 'x']` asks for. */
function asPicture({ height, width, rows }: Sheet): Channels {
  const pixels = new Float64Array(height * width);
  for (const [y, row] of rows().entries()) pixels.set(row, y * width);
  return { columns: [pixels], dimensions: pictureAxes(height, width), channelsIn: 'columns', axisColumn: false };
}

/** Each column is one channel along `axes`. A map that was listed column by column is turned upright. */
function stackOfColumns(columns: Float64Array[], axes: Dimension[]): Pick<Stack, 'layers' | 'plane' | 'read'> {
  const stacks = columns.map((column) =>
    stridedStack(async (start, count) => column.slice(start, start + count), axes),
  );
  const { layers, plane } = stacks[0] as Stack;
  const planes = sizeOf(lengthsOf(layers));
  async function read(wanted: number[], top: number, rows: number): Promise<Piece[]> {
    const pieceOf = (layer: number) => stacks[Math.floor(layer / planes)]?.read([layer % planes], top, rows) ?? [];
    return (await Promise.all(wanted.map(pieceOf))).flat();
  }
  return { layers: [{ name: 'channel', length: columns.length }, ...layers], plane, read };
}

/** Reads text that is known to be a table. */
export function stackOfTable(bytes: Uint8Array, context: Context): Stack {
  const content = contentOf(bytes);
  const dialect = findDialect(content.text, context);
  const sheet = sheetOf(scanGrid(content, dialect), context);
  const picture = `${context.axes?.map((axis) => (typeof axis === 'string' ? axis : axis.name))}` === 'y,x';
  const { columns, header, dimensions, channelAxis, ...reading } = picture
    ? asPicture(sheet)
    : channelsOf(sheet, context);
  if (columns.length === 0) ambiguous('as a table, it has an axis and no channel', asChannels);
  checkChannelCount(columns.length);
  const stored = picture ? dimensions : [{ name: 'channel', length: columns.length }, ...dimensions];
  const fileAxes = overrideAxes(stored, context.axes);
  if (!picture && (fileAxes[0]?.name !== 'channel' || fileAxes[0].length !== columns.length)) {
    refuse('bad-option', "for a table, the option 'axes' must start with 'channel', or be ['y', 'x']");
  }
  return {
    ...stackOfColumns(columns, picture ? fileAxes : fileAxes.slice(1)),
    names: header?.some(Boolean) ? header.map((name, c) => name || `Channel ${c + 1}`) : undefined,
    channelAxis,
    metadata: {
      format: 'table',
      fileAxes: fileAxes.map(withoutEntries),
      table: { ...reading, delimiter: dialect.delimiter, decimal: dialect.decimal },
      ...(sheet.notes.length > 0 && { notes: sheet.notes }),
    },
  };
}

export async function open(file: Bytes, context: Context): Promise<Stack> {
  await checkIsTable(file);
  return stackOfTable(await readWhole(file), context);
}
