// The orders in which writers take a Source's samples, each within a bounded amount of memory.
import { UnblendError } from '../../errors.ts';
import { sizeOf, type TypedArray } from '../../signals.ts';
import type { Chunk } from '../bytes/bytes.ts';
import type { OnFraction } from '../data/load.ts';
import {
  type Block,
  type Description,
  geometryOf,
  oneAhead,
  type Region,
  regionsCovering,
  type Source,
} from '../data/source.ts';
import type { WriteOptions } from '../options.ts';

/** A file in the making. Its chunks are the receiver's. */
export interface Output {
  type: string;
  chunks: AsyncIterable<Chunk>;
}

/** A writer refuses what it cannot write before it gives a chunk. */
export type Writer = (source: Source, options: WriteOptions, report: OnFraction) => Promise<Output>;

/** The values, over all channels, that are held back so that one pass serves several channels. */
const heldValues = 2 ** 24;

/** The most values of a region, over all channels, and the most samples of one channel. */
const [regionValues, regionSamples] = [2 ** 22, 2 ** 20];
/** However small a plane is, reading it costs as much as this many samples. */
const planeCost = 256;

export function cannotWrite(message: string): never {
  throw new UnblendError('bad-input', message);
}

/** Refuses an option that should have one entry a channel, and has not. */
export function checkPerChannel({ channelCount }: Description, lists: Record<string, unknown[] | undefined>): void {
  for (const [name, list] of Object.entries(lists)) {
    if (list && list.length !== channelCount) {
      throw new UnblendError(
        'bad-option',
        `The option '${name}' has ${list.length} ${name} for ${channelCount} channels.`,
      );
    }
  }
}

/** Regions that cover `planes` planes from `first`, in the order of their samples. */
export function regionsOf(
  { description, inputChannels = 1 }: Source,
  first = 0,
  planes = geometryOf(description).planes,
): Region[] {
  const { height, width } = geometryOf(description);
  const samples = Math.min(regionValues / Math.max(inputChannels, description.channelCount), regionSamples);
  const rows = Math.min(samples / width, height * Math.max(1, samples / planeCost));
  return regionsCovering(first, planes, height, Math.max(1, Math.floor(rows)));
}

/** Reports the progress of one stage, which takes up the fractions `from` to `to` of the whole work. */
export const partOf =
  (report: OnFraction, from: number, to: number): OnFraction =>
  (fraction) =>
    report(from + fraction * (to - from));

/** All channels together, in the order of their samples. */
export async function* blocksOf(
  source: Source,
  report: OnFraction,
  regions = regionsOf(source),
): AsyncGenerator<Block> {
  let done = 0;
  for await (const block of oneAhead(regions, source.read, source.lanes)) {
    yield block;
    report(++done / regions.length);
  }
}

type Floats = Float32ArrayConstructor | Float64ArrayConstructor;

/** A block's channel in floating point, with NaN where it is missing. It may change the block. */
export function floatsOf({ channels, mask }: Block, channel: number, Type: Floats): TypedArray {
  const given = channels[channel] as TypedArray;
  const values = given instanceof Type ? given : new Type(given);
  if (mask) for (let t = mask.indexOf(0); t >= 0 && t < mask.length; t++) if (mask[t] === 0) values[t] = Number.NaN;
  return values;
}

/** All of the first channel, then all of the next. What does not fit in memory takes further passes. */
export async function* channelByChannel(
  source: Source,
  Type: Floats,
  report: OnFraction,
  regions = regionsOf(source),
): AsyncGenerator<[channel: number, values: TypedArray]> {
  const { channelCount } = source.description;
  const samples =
    regions.reduce((sum, { planes, rows }) => sum + planes * rows, 0) * geometryOf(source.description).width;
  const group = 1 + Math.floor(heldValues / samples);
  for (let first = 0; first < channelCount; first += group) {
    const last = Math.min(first + group, channelCount);
    const held = Array.from({ length: last - first - 1 }, (): TypedArray[] => []);
    for await (const block of blocksOf(source, partOf(report, first / channelCount, last / channelCount), regions)) {
      for (const [i, list] of held.entries()) list.push(floatsOf(block, first + 1 + i, Type));
      yield [first, floatsOf(block, first, Type)];
    }
    for (const [i, list] of held.entries()) for (const values of list.splice(0)) yield [first + 1 + i, values];
  }
}

/** The first row of each channel, which shows their types. */
export const firstRowOf = async (source: Source): Promise<TypedArray[]> =>
  (await source.read({ plane: 0, planes: 1, top: 0, rows: 1 })).channels;

/** Whether single precision would lose digits of any of these. */
export const needsDoubles = (channels: TypedArray[]): boolean =>
  channels.some((channel) => channel.BYTES_PER_ELEMENT >= 4 && !(channel instanceof Float32Array));

export interface Range {
  low: number;
  high: number;
  /** Whether any sample is missing or not finite. */
  gaps: boolean;
}

export const emptyRanges = (count: number): Range[] =>
  Array.from({ length: count }, () => ({ low: Infinity, high: -Infinity, gaps: false }));

export function widen(range: Range, values: TypedArray): void {
  let { low, high, gaps } = range;
  for (let t = 0; t < values.length; t++) {
    const value = values[t] as number;
    if (value >= low && value <= high) continue;
    if (Number.isFinite(value)) [low, high] = [Math.min(low, value), Math.max(high, value)];
    else gaps = true;
  }
  Object.assign(range, { low, high, gaps });
}

/** The range of each channel's finite values, or 0 to 0. It takes a pass of its own. */
export async function rangesOf(source: Source, report: OnFraction, regions = regionsOf(source)): Promise<Range[]> {
  const ranges = emptyRanges(source.description.channelCount);
  for await (const block of blocksOf(source, report, regions)) {
    const Type = needsDoubles(block.channels) ? Float64Array : Float32Array;
    for (const [c, range] of ranges.entries()) widen(range, floatsOf(block, c, Type));
  }
  return ranges.map((range) => (range.low <= range.high ? range : { ...range, low: 0, high: 0 }));
}

export const valueCount = ({ shape, channelCount }: Description): number => sizeOf(shape) * channelCount;

export const namesOf = ({ names, channelCount }: Description): string[] =>
  names ?? Array.from({ length: channelCount }, (_, c) => `Channel ${c + 1}`);

/** JSON in ASCII, which any text field of a file can hold. */
export const asciiJson = (value: unknown): string => escapeUnicode(JSON.stringify(value));

export const escapeUnicode = (text: string): string =>
  text.replace(/[^ -~]/g, (character) => `\\u${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`);
