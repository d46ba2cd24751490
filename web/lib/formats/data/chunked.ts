// Arrays that are stored as a grid of chunks, as in Zarr and HDF5.
import { sizeOf, type TypedArray } from '../../signals.ts';
import { arrayFor, copier, type NumberType } from '../bytes/numbers.ts';
import { checkUnpacked, damaged } from '../bytes/refusals.ts';
import type { Dimension } from './metadata.ts';
import { keepingRecent } from './recent.ts';
import { arrayLike, oneAhead } from './source.ts';
import { offsetOf, stridesOf } from './stack.ts';

export interface ChunkedArray {
  shape: number[];
  /** The shape of every chunk, also of those at the edges. */
  chunkShape: number[];
  type: NumberType;
  /** The value of chunks that were never written. */
  fill: number;
  /** The values of the chunk at a place in the grid, or nothing if it was never written. */
  chunkAt(place: number[]): Promise<TypedArray | undefined>;
}

export const gridOf = (shape: number[], chunkShape: number[]): number[] =>
  shape.map((length, i) => Math.ceil(length / (chunkShape[i] as number)));

/** The place along each axis of entry `index`, when the last axis is the fastest. */
export const placeOf = (index: number, lengths: number[]): number[] =>
  stridesOf(lengths).map((stride, i) => Math.floor(index / stride) % (lengths[i] as number));

export const indexOf = (place: number[], lengths: number[]): number =>
  place.reduce((index, at, i) => index * (lengths[i] as number) + at, 0);

/** The entries of `list` at the places in `order`. */
export const permuted = <Entry>(list: Entry[], order: number[]): Entry[] => order.map((i) => list[i] as Entry);

/** An array of this shape with its axes in `order`. */
export function transposed(values: TypedArray, shape: number[], order: number[]): TypedArray {
  if (order.every((axis, i) => axis === i)) return values;
  const strides = stridesOf(shape);
  const outer = order.map((axis) => ({ length: shape[axis] as number, stride: strides[axis] as number }));
  const { length, stride } = outer.pop() as (typeof outer)[number];
  const result = arrayLike(values, values.length);
  const copy = copier(result, values, stride);
  for (let row = 0; row * length < values.length; row++) copy(row * length, offsetOf(row, outer), length);
  return result;
}

/** The rows of a picture's chunks. Workers can share the picture by them, unless a chunk lies in several planes. */
export function bandRowsOf(axes: Dimension[], chunkShape: number[]): number | undefined {
  const inOnePlane = axes.every(({ name }, i) => /^(channel|colour|y|x)$/.test(name) || chunkShape[i] === 1);
  return inOnePlane ? chunkShape[axes.findIndex(({ name }) => name === 'y')] : undefined;
}

/** `count` numbers from `start` on and, with `rows`, the same columns of the further rows along the last axis. */
export type ReadChunked = (start: number, count: number, rows?: number) => Promise<TypedArray>;

/** A part of an array, by where it starts and how long it is along each axis. */
type Box = { start: number; length: number }[];

/** The few boxes that make up the numbers from `start` to `end`: the rest of a row, then of a plane, and so on. */
function* boxesBetween(start: number, end: number, shape: number[]): Generator<Box> {
  const strides = stridesOf(shape);
  for (let at = start; at < end; ) {
    const outer = strides.findIndex((stride) => at % stride === 0 && at + stride <= end);
    const [stride, place] = [strides[outer] as number, placeOf(at, shape)];
    const steps = Math.min(Math.floor((end - at) / stride), (shape[outer] as number) - (place[outer] as number));
    yield place.map((start, axis) => ({
      start,
      length: axis < outer ? 1 : axis > outer ? (shape[axis] as number) : steps,
    }));
    at += steps * stride;
  }
}

/** The parts of a box that each lie in one chunk. */
function* partsOf(box: Box, chunkShape: number[]): Generator<Box> {
  const cuts = box.map(({ start, length }, axis) => {
    const side = chunkShape[axis] as number;
    const pieces: Box = [];
    for (let at = start; at < start + length; at += side - (at % side)) {
      pieces.push({ start: at, length: Math.min(side - (at % side), start + length - at) });
    }
    return pieces;
  });
  const counts = cuts.map(({ length }) => length);
  for (let i = 0; i < sizeOf(counts); i++) yield placeOf(i, counts).map((at, axis) => cuts[axis]?.[at] as Box[number]);
}

/** One axis of a copy: its length, and its strides in the target and in the source. */
interface CopyAxis {
  length: number;
  toStride: number;
  fromStride: number;
}

/** A shorter run costs more in calls than in copying, so the longest axis is then copied along instead of the last. */
const leastRun = 16;

function copyBox(to: TypedArray, toStart: number, from: TypedArray, fromStart: number, axes: CopyAxis[]): void {
  const last = axes.at(-1) as CopyAxis;
  const inner = last.length >= leastRun ? last : axes.reduce((a, b) => (b.length >= a.length ? b : a));
  const outer = axes.filter((axis) => axis !== inner && axis.length > 1);
  const copy = copier(to, from, inner.fromStride, inner.toStride);
  const copyWithin = (depth: number, at: number, start: number): void => {
    const axis = outer[depth];
    if (!axis) copy(at, start, inner.length);
    else
      for (let i = 0; i < axis.length; i++) copyWithin(depth + 1, at + i * axis.toStride, start + i * axis.fromStride);
  };
  copyWithin(0, toStart, fromStart);
}

/** Small chunks are unpacked several at a time, since each spends much of its time waiting. */
const [valuesAtOnce, mostChunksAtOnce] = [2 ** 20, 8];

const dot = (a: number[], b: number[]): number => a.reduce((sum, each, i) => sum + each * (b[i] as number), 0);

/** Reads the array as if it were stored in one piece, with its last axis the fastest. */
export function chunkedNumbers(array: ChunkedArray): ReadChunked {
  const { shape, chunkShape, type, fill, chunkAt } = array;
  const isPossible = [...shape, ...chunkShape, sizeOf(shape)].every((each) => Number.isSafeInteger(each) && each > 0);
  if (!isPossible || chunkShape.length !== shape.length) damaged('its header describes no possible array');
  checkUnpacked(sizeOf(chunkShape));
  const [grid, chunkStrides] = [gridOf(shape, chunkShape), stridesOf(chunkShape)];
  const lanes = Math.min(Math.ceil(valuesAtOnce / sizeOf(chunkShape)), mostChunksAtOnce);
  const chunkNumbered = keepingRecent((index: number) => chunkAt(placeOf(index, grid)));
  const fetch = async (part: Box) => {
    const place = part.map(({ start }, axis) => Math.floor(start / (chunkShape[axis] as number)));
    return { part, chunk: await chunkNumbered(indexOf(place, grid)) };
  };
  // What was never written is copied from this one number, with strides of 0.
  const unwritten = arrayFor(type, 1).fill(fill);
  return async (start, count, rows = 1) => {
    const values = arrayFor(type, rows * count);
    const origin = placeOf(start, shape);
    const lengths = [...shape.slice(2).fill(1), rows, count];
    const window = origin.map((start, axis) => ({ start, length: lengths[axis] as number }));
    const strides = stridesOf(rows > 1 ? lengths : shape);
    for (const box of rows > 1 ? [window] : boxesBetween(start, start + count, shape)) {
      for await (const { part, chunk } of oneAhead(partsOf(box, chunkShape), fetch, lanes)) {
        if (chunk && chunk.length !== sizeOf(chunkShape)) damaged('one of its chunks has the wrong size');
        const fromStrides = chunkStrides.map((stride) => (chunk ? stride : 0));
        const axes = part.map(({ length }, i) => ({
          length,
          toStride: strides[i] ?? 0,
          fromStride: fromStrides[i] ?? 0,
        }));
        const inResult = part.map(({ start }, axis) => start - (origin[axis] as number));
        const inChunk = part.map(({ start }, axis) => start % (chunkShape[axis] as number));
        copyBox(values, dot(inResult, strides), chunk ?? unwritten, dot(inChunk, fromStrides), axes);
      }
    }
    return values;
  };
}
