// How one page's samples are stored, checked against what the file holds.
import { type Chunk, checkWithin, viewOf } from '../../bytes/bytes.ts';
import { isNumberType, type NumberType } from '../../bytes/numbers.ts';
import { checkUnpacked, damaged, unsupported } from '../../bytes/refusals.ts';
import { type Codec, codecOf, compressions } from './codecs.ts';
import type { Directory } from './directory.ts';
import { photometrics } from './tags.ts';

/** A segment is a strip or a tile. They run across, then down, then through the samples if those lie apart. */
export interface Page {
  directory: Directory;
  width: number;
  height: number;
  samples: number;
  /** The samples of a pixel that lie together: all, or one. */
  interleaved: number;
  bits: number;
  /** What holds a sample once it is unpacked. */
  type: NumberType;
  photometric: number;
  codec: Codec;
  predictor: number;
  reversedBits: boolean;
  jpegTables: Chunk;
  segmentWidth: number;
  segmentHeight: number;
  /** The bytes of one row of a segment, uncompressed. */
  rowBytes: number;
  offsets: number[];
  /** 0 for a segment that was never written. */
  lengths: number[];
}

const advice = 'Save it as a plain TIFF, for instance with Fiji or GDAL';
const otherColours: Record<number, string> = {
  8: 'CIELab colours',
  10: 'ITULab colours',
  32803: "a camera's raw mosaic",
  32844: 'LogL values',
  32845: 'LogLuv colours',
};
/** The most bytes that a segment which was never written may stand for. */
const maxEmptySegment = 2 ** 24;

const sampleFormats = { unsigned: 1, signed: 2, float: 3, undefined: 4, complexInteger: 5, complexFloat: 6 };
const typeLetters = {
  [sampleFormats.unsigned]: 'u',
  [sampleFormats.signed]: 'i',
  [sampleFormats.float]: 'f',
  [sampleFormats.undefined]: 'u',
};
export const predictors = { none: 1, differences: 2, floatingPoint: 3 };
/** The values of the tags `planar` and `fillOrder` that are not the usual ones. */
const [separatePlanes, lowestBitFirst] = [2, 2];
/** No samples lie within the file's header. */
const fileHeaderBytes = 8;

const isCount = (value: number): boolean => Number.isInteger(value) && value > 0;

async function bitsOf(directory: Directory, samples: number): Promise<number[]> {
  const bits = await directory.numbers('bits');
  if (bits.length !== 2 || bits[0] === bits[1] || directory.count('lsm') === 0) return bits.slice(0, samples);
  // For two channels Zeiss writes an offset, although the values would fit in its place.
  const view = viewOf(await directory.file.read((bits[0] as number) + 65536 * (bits[1] as number), 4));
  return [view.getUint16(0, true), view.getUint16(2, true)];
}

async function sampleTypeOf(directory: Directory, samples: number, lsm: boolean): Promise<Pick<Page, 'bits' | 'type'>> {
  const [bits = 1, ...otherBits] = await bitsOf(directory, samples);
  const [format = lsm && bits === 32 ? sampleFormats.float : sampleFormats.unsigned, ...otherFormats] =
    await directory.numbers('sampleFormat');
  if (otherBits.some((other) => other !== bits) || otherFormats.some((other) => other !== format)) {
    unsupported(`the samples of its pixels differ in type or depth. ${advice}`);
  }
  if (format === sampleFormats.complexInteger || format === sampleFormats.complexFloat)
    unsupported('its samples are complex. Save their magnitudes');
  const kind = typeLetters[format];
  const type = `${kind}${kind === 'u' && bits < 16 ? Math.ceil(bits / 8) : bits / 8}`;
  if (!isNumberType(type) || bits === 24) {
    unsupported(`its samples are ${bits}-bit ${kind === 'f' ? 'floats' : 'integers'} of an unusual kind. ${advice}`);
  }
  return { bits, type };
}

async function photometricOf(directory: Directory, codec: Codec): Promise<number> {
  const photometric = await directory.number('photometric', photometrics.grey);
  if (otherColours[photometric]) unsupported(`it holds ${otherColours[photometric]}. Convert it to RGB`);
  if (photometric === photometrics.yCbCr && !codec.pictorial) {
    const [across = 2, down = 2] = await directory.numbers('subsampling');
    if (across * down !== 1) unsupported('it holds subsampled YCbCr colours. Convert it to RGB');
  }
  return photometric;
}

export const segmentsAcross = (page: Page): number => Math.ceil(page.width / page.segmentWidth);

export const segmentsDown = (page: Page): number => Math.ceil(page.height / page.segmentHeight);

/** The rows of a segment that lie within the picture. */
export function rowsOfSegment(page: Page, segment: number): number {
  const top = (Math.floor(segment / segmentsAcross(page)) % segmentsDown(page)) * page.segmentHeight;
  return Math.min(page.segmentHeight, page.height - top);
}

/** The length of each segment, once it is sure that the file holds them all. */
function checkedLengths(page: Page, lsm: boolean): number[] {
  const { directory, codec, offsets } = page;
  const count = (segmentsAcross(page) * segmentsDown(page) * page.samples) / page.interleaved;
  if (offsets.length < count) damaged(`it has too few strips or tiles for ${page.width} × ${page.height} pixels`);
  return offsets.slice(0, count).map((offset, segment) => {
    const unpacked = rowsOfSegment(page, segment) * page.rowBytes;
    const stated = page.lengths[segment];
    // GDAL gives a segment that it never wrote no offset. Aperio's scanners leave it the offset of the next tile.
    const neverWritten = stated === 0 && (offset === 0 || codec.pictorial);
    if (neverWritten && !lsm && unpacked <= maxEmptySegment) return 0;
    // Zeiss states the length before compression, which at worst doubles it.
    const length =
      lsm && codec.unpack ? Math.min(2 * unpacked + 8, directory.file.size - offset) : (stated ?? unpacked);
    if (offset < fileHeaderBytes || length * codec.ratio < unpacked) {
      damaged(`it is too short for ${page.width} × ${page.height} pixels`);
    }
    const used = codec.unpack ? length : unpacked;
    checkWithin(directory.file, offset, used);
    return used;
  });
}

/** `first` is the file's first directory, which alone says whether Zeiss wrote it. */
export async function pageOf(directory: Directory, first: Directory): Promise<Page> {
  const lsm = first.count('lsm') > 0;
  const [width, height] = [await directory.number('width'), await directory.number('height')];
  const samples = await directory.number('samples', 1);
  const tiled = directory.count('tileWidth') > 0;
  const segmentWidth = tiled ? await directory.number('tileWidth') : width;
  const segmentHeight = tiled
    ? await directory.number('tileHeight')
    : Math.min((await directory.number('rowsPerStrip')) || height, height);
  if (![width, height, samples, segmentWidth, segmentHeight].every(isCount)) {
    damaged('its header describes no possible picture');
  }
  if ((await directory.number('depth')) > 1) unsupported(`its pages are volumes, by the tag ImageDepth. ${advice}`);
  const compression = await directory.number('compression', compressions.none);
  const codec = codecOf(compression);
  const { bits, type } = await sampleTypeOf(lsm ? first : directory, samples, lsm);
  const interleaved = (await directory.number('planar')) === separatePlanes ? 1 : samples;
  if (codec.unpack) checkUnpacked(segmentWidth * segmentHeight * interleaved);
  const predictor =
    codec.unpack && !codec.pictorial ? await directory.number('predictor', predictors.none) : predictors.none;
  if (predictor > predictors.floatingPoint || (predictor > predictors.none && bits % 8 !== 0)) {
    unsupported(`it uses predictor ${predictor} on ${bits}-bit samples. ${advice}`);
  }
  const asTiles = directory.count('tileOffsets') > 0;
  const page: Page = {
    directory,
    width,
    height,
    samples,
    interleaved,
    bits,
    type,
    photometric: await photometricOf(directory, codec),
    codec,
    predictor,
    reversedBits: (await directory.number('fillOrder')) === lowestBitFirst && !codec.pictorial,
    jpegTables: await directory.bytes('jpegTables'),
    segmentWidth,
    segmentHeight,
    rowBytes: Math.ceil((segmentWidth * interleaved * bits) / 8),
    offsets: await directory.numbers(asTiles ? 'tileOffsets' : 'stripOffsets'),
    lengths: await directory.numbers(asTiles ? 'tileLengths' : 'stripLengths'),
  };
  return { ...page, lengths: checkedLengths(page, lsm) };
}

/** The `count` pages of a stack that has a directory only for the first, with the others straight after it. */
export function pagesAfter(first: Page, count: number): Page[] {
  const { offsets, lengths } = first;
  const size = lengths.reduce((sum, length) => sum + length, 0);
  const inOnePiece = lengths.every(
    (length, i) => i + 1 === lengths.length || (offsets[i] ?? 0) + length === offsets[i + 1],
  );
  if (first.codec.unpack || !inOnePiece || size === 0) damaged(`it describes ${count} planes, and holds one`);
  checkWithin(first.directory.file, offsets[0] as number, count * size);
  return Array.from({ length: count }, (_, i) => ({ ...first, offsets: offsets.map((offset) => offset + i * size) }));
}
