// PNG in every form, as its stored values: a canvas would cut them to 8 bits and correct their gamma.
import type { TypedArray } from '../../../signals.ts';
import {
  type Bytes,
  type Chunk,
  checkWithin,
  joinBytes,
  readWhole,
  signatureOf,
  textOf,
  viewOf,
} from '../../bytes/bytes.ts';
import { toNumbers } from '../../bytes/numbers.ts';
import { checkUnpacked, damaged, unsupported } from '../../bytes/refusals.ts';
import { crc32 } from '../../codecs/crc32.ts';
import { deflateRatio } from '../../codecs/inflate.ts';
import type { Dimension } from '../../data/metadata.ts';
import { deinterleave, lookUp, maskOfAlpha, picturePalette } from '../../data/pixels.ts';
import { type Context, pictureAxes, readerOf, relabel, type Stack } from '../../data/stack.ts';
import { spacing } from '../../data/units.ts';
import { decodePixels, filteredSize, type PngHeader } from './pixels.ts';
import { fromSrgb, type PngScale, scaleKeyword } from './scale.ts';

type Chunks = Map<string, Chunk[]>;

const indexed = 3;
/** Where the chunk IHDR keeps its fields, and pHYs its pixels a metre. */
const headerPlaces = { width: 0, height: 4, bits: 8, type: 9, interlace: 12 };
const densityPlaces = { x: 0, y: 4, isInMetres: 8 };
/** No screen or printer has as many pixels a metre as this, and a microscope has more. */
const leastMicroscopeDensity = 1e5;
const fullScale = 65535;
/** Float32 keeps neighbouring levels apart if a step lies within this range, and the offset is under this many steps. */
const singlePrecision = { leastStep: 1e-30, mostStep: 1e30, mostOffsetSteps: 2 ** 18 };
/** The samples of a pixel, and the depths allowed, by colour type. */
const colourTypes: Record<number, [number, number[]]> = {
  0: [1, [1, 2, 4, 8, 16]],
  2: [3, [8, 16]],
  [indexed]: [1, [1, 2, 4, 8]],
  4: [2, [8, 16]],
  6: [4, [8, 16]],
};

/** After a signature of 8 bytes, each chunk has a length, a type, its content and a checksum. */
function chunksOf(bytes: Chunk): Chunks {
  const view = viewOf(bytes);
  const chunks: Chunks = new Map(['IHDR', 'PLTE', 'IDAT', 'tRNS', 'tEXt', 'pHYs', 'acTL'].map((type) => [type, []]));
  for (let at = 8; at < bytes.length && signatureOf(bytes, at + 4, 4) !== 'IEND'; ) {
    const [length, type] = [view.getUint32(at), signatureOf(bytes, at + 4, 4)];
    checkWithin({ size: bytes.length }, at, length + 12);
    const end = at + 8 + length;
    if (chunks.has(type) && crc32(bytes.subarray(at + 4, end)) !== view.getUint32(end)) {
      damaged(`the checksum of its ${type} chunk is wrong`);
    }
    chunks.get(type)?.push(bytes.subarray(at + 8, end));
    at = end + 4;
  }
  return chunks;
}

function headerOf(chunks: Chunks): PngHeader & { type: number } {
  const view = viewOf(chunks.get('IHDR')?.[0] ?? damaged('it has no header'));
  const [width, height] = [view.getUint32(headerPlaces.width), view.getUint32(headerPlaces.height)];
  const [bits, type] = [view.getUint8(headerPlaces.bits), view.getUint8(headerPlaces.type)];
  const [samples = 0, depths = []] = colourTypes[type] ?? [];
  if (!depths.includes(bits) || width * height === 0) damaged('its header describes no possible picture');
  return { width, height, bits, type, samples, interlaced: view.getUint8(headerPlaces.interlace) === 1 };
}

const paletteOf = (chunks: Chunks): TypedArray[] | undefined =>
  picturePalette(deinterleave(chunks.get('PLTE')?.[0] ?? damaged('it has no palette'), 3));

function scaleOf(chunks: Chunks): PngScale | undefined {
  const text = chunks
    .get('tEXt')
    ?.map(textOf)
    .find((each) => each.startsWith(`${scaleKeyword}\0`));
  if (!text) return undefined;
  const scale: PngScale = JSON.parse(text.slice(scaleKeyword.length + 1));
  if (scale.version !== 1) unsupported('its scale was recorded by a later Unblend. Use that to read it');
  return Number.isFinite(scale.offset + scale.scale) ? scale : damaged('its recorded scale is not a number');
}

/** The value that each stored number stands for, in single precision where that keeps them apart. */
function levelsOf({ offset, scale, transfer }: PngScale): TypedArray | undefined {
  if (offset === 0 && scale === 1 && transfer === 'linear') return undefined;
  const { leastStep, mostStep, mostOffsetSteps } = singlePrecision;
  const single = scale > leastStep && scale < mostStep && Math.abs(offset) < scale * mostOffsetSteps;
  const linear = (stored: number): number => (transfer === 'srgb' ? fullScale * fromSrgb(stored / fullScale) : stored);
  const levels = new (single ? Float32Array : Float64Array)(fullScale + 1);
  for (let stored = 0; stored <= fullScale; stored++) levels[stored] = offset + scale * linear(stored);
  return levels;
}

/** The mask that a tRNS chunk gives: alpha for a palette's entries, or else one transparent colour. */
function maskOfKey(key: Chunk, type: number, layers: TypedArray[]): Uint8Array | undefined {
  const first = layers[0] as TypedArray;
  if (type === indexed) return maskOfAlpha(lookUp(joinBytes([key, new Uint8Array(256).fill(1)]), first));
  const colour = toNumbers(key.slice(), 'u2', false);
  return new Uint8Array(first.length).map((_, t) => (layers.every((layer, s) => layer[t] === colour[s]) ? 0 : 1));
}

function axesOf(chunks: Chunks, { height, width }: PngHeader, ours: boolean): Dimension[] {
  const density = chunks.get('pHYs')?.[0];
  const axes = pictureAxes(height, width);
  if (density?.[densityPlaces.isInMetres] !== 1) return axes;
  const [down = 0, across = 0] = [densityPlaces.y, densityPlaces.x].map((at) => viewOf(density).getUint32(at));
  if (!ours && across <= leastMicroscopeDensity) return axes;
  return axes.map((axis, i) => ({ ...axis, ...spacing(1e6 / (i === 0 ? down : across), 'µm') }));
}

export async function open(file: Bytes, context: Context): Promise<Stack> {
  const chunks = chunksOf(await readWhole(file));
  const header = headerOf(chunks);
  const { width, height, type, samples, bits } = header;
  const packed = joinBytes(chunks.get('IDAT') ?? []);
  if (filteredSize(header) > packed.length * deflateRatio) damaged(`it is too short for ${width} × ${height} pixels`);
  checkUnpacked(width * height * samples);
  const palette = type === indexed ? paletteOf(chunks) : undefined;
  const scale = bits === 16 ? scaleOf(chunks) : undefined;
  const colour = samples >= 3 || palette?.length === 3;

  const unpack = async (): Promise<{ layers: TypedArray[]; mask?: Uint8Array }> => {
    const stored = deinterleave(await decodePixels(header, packed), samples);
    const key = chunks.get('tRNS')?.[0];
    const mask = samples % 2 === 0 ? maskOfAlpha(stored.pop() as TypedArray) : key && maskOfKey(key, type, stored);
    if (palette) return { layers: palette.map((table) => lookUp(table, stored[0] as TypedArray)), mask };
    const levels = scale && levelsOf(scale);
    return { layers: levels ? stored.map((layer) => lookUp(levels, layer)) : stored, mask };
  };
  const notes = chunks.get('acTL')?.[0] && { notes: ['Only the first frame of the animated picture is read.'] };
  const stack: Stack = {
    layers: colour ? [{ name: 'colour', length: 3 }] : [],
    plane: axesOf(chunks, header, scale !== undefined),
    names: typeof scale?.name === 'string' && (context.several || !colour) ? [scale.name] : undefined,
    exported: scale !== undefined,
    place: scale?.place,
    metadata: { format: 'png', colour, bits, ...notes },
    read: readerOf(unpack, width),
  };
  return relabel(stack, context.axes);
}
