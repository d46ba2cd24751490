// Float32 TIFF as ImageJ lays it out: the first directory, all planes in one piece, then the other directories.
// ImageJ's metadata come last, since the display ranges are known only when all values have been written.

import { isImage, type TypedArray } from '../../../signals.ts';
import { bytesOf, type Chunk, joinBytes } from '../../bytes/bytes.ts';
import type { OnFraction } from '../../data/load.ts';
import { type Description, geometryOf, type Region, type Source } from '../../data/source.ts';
import { compressions } from '../../read/tiff/codecs.ts';
import { photometrics } from '../../read/tiff/tags.ts';
import {
  blocksOf,
  cannotWrite,
  channelByChannel,
  checkPerChannel,
  emptyRanges,
  floatsOf,
  partOf,
  type Range,
  rangesOf,
  regionsOf,
  type Writer,
  widen,
} from '../blocks.ts';
import { directoryBytes, type Field, headerBytes, sampleFormats } from './directory.ts';
import { geoFields, imagejBlocks, imagejFields, resolutionFields } from './fields.ts';
import { inSinglePrecision, timeFirst } from './planes.ts';

/** The offsets of a classic TIFF end at 4 GB. This leaves room for the tags. */
const classicBytes = 2 ** 32 - 2 ** 25;
/** Mapping programs read a strip whole, so a band is cut into strips of about this size. */
const stripBytes = 2 ** 20;
/** Where the display ranges have to be known beforehand, they are taken from this many regions. */
const sampledRegions = 64;

const floatBytes = Float32Array.BYTES_PER_ELEMENT;
/** The value of the tag PlanarConfiguration by which each band is stored whole. */
const separatePlanes = 2;

/** The samples, with the channels of each plane one after another. It widens `ranges` as it goes. */
async function* samplesOf(given: Source, ranges: Range[], report: OnFraction): AsyncGenerator<Chunk> {
  const source = inSinglePrecision(given);
  const noted = (c: number, values: TypedArray): Chunk => {
    widen(ranges[c] as Range, values);
    return bytesOf(values);
  };
  const { planes, height, width } = geometryOf(source.description);
  if (regionsOf(source, 0, 1).length > 1) {
    for (let plane = 0; plane < planes; plane++) {
      const progress = partOf(report, plane / planes, (plane + 1) / planes);
      for await (const [c, part] of channelByChannel(source, Float32Array, progress, regionsOf(source, plane, 1))) {
        yield noted(c, part);
      }
    }
    return;
  }
  const size = floatBytes * height * width;
  for await (const block of blocksOf(source, report)) {
    const channels = block.channels.map((_, c) => noted(c, floatsOf(block, c, Float32Array)));
    const starts = Array.from({ length: (channels[0]?.length ?? 0) / size }, (_, plane) => plane * size);
    yield joinBytes(starts.flatMap((start) => channels.map((bytes) => bytes.subarray(start, start + size))));
  }
}

interface Layout {
  big: boolean;
  /** The planes in one page. */
  bands: number;
  /** The pages that have a directory. */
  pages: number;
  rowsPerStrip: number;
}

/**
 * Mapping programs read the bands of one page and no further pages, and past 4 GB they need BigTIFF. ImageJ cannot
 * read BigTIFF. Past 4 GB its own convention is to leave out all directories but the first.
 */
function layoutOf(description: Description, georeferenced: boolean): Layout {
  const { planes, height, width } = geometryOf(description);
  const [images, planeBytes] = [planes * description.channelCount, floatBytes * height * width];
  const directoryLength = directoryBytes(
    pageFields(description, { big: false, bands: 1, rowsPerStrip: height }, 0),
    0,
    0,
  ).length;
  const large = images * (planeBytes + directoryLength) > classicBytes;
  const big = large && (georeferenced || planeBytes > classicBytes);
  const bands = georeferenced && planes === 1 ? images : 1;
  return {
    big,
    bands,
    pages: large && !big ? 1 : images / bands,
    rowsPerStrip: georeferenced || big ? Math.min(height, Math.ceil(stripBytes / (floatBytes * width))) : height,
  };
}

/** The tags of a page whose samples start at `offset`. */
function pageFields(
  description: Description,
  { big, bands, rowsPerStrip }: Omit<Layout, 'pages'>,
  offset: number,
): Field[] {
  const { height, width } = geometryOf(description);
  const each = (value: number): number[] => Array(bands).fill(value);
  const tops = Array.from({ length: Math.ceil(height / rowsPerStrip) }, (_, strip) => strip * rowsPerStrip);
  const offsets = each(0).flatMap((_, band) => tops.map((top) => offset + floatBytes * width * (band * height + top)));
  const lengths = each(0).flatMap(() => tops.map((top) => floatBytes * width * Math.min(rowsPerStrip, height - top)));
  const bandFields: Field[] = [
    ['planar', 'short', [separatePlanes]],
    ['extraSamples', 'short', each(0).slice(1)],
  ];
  return [
    ['width', 'long', [width]],
    ['height', 'long', [height]],
    ['bits', 'short', each(32)],
    ['compression', 'short', [compressions.none]],
    ['photometric', 'short', [photometrics.grey]],
    ['stripOffsets', big ? 'long8' : 'long', offsets],
    ['samples', 'short', [bands]],
    ['rowsPerStrip', 'long', [rowsPerStrip]],
    ['stripLengths', 'long', lengths],
    ['sampleFormat', 'short', each(sampleFormats.float)],
    ...resolutionFields(description),
    ...(bands > 1 ? bandFields : []),
  ];
}

function sampledRanges(source: Source): Promise<Range[]> {
  const regions = regionsOf(source);
  const count = Math.min(regions.length, sampledRegions);
  const sampled = Array.from(
    { length: count },
    (_, i) => regions[Math.floor(((i + 0.5) * regions.length) / count)] as Region,
  );
  return rangesOf(source, () => {}, sampled);
}

export const writeTiff: Writer = async (source, options, report) => {
  const { description } = source;
  if (!isImage(description)) {
    cannotWrite('TIFF holds pictures, and these signals have no height and width. Write CSV, npy or WAV.');
  }
  checkPerChannel(description, { colours: options.colours, ranges: options.ranges });
  const { planes, height, width } = geometryOf(description);
  const [images, planeBytes] = [planes * description.channelCount, floatBytes * height * width];
  const { stack, ordered } = timeFirst(source);
  const geo = geoFields(description);
  const layout = layoutOf(description, geo.length > 0);
  const { big, pages } = layout;
  // A classic TIFF of over 4 GB cannot point to its own end, so its metadata go ahead of the samples.
  const metadataFirst = !big && pages * layout.bands < images;
  const ranges = metadataFirst && !options.ranges ? await sampledRanges(source) : emptyRanges(description.channelCount);
  const blocks = imagejBlocks(description, planes, ranges, options);
  const metadata = joinBytes(blocks);
  const header = headerBytes(big);
  const firstDirectory = (start: number, next: number, metadataAt: number): Chunk => {
    const fields: Field[] = [
      ...pageFields(description, layout, start),
      ...imagejFields(description, stack, options),
      ['imagejLengths', 'long', blocks.map(({ length }) => length)],
      ['imagejMetadata', 'byte', metadataFirst ? metadata : { offset: metadataAt, count: metadata.length }],
      ...geo,
    ];
    return directoryBytes(fields, header.length, next, big);
  };
  const start = header.length + firstDirectory(0, 0, 0).length;
  const directoryLength = directoryBytes(pageFields(description, layout, 0), 0, 0, big).length;
  const offsetOfPage = (page: number): number => start + images * planeBytes + (page - 1) * directoryLength;
  const nextAfter = (page: number): number => (page + 1 < pages ? offsetOfPage(page + 1) : 0);
  const laterDirectory = (page: number): Chunk =>
    directoryBytes(
      pageFields(description, layout, start + page * planeBytes),
      offsetOfPage(page),
      nextAfter(page),
      big,
    );

  async function* chunks(): AsyncGenerator<Chunk> {
    yield joinBytes([header, firstDirectory(start, nextAfter(0), offsetOfPage(pages))]);
    yield* samplesOf(ordered, ranges, report);
    if (metadataFirst) return;
    const later = Array.from({ length: pages - 1 }, (_, i) => laterDirectory(i + 1));
    yield joinBytes([...later, ...imagejBlocks(description, planes, ranges, options)]);
  }
  return { type: 'image/tiff', chunks: chunks() };
};
