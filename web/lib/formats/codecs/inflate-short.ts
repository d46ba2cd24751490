// Short zlib streams, for which starting a DecompressionStream takes longer than the unpacking.
import { unzlibSync } from 'fflate';
import { type Chunk, viewOf } from '../bytes/bytes.ts';

/** Adler-32 (RFC 1950), which fflate does not check. A double holds the sums of a short stream exactly. */
function checksumOf(bytes: Chunk): number {
  const modulus = 65521;
  let [low, high] = [1, 0];
  for (let i = 0; i < bytes.length; i++) {
    low += bytes[i] as number;
    high += low;
  }
  return (high % modulus) * 2 ** 16 + (low % modulus);
}

/** Fills `bytes`, and says whether they are what the stream's checksum stands for. */
export function unpacksExactly(packed: Chunk, bytes: Chunk): boolean {
  try {
    const { length } = unzlibSync(packed, { out: bytes });
    return length === bytes.length && checksumOf(bytes) === viewOf(packed).getUint32(packed.length - 4);
  } catch {
    return false;
  }
}
