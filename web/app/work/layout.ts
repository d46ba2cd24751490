// How the samples of Signals are laid out: planes, colours, and parts of them.
import { type Axis, isImage, type Signals, type TypedArray } from '../../lib/index.ts';
import { sizeOf } from '../../lib/signals.ts';
import type { Region } from './settings.ts';

type Layout = Pick<Signals, 'shape' | 'axes'>;

export const product = sizeOf;

export function planeSize({ shape = [] }: Layout): { width: number; height: number } {
  return { width: shape.at(-1) ?? 1, height: shape.at(-2) ?? 1 };
}

/** Whether each channel is a whole colour picture. */
export const hasColourAxis = ({ axes }: Layout): boolean => axes?.[0]?.name === 'colour';

/** Whether the channels are the primaries of one colour picture. */
export const isColourPicture = ({ names = [] }: Pick<Signals, 'names'>): boolean =>
  /^r(ed)?,g(reen)?,b(lue)?$/i.test(names.join());

/** The axes along which a stack is viewed plane by plane. */
export function stackAxes(x: Layout): (Axis & { length: number })[] {
  if (!isImage(x) || hasColourAxis(x)) return [];
  return (x.shape ?? []).slice(0, -2).map((length, i) => ({ name: 'plane', ...x.axes?.[i], length }));
}

export const planeCount = (x: Layout): number => product(stackAxes(x).map(({ length }) => length));

/** The plane in the middle of every axis of a stack, which is the likeliest to be in focus. */
export const middlePlane = (x: Layout): number =>
  stackAxes(x).reduce((index, { length }) => index * length + (length >> 1), 0);

/** One plane of a stack. It shares the stack's memory. */
export function planeOf(x: Signals, index: number): Signals {
  if (stackAxes(x).length === 0) return x;
  const { width, height } = planeSize(x);
  const part = <T extends TypedArray>(values: T) =>
    values.subarray(index * width * height, (index + 1) * width * height) as T;
  return {
    ...x,
    channels: x.channels.map(part),
    mask: x.mask && part(x.mask),
    shape: [height, width],
    axes: x.axes?.slice(-2),
  };
}

export const sampleCount = ({ channels }: Signals): number => channels[0]?.length ?? 0;

export const emptyLike = <T extends TypedArray>(values: T, length: number): T =>
  new (values.constructor as new (length: number) => T)(length);

/** The samples at `places`, as one row. */
export function gather(x: Signals, places: ArrayLike<number>): Signals {
  function pick<T extends TypedArray>(values: T): T {
    const picked = emptyLike(values, places.length);
    for (let i = 0; i < picked.length; i++) picked[i] = values[places[i] as number] as number;
    return picked;
  }
  return { channels: x.channels.map(pick), mask: x.mask && pick(x.mask), names: x.names, metadata: x.metadata };
}

/** The most samples, and the most values over all channels, that the page's plots and contrast are worked out from. */
const mostSamples = 20_000;
const mostValues = 1e6;

const goldenRatio = (Math.sqrt(5) - 1) / 2;

/** A few thousand samples from all over `x`, none of them masked. They set the contrast, and are the scatter plots' dots. */
export function subsampleOf(x: Signals): Signals {
  const total = sampleCount(x);
  const count = Math.min(total, mostSamples, Math.ceil(mostValues / x.channels.length));
  // One from each run, at a place that steps by the golden ratio, so that no column of a picture is favoured.
  const places = Array.from({ length: count }, (_, i) => Math.floor(((i + ((i * goldenRatio) % 1)) * total) / count));
  const present = places.filter((t) => x.mask?.[t] !== 0);
  return gather(x, present.length > 0 ? present : places);
}

/** The first sample of each row of a region, in every colour of a plane. */
function rowStarts(plane: Signals, { left, top, height }: Region): number[] {
  const size = planeSize(plane);
  const colours = sampleCount(plane) / (size.width * size.height);
  const start = (i: number) => (Math.floor(i / height) * size.height + top + (i % height)) * size.width + left;
  return Array.from({ length: colours * height }, (_, i) => start(i));
}

export const placesOf = (plane: Signals, region: Region): number[] =>
  rowStarts(plane, region).flatMap((start) => Array.from({ length: region.width }, (_, x) => start + x));

/** 1 for the samples of a plane that lie in the region. */
export function maskOf(plane: Signals, region: Region): Uint8Array {
  const mask = new Uint8Array(sampleCount(plane));
  for (const start of rowStarts(plane, region)) mask.fill(1, start, start + region.width);
  return mask;
}

/** The sample rates, in hertz, at which a browser can play. */
const [slowestSound, fastestSound] = [3000, 192_000];

export const isAudible = (rate = 0): boolean => rate >= slowestSound && rate <= fastestSound;

/** Where each of `length` entries lies along an axis. Without an axis, they are counted from 1. */
export function positions(axis: Axis | undefined, length: number): number[] {
  return Array.from({ length }, (_, i) => positionOf(axis, i));
}

export const positionOf = (axis: Axis | undefined, i: number): number =>
  axis?.values?.[i] ?? (axis?.step ? i * axis.step : i + 1);

/** Whether positions along an axis run from low to high. */
export const rises = (places: number[]): boolean => (places[0] ?? 0) <= (places.at(-1) ?? 0);
