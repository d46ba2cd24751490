// OME-TIFF: all directories first, then the samples. The lower levels of a pyramid are each page's subdirectories.
import { isImage } from '../../../signals.ts';
import { type Chunk, joinBytes } from '../../bytes/bytes.ts';
import { geometryOf } from '../../data/source.ts';
import { compressions } from '../../read/tiff/codecs.ts';
import { photometrics } from '../../read/tiff/tags.ts';
import { cannotWrite, checkPerChannel, partOf, type Writer } from '../blocks.ts';
import { directoryBytes, type Field, headerBytes, sampleFormats } from '../tiff/directory.ts';
import { inSinglePrecision, timeFirst } from '../tiff/planes.ts';
import { type Level, levelsOf, planeLayoutOf, type Segments } from './layout.ts';
import { samplesOf, scalesOf } from './samples.ts';
import { omeXmlOf } from './xml.ts';

/** A picture with a longer side than this is a slide, and gets a pyramid. */
const longestPlainSide = 8192;

/** The offsets of a classic TIFF end here. A longer file is BigTIFF. */
const classicBytes = 2 ** 32;

interface Format {
  big: boolean;
  bits: number;
  /** The channels that share a page: red, green and blue, or else one. */
  samples: number;
  levels: Level[];
}

function levelFields(
  { big, bits, samples, levels }: Format,
  level: number,
  { offsets, lengths }: Segments,
  start: number,
): Field[] {
  const { height, width, tile, bandRows } = levels[level] as Level;
  const shape: Field[] = tile
    ? [
        ['tileWidth', 'long', [tile]],
        ['tileHeight', 'long', [tile]],
      ]
    : [['rowsPerStrip', 'long', [bandRows]]];
  return [
    ['subfileType', 'long', [Number(level > 0)]],
    ['width', 'long', [width]],
    ['height', 'long', [height]],
    ['bits', 'short', Array(samples).fill(bits)],
    ['compression', 'short', [compressions.none]],
    ['photometric', 'short', [samples === 3 ? photometrics.rgb : photometrics.grey]],
    ['samples', 'short', [samples]],
    ['sampleFormat', 'short', Array(samples).fill(bits === 32 ? sampleFormats.float : sampleFormats.unsigned)],
    [tile ? 'tileOffsets' : 'stripOffsets', big ? 'long8' : 'long', offsets.map((offset) => start + offset)],
    [tile ? 'tileLengths' : 'stripLengths', 'long', lengths],
    ...shape,
  ];
}

/** A page's directory at `offset`, followed by those of its lower levels. `fields` has a list for each level. */
function pageBytes([own = [], ...lower]: Field[][], offset: number, isLast: boolean, big: boolean): Chunk {
  const main = (addresses: number[], next: number): Chunk => {
    const pointers: Field[] = lower.length > 0 ? [['subdirectories', big ? 'long8' : 'long', addresses]] : [];
    return directoryBytes([...own, ...pointers], offset, next, big);
  };
  const addresses = lower.map(() => 0);
  let end = offset + main(addresses, 0).length;
  const parts = lower.map((fields, i) => {
    addresses[i] = end;
    const bytes = directoryBytes(fields, end, 0, big);
    end += bytes.length;
    return bytes;
  });
  return joinBytes([main(addresses, isLast ? 0 : end), ...parts]);
}

export const writeOmeTiff: Writer = async (source, { bits = 32, colours, model, pyramid }, report) => {
  const { description } = source;
  const { channelCount } = description;
  if (!isImage(description)) {
    cannotWrite('OME-TIFF holds pictures, and these signals have no height and width. Write CSV, npy or WAV.');
  }
  checkPerChannel(description, { colours });
  if (bits === 8 && channelCount !== 3) {
    cannotWrite(`8 bits are for the red, green and blue of a picture, and there are ${channelCount} channels.`);
  }
  const samples = bits === 8 ? 3 : 1;
  const pagesInPlane = channelCount / samples;
  const { planes, height, width } = geometryOf(description);
  const { stack, ordered } = timeFirst(source);
  const timeAxis = stack[0]?.name === 'time' ? stack[0] : undefined;
  const depthAxes = stack.filter((axis) => axis !== timeAxis);
  const times = timeAxis?.length ?? 1;
  // Finding the scales takes a pass of its own, and so half of the progress.
  const scaling = bits === 16 ? 0.5 : 0;
  const scales = bits === 16 ? await scalesOf(source, partOf(report, 0, scaling)) : undefined;
  const depthAxis = depthAxes.length === 1 ? depthAxes[0] : undefined;
  const xml = omeXmlOf({
    description,
    bits,
    times,
    depths: planes / times,
    timeAxis,
    depthAxis,
    scales,
    colours,
    model,
  });

  const levels = levelsOf(height, width, channelCount, pyramid ?? Math.max(height, width) > longestPlainSide);
  const { segments, planeBytes } = planeLayoutOf(levels, pagesInPlane, (samples * bits) / 8);
  const pages = planes * pagesInPlane;
  const pageAt = (page: number, offset: number, samplesStart: number, big: boolean): Chunk => {
    const start = samplesStart + Math.floor(page / pagesInPlane) * planeBytes;
    const ofPage = segments[page % pagesInPlane] as Segments[];
    const fields = ofPage.map((each, level) => levelFields({ big, bits, samples, levels }, level, each, start));
    if (page === 0) fields[0]?.push(['description', 'text', xml], ['software', 'text', 'Unblend']);
    return pageBytes(fields, offset, page === pages - 1, big);
  };
  const headLength = (big: boolean): number =>
    headerBytes(big).length + pageAt(0, 0, 0, big).length + (pages - 1) * pageAt(1, 0, 0, big).length;
  const big = headLength(false) + planes * planeBytes >= classicBytes;

  async function* chunks(): AsyncGenerator<Chunk> {
    const samplesStart = headLength(big);
    const head = [headerBytes(big)];
    for (let page = 0, offset = 0; page < pages; page++) {
      offset += (head[page] as Chunk).length;
      head.push(pageAt(page, offset, samplesStart, big));
    }
    yield joinBytes(head);
    yield* samplesOf(inSinglePrecision(ordered), levels, { bits, scales }, partOf(report, scaling, 1));
  }
  return { type: 'image/tiff', chunks: chunks() };
};
