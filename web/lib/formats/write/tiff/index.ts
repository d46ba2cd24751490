// Float32 TIFF as ImageJ lays it out: the first directory, all planes in one piece, then the other directories.
import { UnblendError } from '../../../errors.ts';
import { isImage, type TypedArray } from '../../../signals.ts';
import { bytesOf, type Chunk, joinBytes } from '../../bytes/bytes.ts';
import type { OnFraction } from '../../data/load.ts';
import type { Dimension } from '../../data/metadata.ts';
import { type Block, concatenate, type Description, geometryOf, type Source } from '../../data/source.ts';
import { offsetOf, stridesOf } from '../../data/stack.ts';
import { blocksOf, cannotWrite, channelByChannel, floatsOf, regionsOf, share, type Writer } from '../blocks.ts';
import { directoryBytes, type Field } from './directory.ts';
import { geoFields, imagejFields, resolutionFields } from './fields.ts';

const header = /* @__PURE__ */ Uint8Array.of(0x49, 0x49, 42, 0, 8, 0, 0, 0);
const maxOffset = 2 ** 32 - 1;

/** A hyperstack has time as its slowest axis. This gives the leading axes in that order, and the planes to match. */
function timeFirst(source: Source): { stack: Dimension[]; ordered: Source } {
  const { axes, shape } = source.description;
  const strides = stridesOf(shape.slice(0, -2));
  const given = strides.map((stride, i) => ({ axis: axes[i] as Dimension, length: shape[i] as number, stride }));
  const sorted = given.toSorted((a, b) => Number(b.axis.name === 'time') - Number(a.axis.name === 'time'));
  const stack = sorted.map(({ axis, length }) => ({ ...axis, length }));
  if (sorted[0] === given[0]) return { stack, ordered: source };
  const read: Source['read'] = async (region) => {
    const blocks: Block[] = [];
    for (let p = 0; p < region.planes; p++) {
      blocks.push(await source.read({ ...region, plane: offsetOf(region.plane + p, sorted), planes: 1 }));
    }
    return concatenate(blocks);
  };
  return { stack, ordered: { ...source, read } };
}

/** Refuses double-precision values that single precision would turn into infinities. */
function checkRange(channel: TypedArray): void {
  if (!(channel instanceof Float64Array)) return;
  let peak = 0;
  for (let t = 0; t < channel.length; t++) {
    const size = Math.abs(channel[t] as number);
    if (size > peak && size !== Infinity) peak = size;
  }
  if (Math.fround(peak) === Infinity) {
    cannotWrite(`TIFF is written in single precision, which cannot hold ${peak}. Write npy or ENVI.`);
  }
}

/** The samples, with the channels of each plane one after another. */
async function* samplesOf(given: Source, tell: OnFraction): AsyncGenerator<Chunk> {
  const read: Source['read'] = async (region) => {
    const block = await given.read(region);
    block.channels.forEach(checkRange);
    return block;
  };
  const source = { ...given, read };
  const { planes, height, width } = geometryOf(source.description);
  if (regionsOf(source, 0, 1).length > 1) {
    for (let plane = 0; plane < planes; plane++) {
      const progress = share(tell, plane / planes, (plane + 1) / planes);
      for await (const part of channelByChannel(source, Float32Array, progress, regionsOf(source, plane, 1))) {
        yield bytesOf(part);
      }
    }
    return;
  }
  const size = 4 * height * width;
  for await (const block of blocksOf(source, tell)) {
    const channels = block.channels.map((_, c) => bytesOf(floatsOf(block, c, Float32Array)));
    const starts = Array.from({ length: (channels[0]?.length ?? 0) / size }, (_, plane) => plane * size);
    yield joinBytes(starts.flatMap((start) => channels.map((bytes) => bytes.subarray(start, start + size))));
  }
}

/** The tags of a page of `bands` planes, which start at `offset`. */
function pageFields(description: Description, bands: number, offset: number): Field[] {
  const { height, width } = geometryOf(description);
  const each = (value: number): number[] => Array(bands).fill(value);
  const several: Field[] = [
    ['planar', 'short', [2]],
    ['extraSamples', 'short', each(0).slice(1)],
  ];
  return [
    ['width', 'long', [width]],
    ['height', 'long', [height]],
    ['bits', 'short', each(32)],
    ['compression', 'short', [1]],
    ['photometric', 'short', [1]],
    ['stripOffsets', 'long', each(offset).map((start, band) => start + band * 4 * height * width)],
    ['samples', 'short', [bands]],
    ['rowsPerStrip', 'long', [height]],
    ['stripLengths', 'long', each(4 * height * width)],
    ['sampleFormat', 'short', each(3)],
    ...resolutionFields(description),
    ...(bands > 1 ? several : []),
  ];
}

export const writeTiff: Writer = async (source, _options, tell) => {
  const { description } = source;
  if (!isImage(description)) {
    cannotWrite('TIFF holds pictures, and these signals have no height and width. Write CSV, npy or WAV.');
  }
  const { planes, height, width } = geometryOf(description);
  const planeBytes = 4 * height * width;
  if (planeBytes > maxOffset)
    throw new UnblendError('too-large', 'A plane would pass the 4 GB of TIFF. Write ENVI or npy.');
  const { stack, ordered } = timeFirst(source);
  const images = planes * description.channelCount;
  const geo = geoFields(description);
  // Mapping programs read the bands of one page, and no further pages.
  const bands = geo.length > 0 && planes === 1 && images * planeBytes < maxOffset - 2 ** 24 ? images : 1;
  const extra = [...imagejFields(description, stack), ...geo];
  const firstDirectory = (start: number, next: number): Chunk =>
    directoryBytes([...pageFields(description, bands, start), ...extra], header.length, next);
  const start = header.length + firstDirectory(0, 0).length;
  const end = start + images * planeBytes;
  const directoryLength = directoryBytes(pageFields(description, 1, 0), 0, 0).length;
  // Past 4 GB, ImageJ's convention is to leave out all directories but the first.
  const pages = end + images * directoryLength > maxOffset ? 1 : images / bands;
  const offsetOfPage = (page: number): number => (page < pages ? end + (page - 1) * directoryLength : 0);

  async function* chunks(): AsyncGenerator<Chunk> {
    yield joinBytes([header, firstDirectory(start, offsetOfPage(1))]);
    yield* samplesOf(ordered, tell);
    const later = Array.from({ length: pages - 1 }, (_, i) =>
      directoryBytes(
        pageFields(description, 1, start + (i + 1) * planeBytes),
        offsetOfPage(i + 1),
        offsetOfPage(i + 2),
      ),
    );
    if (later.length > 0) yield joinBytes(later);
  }
  return { type: 'image/tiff', chunks: chunks() };
};
