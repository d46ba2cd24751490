// The form in which samples travel to a worker.
import type { Description } from './description.ts';
import { coded } from './errors.ts';
import { copyOf, type Input } from './input.ts';
import { type TypedArray, typeOf } from './signals.ts';

/** An Input whose arrays are the library's own, to give away or overwrite. */
export interface Parcel extends Omit<Input, 'channels'> {
  channelCount: number;
  /** The samples in a channel. */
  count: number;
  /** One array a channel or, if `pieceLength` is set, one a piece. */
  arrays: TypedArray[];
  /**
   * The samples of each channel in a piece; the last may have fewer. A piece holds its part of the first channel, then
   * of the next. So one worker can fit on all the pieces, and each can then go to another without being copied again.
   */
  pieceLength?: number;
  /** Whether it is one piece of an input that the model is known to suit. */
  isPiece?: boolean;
}

/** A piece has at least this many values, so that sending it with its model takes a few percent of the time. */
const leastPieceValues = 2 ** 22;
/**
 * Float64 channels can be overwritten by their sources, and pieces cannot. With up to this many, putting the pieces'
 * results together would take longer than computing them.
 */
const mostOverwrittenChannels = 16;

/** A power of two, which most numbers of cores divide. It depends on nothing but the input's size and type. */
function pieceCountOf(channels: TypedArray[], count: number): number {
  const [type, ...others] = new Set(channels.map(typeOf));
  if (others.length > 0 || (type === '[object Float64Array]' && channels.length <= mostOverwrittenChannels)) return 1;
  return 2 ** Math.max(0, Math.floor(Math.log2((channels.length * count) / leastPieceValues)));
}

/** Pieces are whole rows. What is not a picture has rows of one sample. */
const widthOf = ({ image, shape }: Description): number => (image && shape?.at(-1)) || 1;

function copiedInPieces(channels: TypedArray[], count: number, pieceLength: number): TypedArray[] {
  const Type = channels[0]?.constructor as new (length: number) => TypedArray;
  return Array.from({ length: Math.ceil(count / pieceLength) }, (_, i) => {
    const start = i * pieceLength;
    const length = Math.min(pieceLength, count - start);
    const piece = new Type(channels.length * length);
    for (const [c, channel] of channels.entries()) piece.set(channel.subarray(start, start + length), c * length);
    return piece;
  });
}

/** `input` itself, with no copy. */
export function asParcel({ channels, ...rest }: Input): Parcel {
  return { ...rest, channelCount: channels.length, count: channels[0]?.length ?? 0, arrays: channels };
}

/** Whether each array fills a buffer that can be taken from the caller without taking anything else. */
export function fillOwnBuffers(arrays: TypedArray[]): boolean {
  const fills = ({ buffer, byteLength }: TypedArray): boolean =>
    typeOf(buffer) === '[object ArrayBuffer]' && buffer.byteLength === byteLength;
  return arrays.every(fills) && new Set(arrays.map(({ buffer }) => buffer)).size === arrays.length;
}

/** The arrays, whose memory moves out of the caller's. Those are left empty. */
const taken = (arrays: TypedArray[]): TypedArray[] =>
  structuredClone(arrays, { transfer: arrays.map(({ buffer }) => buffer as ArrayBuffer) });

/** A copy of `input`, in pieces if it is large. One that is handed over and stays in one piece is taken instead. */
export function copyToParcel(input: Input): Parcel {
  const parcel = asParcel(input);
  const { arrays, count, mask, within, handOver, description } = parcel;
  const width = widthOf(description);
  const pieceLength = width * Math.ceil(count / width / pieceCountOf(arrays, count));
  const whole = (): TypedArray[] => (handOver ? taken(arrays) : arrays.map(copyOf));
  try {
    return {
      ...parcel,
      ...(pieceLength < count
        ? { arrays: copiedInPieces(arrays, count, pieceLength), pieceLength }
        : { arrays: whole() }),
      mask: mask && copyOf(mask),
      within: within && copyOf(within),
      description: structuredClone(description),
    };
  } catch (cause) {
    throw coded(cause, 'too-large', 'There is not enough memory to copy the input. Use open, fit and write');
  }
}

/** Each piece as a parcel of its own. */
export function piecesOf({ arrays, channelCount, pieceLength = 0, mask, description }: Parcel): Parcel[] {
  const width = widthOf(description);
  return arrays.map((piece, i) => {
    const count = piece.length / channelCount;
    return {
      channelCount,
      count,
      arrays: [piece],
      pieceLength: count,
      isPiece: true,
      mask: mask?.slice(i * pieceLength, i * pieceLength + count),
      description: { ...description, shape: description.image ? [count / width, width] : [count], axes: undefined },
    };
  });
}
