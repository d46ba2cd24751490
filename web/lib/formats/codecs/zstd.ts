import { Decompress } from 'fzstd';
import type { Chunk } from '../bytes/bytes.ts';
import { damaged } from '../bytes/refusals.ts';

/** Zstandard's highest level looks this far back. */
const maxWindow = 2 ** 27;

/** The bytes that the decoder sets aside, by the frame's header (RFC 8878, 3.1.1.1). */
function windowOf(packed: Chunk): number {
  const [flags = 0, window = 0] = packed.subarray(4, 6);
  if (!(flags & 32)) return 2 ** (10 + (window >> 3));
  const at = 5 + ((1 << (flags & 3)) >> 1);
  return packed.subarray(at, at + (1 << (flags >> 6))).reduceRight((size, byte) => size * 256 + byte, 0);
}

export function unpackZstd(packed: Chunk, bytes: Chunk): void {
  if (windowOf(packed) > Math.max(maxWindow, bytes.length)) damaged('its compressed data claim too much memory');
  let filled = 0;
  const stream = new Decompress((chunk) => {
    if (filled < bytes.length) bytes.set(chunk.subarray(0, bytes.length - filled), filled);
    filled += chunk.length;
  });
  const step = 1 << 16;
  for (let at = 0; at < packed.length && filled < bytes.length; at += step) {
    stream.push(packed.subarray(at, at + step), at + step >= packed.length);
  }
  if (filled < bytes.length) damaged('its compressed data end early');
}
