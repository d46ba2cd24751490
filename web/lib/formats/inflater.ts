// Deflate (RFC 1951) into an array of known length. On noisy pictures it takes half the time of DecompressionStream
// or fflate, and it does not pay for a stream on each of a TIFF's thousands of strips.
import { type Chunk, damaged, viewOf } from './bytes.ts';
import { entryOf, Flag, fillTable, Index, tableFor } from './huffman.ts';

/** The entries of symbols that stand for ranges, from `first`. Each `run` of them has one more extra bit. */
function ranges(count: number, first: number, run: number): number[] {
  let next = first;
  return Array.from({ length: count }, (_, i) => {
    const extraBits = Math.max(0, Math.floor(i / run) - 1);
    next += 1 << extraBits;
    return entryOf(Flag.copy, next - (1 << extraBits), extraBits);
  });
}

const literals = Array.from({ length: 256 }, (_, byte) => entryOf(Flag.literal, byte));
const symbolMeanings = Int32Array.of(...literals, Flag.end, ...ranges(28, 3, 4), entryOf(Flag.copy, 258), 0, 0);
const distanceMeanings = Int32Array.of(...ranges(30, 1, 2), 0, 0);
const lengthOrder = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];
const fixedLengths = new Uint8Array(320).fill(8).fill(9, 144).fill(7, 256).fill(8, 280).fill(5, 288);
const [symbolTable, distanceTable] = [tableFor(288), tableFor(32)];

/** Zeros after the input, so that a symbol may be read whole before it is known to lie past the end. */
const padding = 32;

export class Inflater {
  readonly #input: DataView;
  readonly #packedLength: number;
  readonly #bytes: Chunk;
  /** The bits of the input that are used. */
  #position = 0;
  /** The bytes that have been unpacked. It passes the array's length if the stream is longer. */
  #filled = 0;

  constructor(packed: Chunk, bytes: Chunk) {
    const padded = new Uint8Array(packed.length + padding);
    padded.set(packed);
    this.#input = viewOf(padded);
    this.#packedLength = packed.length;
    this.#bytes = bytes;
  }

  /** Fills the array. It returns the length of the stream, or nothing if that holds more than the array. */
  run(): number | undefined {
    for (let last = 0; !last; ) {
      last = this.#take(1);
      const type = this.#take(2);
      if (type === 3) damaged('its compressed data hold an unknown block');
      if (type === 0) this.#copyStored();
      else this.#decodeBlock(type === 1 ? fixedLengths : this.#readLengths());
      if (this.#filled > this.#bytes.length) return undefined;
    }
    if (this.#filled < this.#bytes.length) damaged('its compressed data end early');
    return Math.ceil(this.#position / 8);
  }

  #peek(count: number): number {
    return (this.#input.getInt32(Math.floor(this.#position / 8), true) >> (this.#position & 7)) & ((1 << count) - 1);
  }

  #moveTo(position: number): void {
    if (position > 8 * this.#packedLength) damaged('its compressed data end early');
    this.#position = position;
  }

  #take(count: number): number {
    const value = this.#peek(count);
    this.#moveTo(this.#position + count);
    return value;
  }

  #copyStored(): void {
    this.#take(-this.#position & 7);
    const length = this.#take(16);
    if (length + this.#take(16) !== 0xffff) damaged('its compressed data hold a block of two lengths');
    const start = this.#position / 8;
    this.#moveTo(this.#position + 8 * length);
    const wanted = Math.min(length, this.#bytes.length - this.#filled);
    this.#bytes.set(new Uint8Array(this.#input.buffer, start, wanted), this.#filled);
    this.#filled += length;
  }

  /** The lengths of a block's codes: 288 for literals and copies, and then 32 for distances. */
  #readLengths(): Uint8Array {
    const [symbols, distances, count] = [this.#take(5) + 257, this.#take(5) + 1, this.#take(4) + 4];
    const lengths = new Uint8Array(320);
    for (const symbol of lengthOrder.slice(0, count)) lengths[symbol] = this.#take(3);
    fillTable(symbolTable, lengths.subarray(0, 19), symbolMeanings);
    for (let i = 0; i < symbols + distances; ) {
      const entry = symbolTable[this.#peek(Index.bits)] || damaged('its compressed data hold an unknown code');
      const symbol = entry >> 16;
      this.#take(entry & 31);
      if (symbol < 16) lengths[i++] = symbol;
      else {
        const repeats = symbol === 18 ? 11 + this.#take(7) : 3 + this.#take(symbol - 14);
        lengths.fill(symbol === 16 ? (lengths[i - 1] ?? 0) : 0, i, i + repeats);
        i += repeats;
      }
    }
    return lengths
      .copyWithin(288, symbols)
      .fill(0, symbols, 288)
      .fill(0, 288 + distances);
  }

  /**
   * The hot loop, kept in local 32-bit integers. `bits` has `held` unused bits, and a refill tops them up to at
   * least 24 without a branch. A shift by an entry is a shift by its lowest five bits, the code's length.
   */
  #decodeBlock(lengths: Uint8Array): void {
    fillTable(symbolTable, lengths.subarray(0, 288), symbolMeanings);
    fillTable(distanceTable, lengths.subarray(288), distanceMeanings);
    const input = this.#input;
    const bytes = this.#bytes;
    const output = viewOf(bytes);
    const symbols = symbolTable;
    const distances = distanceTable;
    const size = bytes.length | 0;
    const limit = (this.#packedLength + 8) | 0;
    let held = -this.#position & 7;
    let bits = this.#peek(held) | 0;
    let from = Math.ceil(this.#position / 8) | 0;
    let at = this.#filled | 0;
    while (at <= size && from < limit) {
      bits |= input.getInt32(from, true) << held;
      from = (from + ((31 - held) >> 3)) | 0;
      held |= 24;
      let entry = symbols[bits & Index.mask] as number;
      if (entry & Flag.literal) {
        bits = (bits >>> entry) | 0;
        held = (held - (entry & 31)) | 0;
        bytes[at] = entry >> 16;
        at = (at + 1) | 0;
        entry = symbols[bits & Index.mask] as number;
        if (!(entry & Flag.literal)) continue;
      } else if (entry & Flag.longer)
        entry = symbols[(entry >>> 16) + ((bits >> Index.bits) & Index.restMask)] as number;
      bits = (bits >>> entry) | 0;
      held = (held - (entry & 31)) | 0;
      if (entry & Flag.literal) {
        bytes[at] = entry >> 16;
        at = (at + 1) | 0;
        continue;
      }
      if (entry & Flag.end) break;
      if (!(entry & Flag.copy)) damaged('its compressed data hold an unknown code');

      let extraBits = (entry >> 8) & 15;
      const stop = (at + (entry >> 16) + (bits & ((1 << extraBits) - 1))) | 0;
      held = (held - extraBits) | 0;
      bits = (bits >>> extraBits) | (input.getInt32(from, true) << held);
      from = (from + ((31 - held) >> 3)) | 0;
      entry = distances[bits & Index.mask] as number;
      if (entry & Flag.longer) entry = distances[(entry >>> 16) + ((bits >> Index.bits) & Index.restMask)] as number;
      held = ((held | 24) - (entry & 31)) | 0;
      bits = (bits >>> entry) | (input.getInt32(from, true) << held);
      from = (from + ((31 - held) >> 3)) | 0;
      extraBits = (entry >> 8) & 15;
      const distance = ((entry >> 16) + (bits & ((1 << extraBits) - 1))) | 0;
      bits = (bits >>> extraBits) | 0;
      held = ((held | 24) - extraBits) | 0;
      if (distance === 0 || distance > at) damaged('its compressed data point before their start');

      let source = (at - distance) | 0;
      if (distance >= 4 && stop < size - 8) {
        output.setInt32(at, output.getInt32(source, true), true);
        do {
          at = (at + 4) | 0;
          source = (source + 4) | 0;
          output.setInt32(at, output.getInt32(source, true), true);
        } while (((at + 4) | 0) < stop);
      } else {
        while (at < stop && at < size) bytes[at++] = bytes[source++] as number;
      }
      at = stop;
    }
    this.#moveTo(8 * from - held);
    this.#filled = at;
  }
}
