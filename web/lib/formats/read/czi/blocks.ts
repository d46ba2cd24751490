// CZI's container: segments, of which the sub-blocks each hold one tile of one plane.
import type { TypedArray } from '../../../signals.ts';
import { type Bytes, type Chunk, checkWithin, fieldText, longAt, signatureOf, viewOf } from '../../bytes/bytes.ts';
import { type NumberType, toNumbers, widthOf } from '../../bytes/numbers.ts';
import { checkUnpacked, damaged, fetched, unsupported } from '../../bytes/refusals.ts';
import { unshuffleBytes } from '../../codecs/shuffle.ts';
import { withFiji } from '../unsupported.ts';

export interface SubBlock {
  position: number;
  /** The length of its entry in the directory, which its own header repeats. */
  entryBytes: number;
  pixelType: number;
  compression: number;
  /** Where it starts along each dimension, by the dimension's letter. */
  starts: Record<string, number>;
  /** As stored. */
  width: number;
  height: number;
  /** Its downsampling factor: 1, unless it belongs to a pyramid. */
  downsampling: number;
}

export interface PixelType {
  type: NumberType;
  samples: number;
}

/** Where a segment's head, which starts with its name, keeps the bytes that are allocated and those that are used. */
const segmentPlaces = { allocated: 16, used: 24 };
const segmentHead = 32;
/** A sub-block starts with the length of its metadata. Its directory entry comes again after the length of its data. */
const subBlockPlaces = { dataLength: 8, entry: 16 };
/** The bytes that each kind of segment has, at least, between that head and its content. */
const bodyHeads = { metadata: 256, directory: 128, subBlock: 256 };
/** Where the file's header points to the directory and to the metadata. */
const pointers = { directory: 84, metadata: 92 };

const pixelTypes: Record<number, PixelType> = {
  0: { type: 'u1', samples: 1 },
  1: { type: 'u2', samples: 1 },
  2: { type: 'f4', samples: 1 },
  3: { type: 'u1', samples: 3 },
  4: { type: 'u2', samples: 3 },
  8: { type: 'f4', samples: 3 },
  12: { type: 'i4', samples: 1 },
  13: { type: 'f8', samples: 1 },
};

export const compressions = { none: 0, jpegXr: 4, zstd: 5, zstdWithHeader: 6 };
/** Neither Zstandard nor JPEG XR shrinks data by more than this. */
const highestRatio = 2 ** 15;

export const startOf = ({ starts }: SubBlock, letter: string): number => starts[letter] ?? 0;

export const pixelTypeOf = ({ pixelType }: SubBlock): PixelType =>
  pixelTypes[pixelType] ?? unsupported(`it is a CZI file with complex pixels or with alpha. ${withFiji}`);

/** The first `length` bytes of a segment's body, and the length of all of it. */
async function segmentAt(file: Bytes, position: number, name: string, length: number) {
  const bytes = await file.read(position, segmentHead + length);
  if (fieldText(bytes.subarray(0, segmentPlaces.allocated)) !== name) damaged(`it has no ${name} at byte ${position}`);
  const view = viewOf(bytes);
  return {
    body: viewOf(bytes.subarray(segmentHead)),
    size: longAt(view, segmentPlaces.used) || longAt(view, segmentPlaces.allocated),
  };
}

const pointerAt = async (file: Bytes, at: number): Promise<number> => longAt(viewOf(await file.read(at, 8)), 0);

export async function xmlOf(file: Bytes): Promise<string> {
  const position = await pointerAt(file, pointers.metadata);
  if (position === 0) return '';
  const { body } = await segmentAt(file, position, 'ZISRAWMETADATA', 4);
  return new TextDecoder().decode(
    await file.read(position + segmentHead + bodyHeads.metadata, body.getUint32(0, true)),
  );
}

/** Where an entry of the directory keeps its fields. A record for each dimension follows them. */
const entryPlaces = { pixelType: 2, position: 6, filePart: 14, compression: 18, dimensionCount: 28, dimensions: 32 };
/** The same for a dimension's record, which starts with its letter. */
const dimensionPlaces = { start: 4, size: 8, storedSize: 16, end: 20 };

function subBlockOf(entry: Chunk): SubBlock {
  const view = viewOf(entry);
  const whole = (at: number): number => view.getInt32(at, true);
  if (signatureOf(entry, 0, 2) !== 'DV') damaged('its list of tiles is broken');
  if (whole(entryPlaces.filePart) !== 0) unsupported(`it is one part of a CZI recording in several files. ${withFiji}`);
  const starts: Record<string, number> = {};
  const sides: Record<string, { size: number; stored: number }> = {};
  for (let at = entryPlaces.dimensions; at < entry.length; at += dimensionPlaces.end) {
    const [letter, size] = [signatureOf(entry, at, 1), whole(at + dimensionPlaces.size)];
    const stored = whole(at + dimensionPlaces.storedSize) || size;
    const inPlane = letter === 'X' || letter === 'Y';
    if (inPlane ? stored > size : size > 1 && letter !== 'M') {
      unsupported(`it is a CZI line scan or localisation image, whose tiles are no plain planes. ${withFiji}`);
    }
    starts[letter] = whole(at + dimensionPlaces.start);
    if (inPlane) sides[letter] = { size, stored };
  }
  const { X: across, Y: down } = sides;
  if (!across || !down || across.stored < 1 || down.stored < 1) damaged('one of its tiles has no size');
  return {
    position: longAt(view, entryPlaces.position),
    entryBytes: entry.length,
    pixelType: whole(entryPlaces.pixelType),
    compression: whole(entryPlaces.compression),
    starts,
    width: across.stored,
    height: down.stored,
    downsampling: (across.size + down.size) / (across.stored + down.stored),
  };
}

export async function subBlocksOf(file: Bytes): Promise<SubBlock[]> {
  const position = await pointerAt(file, pointers.directory);
  const { body, size } = await segmentAt(file, position, 'ZISRAWDIRECTORY', 4);
  const entries = await file.read(position + segmentHead, size);
  const view = viewOf(entries);
  const blocks: SubBlock[] = [];
  for (let i = 0, at = bodyHeads.directory; i < body.getUint32(0, true); i++) {
    const length = entryPlaces.dimensions + dimensionPlaces.end * view.getUint32(at + entryPlaces.dimensionCount, true);
    checkWithin({ size }, at, length);
    blocks.push(subBlockOf(entries.subarray(at, at + length)));
    at += length;
  }
  return blocks;
}

function rowBytesOf(block: SubBlock): number {
  const { type, samples } = pixelTypeOf(block);
  return block.width * samples * widthOf(type);
}

export function checkSubBlock(file: Bytes, block: SubBlock): void {
  const { compression, position, width, height } = block;
  if (!Object.values(compressions).includes(compression)) {
    const name = { 1: 'JPEG', 2: 'LZW' }[compression] ?? `number ${compression}`;
    unsupported(`it is a CZI file whose compression is ${name}. ${withFiji}`);
  }
  const ratio = compression === compressions.none ? 1 : highestRatio;
  checkWithin(file, position, Math.ceil((height * rowBytesOf(block)) / ratio));
  if (ratio > 1) checkUnpacked(width * height);
}

async function dataOf(file: Bytes, { position, entryBytes }: SubBlock): Promise<{ offset: number; length: number }> {
  const { body } = await segmentAt(file, position, 'ZISRAWSUBBLOCK', subBlockPlaces.entry);
  const headBytes = Math.max(bodyHeads.subBlock, subBlockPlaces.entry + entryBytes);
  const offset = position + segmentHead + headBytes + body.getUint32(0, true);
  return { offset, length: longAt(body, subBlockPlaces.dataLength) };
}

/** Some rows of an uncompressed sub-block. Colours are in the order blue, green, red. */
export async function plainRows(file: Bytes, block: SubBlock, top: number, rows: number): Promise<TypedArray> {
  const { offset, length } = await dataOf(file, block);
  const rowBytes = rowBytesOf(block);
  if (length < block.height * rowBytes) damaged('one of its tiles is too short');
  return toNumbers(await file.read(offset + top * rowBytes, rows * rowBytes), pixelTypeOf(block).type, true);
}

/** The pictures in a pyramid may be this many pixels wider or narrower than the directory says, from rounding. */
const roundingPixels = 2;

/** A decoded picture, cut or padded to the size that the directory gives it. */
function fitted(block: SubBlock, { width, height, bytes }: { width: number; height: number; bytes: Chunk }): Chunk {
  const [rowBytes, decodedRowBytes] = [rowBytesOf(block), rowBytesOf({ ...block, width })];
  const misfit = Math.max(Math.abs(width - block.width), Math.abs(height - block.height));
  if (misfit > (block.downsampling > 1 ? roundingPixels : 0) || bytes.length !== height * decodedRowBytes) {
    damaged('its JPEG XR data do not fit its header');
  }
  if (misfit === 0) return bytes;
  const resized = new Uint8Array(block.height * rowBytes);
  for (let y = 0; y < Math.min(height, block.height); y++) {
    resized.set(bytes.subarray(y * decodedRowBytes).subarray(0, Math.min(rowBytes, decodedRowBytes)), y * rowBytes);
  }
  return resized;
}

async function fromJpegXr(packed: Chunk, block: SubBlock): Promise<TypedArray> {
  const { type, samples } = pixelTypeOf(block);
  const decoded = await (await fetched(import('../../codecs/jpeg-xr.ts'))).decodeJpegXr(packed);
  const values = toNumbers(fitted(block, decoded), type, true);
  if (samples === 1 || decoded.pixelInfo.bgr) return values;
  for (let t = 0; t < values.length; t += 3) {
    const red = values[t] as number;
    values[t] = values[t + 2] as number;
    values[t + 2] = red;
  }
  return values;
}

/** All of a compressed sub-block. Colours are in the order blue, green, red. */
export async function unpackSubBlock(file: Bytes, block: SubBlock): Promise<TypedArray> {
  const { offset, length } = await dataOf(file, block);
  const packed = await file.read(offset, length);
  if (block.compression === compressions.jpegXr) return fromJpegXr(packed, block);
  const { type } = pixelTypeOf(block);
  // The header starts with its own length. If that is 3, its last byte says whether all the low bytes come first.
  const header = packed.subarray(0, block.compression === compressions.zstdWithHeader ? packed[0] : 0);
  const bytes = new Uint8Array(block.height * rowBytesOf(block));
  await (await fetched(import('../../codecs/zstd.ts'))).unpackZstd(packed.subarray(header.length), bytes);
  const lowBytesFirst = type === 'u2' && header.length === 3 && (header[2] as number) & 1;
  return toNumbers(lowBytesFirst ? unshuffleBytes(bytes, 2) : bytes, type, true);
}
