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

interface Run {
  /** Where it starts in the result, and in its chunk. */
  to: number;
  from: number;
  length: number;
}

/** `count` numbers from `start` on and, with `rows`, the same columns of the further rows along the last axis. */
export type ReadChunked = (start: number, count: number, rows?: number) => Promise<TypedArray>;

/** Cuts what is read into runs along the last axis, and groups them by their chunks' numbers. */
function runsOf({ shape, chunkShape }: ChunkedArray, start: number, count: number, rows: number): Map<number, Run[]> {
  const [grid, strides] = [gridOf(shape, chunkShape), stridesOf(shape)];
  const runs = new Map<number, Run[]>();
  for (let to = 0; to < rows * count; ) {
    const column = to % count;
    const index = start + Math.floor(to / count) * (shape.at(-1) as number) + column;
    let [chunk, from, room] = [0, 0, 0];
    for (let axis = 0; axis < shape.length; axis++) {
      const [length, side] = [shape[axis] as number, chunkShape[axis] as number];
      const at = Math.floor(index / (strides[axis] as number)) % length;
      chunk = chunk * (grid[axis] as number) + Math.floor(at / side);
      from = from * side + (at % side);
      room = Math.min(side - (at % side), length - at);
    }
    const length = Math.min(room, count - column);
    if (!runs.has(chunk)) runs.set(chunk, []);
    runs.get(chunk)?.push({ to, from, length });
    to += length;
  }
  return runs;
}

/** Reads the array as if it were stored in one piece, with its last axis the fastest. */
export function chunkedNumbers(array: ChunkedArray): ReadChunked {
  const { shape, chunkShape, type, fill, chunkAt } = array;
  const isPossible = [...shape, ...chunkShape, sizeOf(shape)].every((each) => Number.isSafeInteger(each) && each > 0);
  if (!isPossible || chunkShape.length !== shape.length) damaged('its header describes no possible array');
  checkUnpacked(sizeOf(chunkShape));
  const chunkNumbered = keepingRecent((index: number) => chunkAt(placeOf(index, gridOf(shape, chunkShape))));
  return async (start, count, rows = 1) => {
    const values = arrayFor(type, rows * count);
    const fetch = async ([index, runs]: [number, Run[]]) => ({ chunk: await chunkNumbered(index), runs });
    for await (const { chunk, runs } of oneAhead(runsOf(array, start, count, rows), fetch)) {
      if (chunk && chunk.length !== sizeOf(chunkShape)) damaged('one of its chunks has the wrong size');
      for (const { to, from, length } of runs) {
        if (chunk) values.set(chunk.subarray(from, from + length), to);
        else values.fill(fill, to, to + length);
      }
    }
    return values;
  };
}
