// TIFF's LZW (TIFF 6.0, section 13).
import { type Chunk, viewOf } from '../bytes/bytes.ts';
import { damaged, unsupported } from '../bytes/refusals.ts';

const [clearCode, endCode, firstCode, codeCount] = [256, 257, 258, 4096];
/** The bits of a code, at the start and at most. */
const [firstWidth, widest] = [9, 12];

/**
 * A new code stands for the previous string and the first byte of the next, which lie together in the output.
 * So the table holds only where each string began, and a code's string ends one byte into the next code's.
 */
const starts = /* @__PURE__ */ new Int32Array(codeCount + 2);

export function unpackLzw(packed: Chunk, bytes: Chunk): void {
  // A stream starts with a clear code. These are its bits in the old order, lowest first.
  if (packed[0] === 0 && (packed[1] as number) & 1) {
    unsupported('its compression is the LZW of before 1992. Save it again, for instance with Fiji');
  }
  const [input, output] = [viewOf(packed), viewOf(bytes)];
  const [size, lastWord, packedBits] = [bytes.length, packed.length - 4, 8 * packed.length];
  const table = starts;
  let bit = 0;
  let width = firstWidth;
  let next = firstCode;
  for (let at = 0; at < size; ) {
    const byte = bit >>> 3;
    const word = byte <= lastWord ? input.getInt32(byte) : tailOf(packed, byte);
    const code = (word << (bit & 7)) >>> (32 - width);
    bit += width;
    if (bit > packedBits || code === endCode) damaged('its compressed data end early');
    if (code === clearCode) {
      width = firstWidth;
      next = firstCode;
      continue;
    }
    table[next] = at;
    if (code < clearCode) bytes[at++] = code;
    else {
      if (code >= next) damaged('its compressed data hold an unknown code');
      let from = table[code] as number;
      const end = at + (table[code + 1] as number) - from + 1;
      if (at - from >= 4 && end + 4 <= size) {
        for (; at < end; at += 4, from += 4) output.setInt32(at, output.getInt32(from, true), true);
      } else {
        while (at < end && at < size) bytes[at++] = bytes[from++] as number;
      }
      at = end;
    }
    if (next <= codeCount) next++;
    if (next === 1 << width && width < widest) width++;
  }
}

/** The last bytes, where fewer than four are left. */
const tailOf = (packed: Chunk, at: number): number =>
  ((packed[at] ?? 0) << 24) | ((packed[at + 1] ?? 0) << 16) | ((packed[at + 2] ?? 0) << 8);
