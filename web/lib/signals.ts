import { UnblendError } from './errors.ts';
import type { Axis, Metadata } from './formats/data/metadata.ts';
import type { Model } from './generated/types.ts';

export type { Axis };

export type TypedArray =
  | Int8Array
  | Uint8Array
  | Uint8ClampedArray
  | Int16Array
  | Uint16Array
  | Int32Array
  | Uint32Array
  | Float32Array
  | Float64Array;

/** Channels of samples, with what is known about them. */
export interface Signals {
  /** One array a channel, all of one length. No call changes or detaches them. */
  channels: TypedArray[];
  /** Slowest axis first: [length], [height, width], [planes, height, width]. */
  shape?: number[];
  /** What each entry of `shape` is. By default the last two of several are y and x. */
  axes?: Axis[];
  /** One name a channel. */
  names?: string[];
  /** What the channels are spread along: wavelengths, for instance. */
  channelAxis?: Axis;
  /** One entry a sample: 0 where it is missing. */
  mask?: Uint8Array;
  /** Georeferencing and the like, carried through to the output. */
  metadata?: Metadata;
}

const sampleTypes = /^\[object (Float(32|64)|(Int|Uint)(8|16|32)|Uint8Clamped)Array\]$/;

/** The array's class, also when it was made in another frame or context. */
export const typeOf = (array: unknown): string => Object.prototype.toString.call(array);

function refuse(message: string): never {
  throw new UnblendError('bad-input', message);
}

/** Checks a caller's Signals, and returns the number of samples in a channel. */
export function checkSignals(x: Signals): number {
  if (!Array.isArray(x?.channels)) refuse('The input must be an object whose `channels` is an array of typed arrays.');
  const count = x.channels[0]?.length;
  for (const [c, channel] of x.channels.entries()) {
    if (!sampleTypes.test(typeOf(channel))) {
      refuse(`Channel ${c + 1} is not a typed array of numbers. Convert it, for instance with Float64Array.from.`);
    }
    if (channel.length !== count) {
      refuse(
        `Channel ${c + 1} has ${channel.length} samples and channel 1 has ${count}. All must have the same length.`,
      );
    }
  }
  if (!count) refuse('The input is empty: it has no channels, or no samples.');
  checkDescription(x, count);
  if (x.mask !== undefined) checkMask(x.mask, count, 'The mask');
  return count;
}

function checkDescription({ channels, shape, axes, names }: Signals, count: number): void {
  const isLength = (length: number): boolean => Number.isInteger(length) && length > 0;
  if (shape !== undefined && !(Array.isArray(shape) && shape.every(isLength) && sizeOf(shape) === count)) {
    refuse(`The shape [${shape}] does not fit channels of ${count} samples.`);
  }
  if (
    axes !== undefined &&
    !(Array.isArray(axes) && axes.length === (shape?.length ?? 1) && axes.every((a) => a?.name))
  ) {
    refuse('`axes` must have one named entry for each entry of `shape`.');
  }
  const isText = (name: unknown): boolean => typeof name === 'string';
  if (names !== undefined && !(Array.isArray(names) && names.length === channels.length && names.every(isText))) {
    refuse(`\`names\` must have one string for each of the ${channels.length} channels.`);
  }
}

export function checkMask(mask: Uint8Array, count: number, what: string): void {
  if (typeOf(mask) !== '[object Uint8Array]' || mask.length !== count) {
    refuse(`${what} must be a Uint8Array with one entry for each of the ${count} samples.`);
  }
}

/** The number of samples that a shape holds. */
export const sizeOf = (shape: readonly number[]): number => shape.reduce((size, length) => size * length, 1);

/** Whether the last two axes are the two directions of a picture. */
export function isImage({ shape = [], axes }: Pick<Signals, 'shape' | 'axes'>): boolean {
  return shape.length >= 2 && (axes?.slice(-2).every(({ name }) => name === 'x' || name === 'y') ?? true);
}

/** New channels, laid out like `mixed` and missing where it is. */
export function laidOutLike(mixed: Signals, channels: TypedArray[], names?: Model['sources']): Signals {
  const { shape, axes, mask, metadata } = mixed;
  const description = Object.entries({ shape, axes, names, mask, metadata }).filter(([, value]) => value !== undefined);
  return { channels, ...structuredClone(Object.fromEntries(description)) };
}
