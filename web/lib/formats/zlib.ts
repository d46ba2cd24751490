// The zlib wrapper of deflate (RFC 1950), as TIFF and PNG use it.
import { type Chunk, damaged, viewOf } from './bytes.ts';
import { Inflater } from './inflater.ts';

/** Adler's two sums, taken over runs of 64 bytes in lanes of 16 bits, which so few bytes cannot overflow. */
function adler32(bytes: Chunk): number {
  const view = viewOf(bytes);
  const { length } = bytes;
  const modulus = 65521;
  let low = 1;
  let high = 0;
  let at = 0;
  while (at + 64 <= length) {
    let [even, odd, evenSums, oddSums] = [0, 0, 0, 0];
    for (const end = at + 64; at < end; at += 4) {
      const word = view.getInt32(at, true);
      even = (even + (word & 0xff00ff)) | 0;
      odd = (odd + ((word >> 8) & 0xff00ff)) | 0;
      evenSums = (evenSums + even) | 0;
      oddSums = (oddSums + odd) | 0;
    }
    const sums = (evenSums & 0xffff) + (evenSums >>> 16) + (oddSums & 0xffff) + (oddSums >>> 16);
    high = (high + 64 * low + 4 * sums - (odd & 0xffff) - 2 * (even >> 16) - 3 * (odd >> 16)) % modulus;
    low = (low + ((even + odd) & 0xffff) + ((even + odd) >> 16)) % modulus;
  }
  for (; at < length; at++) {
    low = (low + (bytes[at] as number)) % modulus;
    high = (high + low) % modulus;
  }
  return (high << 16) | low;
}

/** Fills `bytes` with the start of a stream. If that is all of it, its checksum must be right. */
export function unpackZlib(packed: Chunk, bytes: Chunk): void {
  if (packed.length < 2 || (viewOf(packed).getUint16(0) & 0x0f20) !== 0x0800) damaged('its data are not deflate');
  const length = new Inflater(packed.subarray(2), bytes).run();
  if (length !== undefined && length + 6 <= packed.length && viewOf(packed).getInt32(2 + length) !== adler32(bytes)) {
    damaged('the checksum of its compressed data is wrong');
  }
}
