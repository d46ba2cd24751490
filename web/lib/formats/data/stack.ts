// A reader gives a Stack: the file's planes, or layers, along the file's own axes. `arrange` chooses which of those
// axes are the channels, and so makes a Source of it.

import { type Axis, sizeOf, type TypedArray } from '../../signals.ts';
import type { Bytes } from '../bytes/bytes.ts';
import { refuse } from '../bytes/refusals.ts';
import type { ReadOptions } from '../read-options.ts';
import type { Dimension, Metadata } from './metadata.ts';
import { type Columns, concatenate, cropRows, oneAhead, type Source, sideBySide } from './source.ts';

/** Rows of one layer. */
export interface Piece {
  values: TypedArray;
  mask?: Uint8Array;
}

/** Where a picture lies in the stack that it was a plane of. */
export interface Place {
  channel: number;
  plane: number;
  stack: Dimension[];
}

export interface Stack {
  /** The axes ahead of the plane's, slowest first. 'page' is one that the file does not explain. */
  layers: Dimension[];
  /** y and x, or the one axis of a signal. */
  plane: Dimension[];
  /** One name for each entry of the axes that are the channels. */
  names?: string[];
  channelAxis?: Axis;
  /** The value that marks a missing sample. */
  noData?: number;
  /** Which depths and times of a recording it holds, where that is spread over files. */
  portion?: string;
  /** Whether Unblend wrote it, so that its axes need no guessing. */
  exported?: boolean;
  place?: Place;
  bandRows?: Source['bandRows'];
  metadata: Metadata;
  /**
   * New arrays with some rows of each of `layers`, which are counted over all the leading axes. Where only some
   * `columns` are wanted, a reader may give either just those or whole rows.
   */
  read(layers: number[], top: number, rows: number, columns?: Columns): Promise<Piece[]>;
}

/** What a reader is told besides its file. */
export interface Context extends ReadOptions {
  /** Whether the file is one of several that make up the input. */
  several: boolean;
}

/** Reads a file's header, and gives the means to read its samples. */
export type Reader = (file: Bytes, context: Context) => Promise<Stack>;

export type ZippedReader = (entries: Bytes[], context: Context) => Promise<Stack>;

/** The most channels of an input: separate.MaxChannels. */
export const maxChannels = 4096;

const colourNames = ['red', 'green', 'blue'];

export const lengthsOf = (dimensions: Dimension[]): number[] => dimensions.map(({ length }) => length);

export const pictureAxes = (height: number, width: number): Dimension[] => [
  { name: 'y', length: height },
  { name: 'x', length: width },
];

export function checkChannelCount(count: number): void {
  if (count > maxChannels) {
    refuse(
      'too-large',
      `it has ${count} channels, and the limit is ${maxChannels}. If that is wrong, say what its axes are`,
    );
  }
}

/** How far a step along each axis goes in an array whose last axis is the fastest. */
export const stridesOf = (lengths: number[]): number[] => lengths.map((_, i) => sizeOf(lengths.slice(i + 1)));

/** Where entry `index` lies, when it is counted over `axes` with the last the fastest. */
export function offsetOf(index: number, axes: { length: number; stride: number }[]): number {
  let offset = 0;
  let rest = index;
  for (const { length, stride } of axes.toReversed()) {
    offset += (rest % length) * stride;
    rest = Math.floor(rest / length);
  }
  return offset;
}

/** The axes that the option `axes` puts in the place of `stored`, with their lengths worked out. */
export function overrideAxes(stored: Dimension[], given: ReadOptions['axes']): Dimension[] {
  if (!given) return stored;
  const axes = given.map((entry, i) => {
    const axis = typeof entry === 'string' ? { name: entry } : entry;
    const namesake = stored.find(({ name }) => name === axis.name);
    const known = given.length === stored.length ? stored[i] : /^[xy]$/.test(axis.name) ? namesake : undefined;
    const length = axis.length ?? known?.length ?? 0;
    return { ...(namesake?.length === length ? namesake : {}), ...axis, length };
  });
  const size = sizeOf(lengthsOf(stored));
  const open = axes.find(({ length }) => length === 0);
  if (open) open.length = Math.floor(size / sizeOf(lengthsOf(axes.filter((axis) => axis !== open))));
  if (sizeOf(lengthsOf(axes)) !== size) {
    const list = stored.map(({ name, length }) => `${name} (${length})`).join(', ');
    refuse('bad-option', `the option 'axes' does not fit its axes, which are ${list}`);
  }
  return axes;
}

/** A stack of pictures with its leading axes renamed or split, as the option `axes` says. */
export function relabel(stack: Stack, given: ReadOptions['axes']): Stack {
  const fileAxes = overrideAxes([...stack.layers, ...stack.plane], given);
  const plane = fileAxes.slice(-2);
  if (
    given &&
    `${plane.map(({ name, length }) => name + length)}` !== `${stack.plane.map(({ name, length }) => name + length)}`
  ) {
    refuse(
      'bad-option',
      `the option 'axes' must end with y and x, whose lengths are ${lengthsOf(stack.plane).join(' and ')}`,
    );
  }
  return { ...stack, layers: fileAxes.slice(0, -2), plane, metadata: { ...stack.metadata, fileAxes } };
}

/** Reads layers that have to be unpacked whole. That is done once, when they are first wanted. */
export function readerOf(
  unpack: () => Promise<{ layers: TypedArray[]; mask?: Uint8Array }>,
  width: number,
): Stack['read'] {
  let unpacked: ReturnType<typeof unpack> | undefined;
  return async (wanted, top, rows) => {
    unpacked ??= unpack();
    const { layers, mask } = await unpacked;
    const [start, end] = [top * width, (top + rows) * width];
    const part = mask?.slice(start, end);
    return wanted.map((layer) => ({ values: (layers[layer] as TypedArray).slice(start, end), mask: part }));
  };
}

/** Reads layers that are stored in groups of `size`, such as the colours of a pixel. Each group is read once. */
export function interleavedReader(
  size: number,
  readGroup: (group: number, top: number, rows: number) => Promise<Piece[]>,
): Stack['read'] {
  return async (layers, top, rows) => {
    const groupOf = (layer: number): number => Math.floor(layer / size);
    const fetch = async (group: number) => [group, await readGroup(group, top, rows)] as const;
    const groups = new Map<number, Piece[]>();
    for await (const [group, pieces] of oneAhead(new Set(layers.map(groupOf)), fetch)) groups.set(group, pieces);
    return layers.map((layer) => groups.get(groupOf(layer))?.[layer % size] as Piece);
  };
}

/** A grey or a colour picture that has to be unpacked whole. */
export function pictureStack(
  { height, width, unpack }: { height: number; width: number; unpack: Parameters<typeof readerOf>[0] },
  metadata: Metadata,
  { axes }: Context,
): Stack {
  const layers = metadata.colour ? [{ name: 'colour', length: 3 }] : [];
  return relabel({ layers, plane: pictureAxes(height, width), metadata, read: readerOf(unpack, width) }, axes);
}

/** The name of the axes that are the channels: the first of `candidates` that the stack has. */
const channelRole = ({ layers }: Stack, candidates: string[]): string | undefined =>
  candidates.find((role) => layers.some(({ name }) => name === role));

export const isColourPicture = (stack: Stack): boolean => channelRole(stack, ['channel', 'colour']) === 'colour';

/** Makes channels of the first of the axes named in `candidates` that the stack has, or one channel of it all. */
export function arrange(stack: Stack, candidates: string[]): Source {
  const role = channelRole(stack, candidates);
  const strides = stridesOf(lengthsOf(stack.layers));
  const layers = stack.layers.map((axis, i) => ({ axis, length: axis.length, stride: strides[i] ?? 1 }));
  const across = layers.filter(({ axis }) => axis.name === role);
  const along = layers.filter(({ axis }) => axis.name !== role && axis.length > 1);
  const channelCount = sizeOf(across.map(({ length }) => length));
  checkChannelCount(channelCount);
  const channelOffsets = Array.from({ length: channelCount }, (_, c) => offsetOf(c, across));
  const dimensions = [
    ...along.map(({ axis }) => (axis.name === 'page' ? { ...axis, name: 'z' } : axis)),
    ...stack.plane,
  ];
  const names = stack.names ?? (role === 'colour' ? colourNames : undefined);
  return {
    description: {
      channelCount,
      shape: lengthsOf(dimensions),
      axes: dimensions.map(({ length: _, ...axis }) => axis),
      names: names?.length === channelCount ? names : undefined,
      channelAxis: stack.channelAxis?.values?.length === channelCount ? stack.channelAxis : undefined,
      metadata: stack.metadata,
    },
    bandRows: stack.bandRows,
    async read({ plane, planes, top, rows, columns }) {
      const starts = Array.from({ length: planes }, (_, p) => offsetOf(plane + p, along));
      const pieces = await stack.read(
        starts.flatMap((start) => channelOffsets.map((offset) => start + offset)),
        top,
        rows,
        columns,
      );
      const cropped = <T extends TypedArray>(array: T): T =>
        columns && array.length > rows * columns.width ? cropRows(array, array.length / rows, columns) : array;
      const single = pieces.map(({ values, mask }) => ({ channels: [cropped(values)], mask: mask && cropped(mask) }));
      return concatenate(starts.map((_, p) => sideBySide(single.slice(p * channelCount, (p + 1) * channelCount))));
    },
  };
}
