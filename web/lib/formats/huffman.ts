// Deflate's prefix codes (RFC 1951, 3.2.2), as tables that are indexed by the next bits of the input.
import { damaged } from './bytes.ts';

// These are enums because the bundler writes their values into the hot loop, as it would not a constant's.

/** The bits that index a table. A longer code goes on to a second table, which the rest of its bits index. */
export enum Index {
  bits = 11,
  mask = 0x7ff,
  restMask = 0xf,
}

/**
 * An entry holds the code's length in its lowest byte, then the number of extra bits that follow the code, then
 * these flags, and a value in its upper half. An entry of 0 is a code that is not in use.
 */
export enum Flag {
  literal = 0x1000,
  copy = 0x2000,
  end = 0x4000,
  longer = 0x8000,
}

const longestCode = 15;

export const entryOf = (flag: number, value: number, extraBits = 0): number => (value << 16) | flag | (extraBits << 8);

export const tableFor = (symbols: number): Int32Array =>
  new Int32Array((1 << Index.bits) + symbols * (Index.restMask + 1));

function reversed(code: number, length: number): number {
  let bits = ((code & 0x5555) << 1) | ((code >> 1) & 0x5555);
  bits = ((bits & 0x3333) << 2) | ((bits >> 2) & 0x3333);
  bits = ((bits & 0x0f0f) << 4) | ((bits >> 4) & 0x0f0f);
  return (((bits & 0xff) << 8) | (bits >> 8)) >> (16 - length);
}

/** Fills `table` for codes of these lengths. `meanings` holds each symbol's entry, but for the code's length. */
export function fillTable(table: Int32Array, lengths: Uint8Array, meanings: Int32Array): void {
  const counts = new Int32Array(longestCode + 1);
  for (const length of lengths) (counts[length] as number)++;
  const nextCodes = new Int32Array(longestCode + 1);
  for (let length = 1, code = 0; length <= longestCode; length++, code <<= 1) {
    nextCodes[length] = code;
    code += counts[length] as number;
    if (code > 1 << length) damaged('its compressed data hold an impossible code');
  }
  const rootSize = 1 << Index.bits;
  table.fill(0, 0, rootSize);
  for (let symbol = 0, free = rootSize; symbol < lengths.length; symbol++) {
    const length = lengths[symbol] as number;
    if (length === 0) continue;
    const code = reversed((nextCodes[length] as number)++, length);
    const entry = (meanings[symbol] as number) | length;
    if (length <= Index.bits) {
      for (let at = code; at < rootSize; at += 1 << length) table[at] = entry;
      continue;
    }
    const root = code & Index.mask;
    if (table[root] === 0) {
      table[root] = entryOf(Flag.longer, free);
      table.fill(0, free, free + Index.restMask + 1);
      free += Index.restMask + 1;
    }
    const start = (table[root] as number) >>> 16;
    for (let at = code >> Index.bits; at <= Index.restMask; at += 1 << (length - Index.bits)) table[start + at] = entry;
  }
}
