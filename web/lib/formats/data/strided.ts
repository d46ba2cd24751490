// Reads planes out of a file that holds a plain array, in whatever order its axes are stored.
import type { TypedArray } from '../../signals.ts';
import { type Bytes, checkWithin } from '../bytes/bytes.ts';
import { copier, type NumberType, toNumbers, widthOf } from '../bytes/numbers.ts';
import type { Dimension } from './metadata.ts';
import { arrayLike, oneAhead } from './source.ts';
import { offsetOf, type Stack, stridesOf } from './stack.ts';

/** `count` numbers of an array, from number `start` on. They are the receiver's. */
export type ReadNumbers = (start: number, count: number) => Promise<TypedArray>;

/** The numbers that a file holds from `offset` on. It is refused at once if it has fewer than `total`. */
export function numbersIn(
  file: Bytes,
  offset: number,
  total: number,
  type: NumberType,
  littleEndian: boolean,
): ReadNumbers {
  const width = widthOf(type);
  checkWithin(file, offset, total * width);
  return async (start, count) => toNumbers(await file.read(offset + start * width, count * width), type, littleEndian);
}

interface Strided {
  length: number;
  stride: number;
}

/** The numbers that are read at once. */
const slabValues = 2 ** 21;
/** The numbers that are copied to all layers in one round, which is few enough to stay in the processor's cache. */
const tileValues = 2 ** 15;
/** Skipping up to this many numbers within a read is quicker than a second read. */
const longestGap = 4096;

/** A round copies at least this many numbers to each layer, so that the calls do not cost more than the copying. */
const leastRun = 64;
/** A layer of this many numbers that lies in one piece is read by itself, which saves copying it. */
const leastOwnRead = slabValues / 4;

/** A stretch of the file, and the layers that have `count` steps of the slow axis in it, from step `first` on. */
interface Slab {
  start: number;
  end: number;
  first: number;
  count: number;
  members: { layer: number; start: number }[];
}

/** Layers that lie among or close behind each other share a read. */
function* slabsOf(starts: number[], slow: Strided, fast: Strided): Generator<Slab> {
  const order = [...starts.keys()].sort((a, b) => (starts[a] as number) - (starts[b] as number));
  const steps = Math.max(1, Math.floor(slabValues / slow.stride));
  for (let first = 0; first < slow.length; first += steps) {
    const count = Math.min(steps, slow.length - first);
    const span = (count - 1) * slow.stride + (fast.length - 1) * fast.stride + 1;
    let slab: Slab | undefined;
    for (const layer of order) {
      const start = (starts[layer] as number) + first * slow.stride;
      if (slab && start >= slab.end && (start > slab.end + longestGap || slab.end - slab.start >= slabValues)) {
        yield slab;
        slab = undefined;
      }
      slab ??= { start, end: start, first, count, members: [] };
      slab.end = start + span;
      slab.members.push({ layer, start: start - slab.start });
    }
    if (slab) yield slab;
  }
}

/** The rectangle of `down` × `across` that starts at each of `starts`, row after row. */
async function gather(read: ReadNumbers, starts: number[], down: Strided, across: Strided): Promise<TypedArray[]> {
  const size = down.length * across.length;
  const oneRun = across.length === 1 || down.stride === across.length * across.stride;
  const step = across.length === 1 ? down.stride : across.stride;
  const layers: TypedArray[] = [];
  if (oneRun && step === 1 && size >= leastOwnRead) {
    for await (const values of oneAhead(starts, (start) => read(start, size))) layers.push(values);
    return layers;
  }
  const byColumn = !oneRun && across.stride > down.stride;
  const [slow, fast] = oneRun
    ? [
        { length: size, stride: step },
        { length: 1, stride: 1 },
      ]
    : byColumn
      ? [across, down]
      : [down, across];
  const fetched = async (slab: Slab) => ({ ...slab, values: await read(slab.start, slab.end - slab.start) });
  for await (const { values, members, first, count } of oneAhead(slabsOf(starts, slow, fast), fetched)) {
    const copies = members.map(({ layer, start }) => {
      layers[layer] ??= arrayLike(values, size);
      return { start, copy: copier(layers[layer], values, oneRun ? step : fast.stride, byColumn ? across.length : 1) };
    });
    const tile = oneRun ? Math.max(leastRun, Math.floor(tileValues / step)) : 1;
    const advance = oneRun || byColumn ? 1 : fast.length;
    for (let i = 0; i < count; i += tile) {
      const run = oneRun ? Math.min(tile, count - i) : fast.length;
      for (const { start, copy } of copies) copy((first + i) * advance, start + i * slow.stride, run);
    }
  }
  return layers;
}

/** Reads layers that start where `startOf` says, and whose rows are `rowStride` numbers apart. */
export function planeReader(
  read: ReadNumbers,
  startOf: (layer: number) => number,
  rowStride: number,
  across: Strided,
): Stack['read'] {
  return async (layers, top, rows) => {
    const starts = layers.map((layer) => startOf(layer) + top * rowStride);
    const arrays = await gather(read, starts, { length: rows, stride: rowStride }, across);
    return arrays.map((values) => ({ values }));
  };
}

/**
 * The layers and planes of an array with these axes. Its plane is y and x if it has both, and otherwise its last
 * axis that is not the channels'. `firstFastest` is the order of Fortran and MATLAB.
 */
export function stridedStack(
  read: ReadNumbers,
  axes: Dimension[],
  firstFastest = false,
): Pick<Stack, 'layers' | 'plane' | 'read'> {
  const lengths = axes.map(({ length }) => length);
  const strides = firstFastest ? stridesOf(lengths.toReversed()).reverse() : stridesOf(lengths);
  const all = axes.map((axis, i) => ({ axis, length: axis.length, stride: strides[i] as number }));
  const [y, x] = ['y', 'x'].map((name) => all.find(({ axis }) => axis.name === name));
  const single = { axis: { name: 'sample', length: 1 }, length: 1, stride: 1 };
  const down = (x && y) ?? all.findLast(({ axis }) => axis.name !== 'channel') ?? single;
  const across = y && x;
  const layers = all.filter((each) => each !== down && each !== across);
  return {
    layers: layers.map(({ axis }) => axis),
    plane: across ? [down.axis, across.axis] : [down.axis],
    read: planeReader(read, (layer) => offsetOf(layer, layers), down.stride, across ?? single),
  };
}
