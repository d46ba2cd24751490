// LZ4, LZF and BloscLZ. Each is a list of literal bytes and of matches, which are copies of earlier output.
import { type Chunk, viewOf } from '../bytes/bytes.ts';
import { damaged } from '../bytes/refusals.ts';

/** From this length on, one call of the platform's copy is quicker than a loop. */
const longRun = 64;
/** Shorter runs are copied in words of this many bytes, which may overshoot where there is room. */
const wordBytes = 4;

function copyWords(to: DataView, at: number, from: DataView, start: number, length: number): void {
  for (let i = 0; i < length; i += wordBytes) to.setInt32(at + i, from.getInt32(start + i, true), true);
}

/** The places that have been reached in the packed bytes and in the output. */
class Unpacker {
  readonly #packed: Chunk;
  readonly #bytes: Chunk;
  readonly #input: DataView;
  readonly #output: DataView;
  #at = 0;
  #filled = 0;

  constructor(packed: Chunk, bytes: Chunk) {
    this.#packed = packed;
    this.#bytes = bytes;
    this.#input = viewOf(packed);
    this.#output = viewOf(bytes);
  }

  get isFull(): boolean {
    return this.#filled === this.#bytes.length;
  }

  byte(): number {
    return this.#packed[this.#at++] ?? damaged('its compressed data end early');
  }

  /** The sum of the next bytes, up to the first that is not 255. */
  extension(): number {
    let sum = 0;
    for (let more = 255; more === 255; sum += more) more = this.byte();
    return sum;
  }

  literals(length: number): void {
    const at = this.#at;
    const filled = this.#filled;
    const room = Math.min(this.#packed.length - at, this.#bytes.length - filled);
    if (length > room) damaged('its compressed data are broken');
    if (length < longRun && length + wordBytes <= room) copyWords(this.#output, filled, this.#input, at, length);
    else this.#bytes.set(this.#packed.subarray(at, at + length), filled);
    this.#at += length;
    this.#filled += length;
  }

  match(distance: number, length: number): void {
    const bytes = this.#bytes;
    const filled = this.#filled;
    const from = filled - distance;
    const room = bytes.length - filled;
    if (distance === 0 || from < 0 || length > room) damaged('its compressed data are broken');
    if (length >= longRun && length <= distance) bytes.copyWithin(filled, from, from + length);
    else if (distance >= wordBytes && length + wordBytes <= room)
      copyWords(this.#output, filled, this.#output, from, length);
    else for (let i = 0; i < length; i++) bytes[filled + i] = bytes[from + i] as number;
    this.#filled += length;
  }
}

/** A token holds the number of literals in its high four bits, and the length of the match after them, less 4, in its low. */
export function unpackLz4(packed: Chunk, bytes: Chunk): void {
  const stream = new Unpacker(packed, bytes);
  const extended = (nibble: number): number => (nibble === 15 ? nibble + stream.extension() : nibble);
  while (!stream.isFull) {
    const token = stream.byte();
    stream.literals(extended(token >> 4));
    if (stream.isFull) break;
    const distance = stream.byte() + 256 * stream.byte();
    stream.match(distance, extended(token & 15) + 4);
  }
}

/** The largest distance, less 1, that a token and one more byte can hold. */
const nearLimit = 8191;

/**
 * A token under 32 counts literals, less 1. Any other holds a match's length, less 2, in its high three bits, and the
 * high bits of its distance. BloscLZ is LZF with longer lengths and distances.
 */
function unpackFastLz(packed: Chunk, bytes: Chunk, isBlosc: boolean): void {
  const stream = new Unpacker(packed, bytes);
  // BloscLZ keeps a mark in the high bits of the first token, which always counts literals.
  stream.literals((stream.byte() & 31) + 1);
  while (!stream.isFull) {
    const token = stream.byte();
    if (token < 32) {
      stream.literals(token + 1);
      continue;
    }
    let length = token >> 5;
    if (length === 7) length += isBlosc ? stream.extension() : stream.byte();
    let distance = 256 * (token & 31) + stream.byte();
    if (isBlosc && distance === nearLimit) distance += 256 * stream.byte() + stream.byte();
    stream.match(distance + 1, length + 2);
  }
}

export const unpackLzf = (packed: Chunk, bytes: Chunk): void => unpackFastLz(packed, bytes, false);

export const unpackBloscLz = (packed: Chunk, bytes: Chunk): void => unpackFastLz(packed, bytes, true);
