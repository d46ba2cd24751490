import type { TypedArray } from '../../signals.ts';
import { type Chunk, viewOf } from './bytes.ts';

const arrays = {
  u1: Uint8Array,
  i1: Int8Array,
  u2: Uint16Array,
  i2: Int16Array,
  u3: Int32Array,
  i3: Int32Array,
  u4: Uint32Array,
  i4: Int32Array,
  u8: Float64Array,
  i8: Float64Array,
  f2: Float32Array,
  f4: Float32Array,
  f8: Float64Array,
};

/** Unsigned, signed or floating, and the number of bytes, as NumPy writes it. */
export type NumberType = keyof typeof arrays;

export const isNumberType = (code: string): code is NumberType => Object.hasOwn(arrays, code);

export const widthOf = (type: NumberType): number => Number(type[1]);

/** A new array that can hold numbers of this type. */
export const arrayFor = (type: NumberType, length: number): TypedArray => new arrays[type](length);

function halfToNumber(half: number): number {
  const exponent = (half >> 10) & 31;
  const fraction = (half & 1023) / 1024;
  const special = fraction ? Number.NaN : Number.POSITIVE_INFINITY;
  const size = exponent === 31 ? special : exponent ? (1 + fraction) * 2 ** (exponent - 15) : fraction * 2 ** -14;
  return half & 0x8000 ? -size : size;
}

/** The types that no typed array holds as they are stored, each read from little-endian bytes. */
const converters: Partial<Record<NumberType, (view: DataView, at: number) => number>> = {
  u3: (view, at) => view.getUint16(at, true) + (view.getUint8(at + 2) << 16),
  i3: (view, at) => view.getUint16(at, true) + (view.getInt8(at + 2) << 16),
  u8: (view, at) => view.getUint32(at, true) + view.getUint32(at + 4, true) * 2 ** 32,
  i8: (view, at) => view.getUint32(at, true) + view.getInt32(at + 4, true) * 2 ** 32,
  f2: (view, at) => halfToNumber(view.getUint16(at, true)),
};

export const isConverted = (type: NumberType): boolean => type in converters;

/** Reverses each run of `width` bytes, in place. */
export function swapBytes(bytes: Uint8Array, width: number): void {
  const view = viewOf(bytes);
  const { length } = bytes;
  let at = 0;
  if (width === 2) {
    for (; at + 4 <= length; at += 4) {
      const word = view.getInt32(at);
      view.setInt32(at, (word << 16) | (word >>> 16), true);
    }
  } else if (width === 4) {
    for (; at + 4 <= length; at += 4) view.setInt32(at, view.getInt32(at), true);
  } else if (width === 8) {
    for (; at + 8 <= length; at += 8) {
      const high = view.getInt32(at);
      view.setInt32(at, view.getInt32(at + 4), true);
      view.setInt32(at + 4, high, true);
    }
  }
  if (width > 1) for (; at + width <= length; at += width) bytes.subarray(at, at + width).reverse();
}

/** The numbers that `bytes` holds. It may change the bytes and share their memory. */
export function toNumbers(bytes: Chunk, type: NumberType, littleEndian: boolean): TypedArray {
  const width = widthOf(type);
  const count = Math.floor(bytes.length / width);
  if (!littleEndian) swapBytes(bytes, width);
  const convert = converters[type];
  if (!convert) {
    const aligned = bytes.byteOffset % width === 0 ? bytes : bytes.slice();
    return new arrays[type](aligned.buffer, aligned.byteOffset, count);
  }
  const view = viewOf(bytes);
  const numbers = arrayFor(type, count);
  for (let i = 0; i < count; i++) numbers[i] = convert(view, i * width);
  return numbers;
}

/** Unpacks rows of `perRow` numbers of `bits` bits each, highest bit first. Each row starts on a byte. */
export function unpackBits(bytes: Uint8Array, bits: number, perRow: number, rows: number): Uint8Array | Uint16Array {
  const numbers = new (bits <= 8 ? Uint8Array : Uint16Array)(perRow * rows);
  const most = (1 << bits) - 1;
  for (let row = 0, at = 0, i = 0; row < rows; row++) {
    for (let held = 0, pending = 0, end = i + perRow; i < end; i++) {
      for (; held < bits; held += 8) pending = (pending << 8) | (bytes[at++] as number);
      held -= bits;
      numbers[i] = (pending >> held) & most;
    }
  }
  return numbers;
}

type Copier = (
  to: TypedArray,
  at: number,
  toStep: number,
  from: TypedArray,
  start: number,
  step: number,
  count: number,
) => void;

// The same loop for each width, since one that has met many kinds of array runs several times slower.
const copiers: Record<number, [new (buffer: ArrayBufferLike, offset: number, length: number) => TypedArray, Copier]> = {
  1: [
    Uint8Array,
    (to, at, toStep, from, start, step, count) => {
      for (let i = 0; i < count; i++) to[at + i * toStep] = from[start + i * step] as number;
    },
  ],
  2: [
    Uint16Array,
    (to, at, toStep, from, start, step, count) => {
      for (let i = 0; i < count; i++) to[at + i * toStep] = from[start + i * step] as number;
    },
  ],
  4: [
    Int32Array,
    (to, at, toStep, from, start, step, count) => {
      for (let i = 0; i < count; i++) to[at + i * toStep] = from[start + i * step] as number;
    },
  ],
  8: [
    Float64Array,
    (to, at, toStep, from, start, step, count) => {
      for (let i = 0; i < count; i++) to[at + i * toStep] = from[start + i * step] as number;
    },
  ],
};

/** A function that copies runs of evenly spaced numbers between two arrays of one type. */
export function copier(
  to: TypedArray,
  from: TypedArray,
  step: number,
  toStep = 1,
): (at: number, start: number, count: number) => void {
  if (step === 1 && toStep === 1) return (at, start, count) => to.set(from.subarray(start, start + count), at);
  const [Plain, copy] = copiers[to.BYTES_PER_ELEMENT] as (typeof copiers)[number];
  const plainTo = new Plain(to.buffer, to.byteOffset, to.length);
  const plainFrom = new Plain(from.buffer, from.byteOffset, from.length);
  return (at, start, count) => copy(plainTo, at, toStep, plainFrom, start, step, count);
}
