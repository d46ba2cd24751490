// Filters that group like bytes or bits of numbers, so that they compress better.
import type { Chunk } from '../bytes/bytes.ts';
import { copier } from '../bytes/numbers.ts';

/** Undoes an order in which the first bytes of all numbers come first, then all second bytes, and so on. */
export function unshuffleBytes(shuffled: Chunk, width: number): Chunk {
  const bytes = shuffled.slice();
  const count = Math.floor(bytes.length / width);
  const copy = copier(bytes, shuffled, 1, width);
  for (let byte = 0; byte < width && count > 0; byte++) copy(byte, byte * count, count);
  return bytes;
}

/** Undoes the same order of bits. Blosc leaves a block as it is unless its numbers come in whole eights. */
export function unshuffleBits(shuffled: Chunk, width: number): Chunk {
  const count = Math.floor(shuffled.length / width);
  if (count % 8 !== 0) return shuffled;
  const bytes = shuffled.slice().fill(0, 0, count * width);
  for (let bit = 0, at = 0; bit < 8 * width; bit++) {
    for (let first = 0; first < count; first += 8) {
      let to = first * width + (bit >> 3);
      for (let eight = shuffled[at++] as number; eight !== 0; eight >>= 1, to += width) {
        bytes[to] = (bytes[to] as number) | ((eight & 1) << (bit & 7));
      }
    }
  }
  return bytes;
}
