// 16-bit PNG: one picture for each channel and plane, stretched over the channel's range, with the scale recorded.
import { zlibSync } from 'fflate';
import { isImage, type TypedArray } from '../../signals.ts';
import { type Chunk, joinBytes, utf8, viewOf } from '../bytes/bytes.ts';
import { crc32 } from '../codecs/crc32.ts';
import { zipped } from '../codecs/zip.ts';
import type { OnFraction } from '../data/load.ts';
import { type Block, type Description, geometryOf, type Source } from '../data/source.ts';
import { metresPerStep } from '../data/units.ts';
import { type PngScale, scaleKeyword, toSrgb } from '../read/png/scale.ts';
import {
  asciiJson,
  cannotWrite,
  firstRowOf,
  floatsOf,
  namesOf,
  needsDoubles,
  partOf,
  type Range,
  rangesOf,
  type Writer,
} from './blocks.ts';

const highestStored = 65535;
/** It takes the 255 of 8 bits to the highest of 16. */
const byteStretch = 257;
/** PNG's codes: the bits of its colour type, the filter that subtracts the row above, and a density's unit. */
const [withColour, withAlpha, upFilter, perMetre] = [2, 4, 2, 1];
/** Pixels of over a millimetre are left unstated, since a whole number of them in a metre would be too coarse. */
const leastDensity = 1000;
/** The share of the progress that finding the ranges takes. */
const rangesShare = 0.1;

/** A length, a type, the data and a checksum. */
function chunk(type: string, data: Uint8Array): Chunk {
  const bytes = new Uint8Array(data.length + 12);
  viewOf(bytes).setUint32(0, data.length);
  bytes.set(utf8(type), 4);
  bytes.set(data, 8);
  viewOf(bytes).setUint32(data.length + 8, crc32(bytes.subarray(4, -4)));
  return bytes;
}

/** Two 32-bit numbers and some bytes, as both the header and the pixel size are laid out. */
function pairChunk(type: string, first: number, second: number, rest: number[]): Chunk {
  const data = Uint8Array.of(...Array(8).fill(0), ...rest);
  viewOf(data).setUint32(0, first);
  viewOf(data).setUint32(4, second);
  return chunk(type, data);
}

function densityChunks({ axes }: Description): Chunk[] {
  const [down = 0, across = 0] = axes.slice(-2).map((axis) => Math.round(1 / (metresPerStep(axis) ?? Infinity)));
  const fits = (density: number): boolean => density >= leastDensity && density < 2 ** 31;
  return fits(down) && fits(across) ? [pairChunk('pHYs', across, down, [perMetre])] : [];
}

function scaleFor(example: TypedArray, { low, high }: Range, transfer: PngScale['transfer']): PngScale {
  if (transfer === 'srgb') return { version: 1, offset: 0, scale: high > 0 ? high / highestStored : 1, transfer };
  if (example instanceof Uint16Array) return { version: 1, offset: 0, scale: 1, transfer };
  if (example instanceof Uint8Array) return { version: 1, offset: 0, scale: 1 / byteStretch, transfer };
  return { version: 1, offset: low, scale: high / highestStored - low / highestStored || 1, transfer };
}

/** The rows of a picture, each as its difference from the row above. A missing pixel is transparent. */
function filteredRows(
  layers: TypedArray[],
  width: number,
  alpha: boolean,
  { offset, scale, transfer }: PngScale,
): Chunk {
  const height = (layers[0]?.length ?? 0) / width;
  const pixelBytes = 2 * (layers.length + Number(alpha));
  const rowBytes = 1 + width * pixelBytes;
  const bytes = new Uint8Array(height * rowBytes).fill(255);
  const view = viewOf(bytes);
  const srgb = transfer === 'srgb';
  for (const [s, layer] of layers.entries()) {
    for (let y = 0, t = 0; y < height; y++) {
      for (let at = y * rowBytes + 1, end = t + width; t < end; t++, at += pixelBytes) {
        const level = ((layer[t] as number) - offset) / scale;
        if (!Number.isFinite(level)) view.setUint16(at + pixelBytes - 2, 0);
        view.setUint16(at + 2 * s, (srgb ? highestStored * toSrgb(Math.max(level, 0) / highestStored) : level) + 0.5);
      }
    }
  }
  for (let at = bytes.length - 1; at >= rowBytes; at--) (bytes[at] as number) -= bytes[at - rowBytes] as number;
  for (let y = 0; y < height; y++) bytes[y * rowBytes] = upFilter;
  return bytes;
}

function picture(description: Description, layers: TypedArray[], alpha: boolean, scale: PngScale): Chunk {
  const { height, width } = geometryOf(description);
  return joinBytes([
    Uint8Array.of(0x89, ...utf8('PNG\r\n\x1a\n')),
    pairChunk('IHDR', width, height, [16, (layers.length === 3 ? withColour : 0) + (alpha ? withAlpha : 0), 0, 0, 0]),
    chunk('tEXt', utf8(`${scaleKeyword}\0${asciiJson(scale)}`)),
    ...densityChunks(description),
    chunk('IDAT', zlibSync(filteredRows(layers, width, alpha, scale), { level: 1 })),
    chunk('IEND', new Uint8Array(0)),
  ]);
}

const numbered = (index: number, count: number): string => `${index + 1}`.padStart(`${count}`.length, '0');

/** A name that every file system takes. */
const safeName = (name: string): string =>
  name
    .replace(/[^\p{L}\p{N}]+/gu, '-')
    .slice(0, 60)
    .replace(/^-|-$/g, '');

/** The planes of each picture: one for grey, and three where there is an axis of colours. */
function planesOfPictures(description: Description): number[][] {
  const { planes } = geometryOf(description);
  const at = description.axes.findIndex(({ name }, i) => name === 'colour' && description.shape[i] === 3);
  const all = [...Array(planes).keys()];
  if (at < 0) return all.map((plane) => [plane]);
  const stride = description.shape.slice(at + 1, -2).reduce((a, b) => a * b, 1);
  return all
    .filter((plane) => Math.floor(plane / stride) % 3 === 0)
    .map((red) => [red, red + stride, red + 2 * stride]);
}

async function* pictures(
  source: Source,
  ranges: Range[],
  scales: PngScale[],
  report: OnFraction,
): AsyncGenerator<{ name: string; input: Chunk }> {
  const { description } = source;
  const { height } = geometryOf(description);
  const groups = planesOfPictures(description);
  const stack = description.axes
    .slice(0, -2)
    .map(({ name, unit, step }, i) => ({ name, unit, step, length: description.shape[i] ?? 1 }))
    .filter(({ name, length }) => name !== 'colour' || length !== 3);
  for (const [g, group] of groups.entries()) {
    const blocks: Block[] = [];
    for (const plane of group) blocks.push(await source.read({ plane, planes: 1, top: 0, rows: height }));
    for (const [c, name] of namesOf(description).entries()) {
      const layers = blocks.map((block) =>
        floatsOf(block, c, needsDoubles(block.channels) ? Float64Array : Float32Array),
      );
      const parts = [numbered(c, scales.length), safeName(name), groups.length > 1 && numbered(g, groups.length)];
      const place = groups.length > 1 ? { channel: c, plane: g, stack } : undefined;
      const bytes = picture(description, layers, ranges[c]?.gaps ?? false, { ...(scales[c] as PngScale), place });
      yield { name: `${parts.filter(Boolean).join('-')}.png`, input: bytes };
      report((g + (c + 1) / scales.length) / groups.length);
    }
  }
}

export const writePng: Writer = async (source, { transfer = 'linear' }, report) => {
  const { description } = source;
  if (!isImage(description))
    cannotWrite('PNG holds pictures, and these signals have no height and width. Write CSV, npy or WAV.');
  const groups = planesOfPictures(description);
  const ranges = await rangesOf(source, partOf(report, 0, rangesShare));
  const scales = (await firstRowOf(source)).map((example, c) => ({
    ...scaleFor(example, ranges[c] as Range, transfer),
    name: description.names?.[c],
  }));
  const entries = pictures(source, ranges, scales, partOf(report, rangesShare, 1));
  const count = groups.length * description.channelCount;
  if (count > 1) return { type: 'application/zip', chunks: zipped(entries, count) };
  async function* only(): AsyncGenerator<Chunk> {
    for await (const { input } of entries) yield input;
  }
  return { type: 'image/png', chunks: only() };
};
