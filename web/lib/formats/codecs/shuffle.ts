// Filters that group like bytes or bits of numbers, so that they compress better.
import { type Chunk, viewOf } from '../bytes/bytes.ts';
import { copier } from '../bytes/numbers.ts';

/** Interleaves `count` low bytes with as many high ones, four numbers at a time. It returns how many it has done. */
function joinByteHalves(shuffled: DataView, joined: DataView, count: number): number {
  let t = 0;
  for (; t + 4 <= count; t += 4) {
    const low = shuffled.getInt32(t, true);
    const high = shuffled.getInt32(count + t, true);
    const even = (low & 0x00ff00ff) | ((high & 0x00ff00ff) << 8);
    const odd = ((low >>> 8) & 0x00ff00ff) | (high & 0xff00ff00);
    joined.setInt32(2 * t, (even & 0xffff) | (odd << 16), true);
    joined.setInt32(2 * t + 4, (even >>> 16) | (odd & 0xffff0000), true);
  }
  return t;
}

/** Undoes an order in which the first bytes of all numbers come first, then all second bytes, and so on. */
export function unshuffleBytes(shuffled: Chunk, width: number, bytes = new Uint8Array(shuffled.length)): Chunk {
  const count = Math.floor(bytes.length / width);
  const done = width === 2 ? joinByteHalves(viewOf(shuffled), viewOf(bytes), count) : 0;
  const copy = copier(bytes, shuffled, 1, width);
  for (let byte = 0; byte < width && count > done; byte++) copy(done * width + byte, byte * count + done, count - done);
  bytes.set(shuffled.subarray(count * width), count * width);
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
