import { Decompress } from 'fzstd';
import type { Chunk } from '../bytes/bytes.ts';
import { damaged } from '../bytes/refusals.ts';

/** Zstandard's highest level looks this far back. */
const maxWindow = 2 ** 27;

/** The flag of a frame whose window is all of its content. */
const singleSegment = 32;
/** The decoder is given this many bytes at a time, so that it stops soon after the output is full. */
const pieceBytes = 2 ** 16;

/** The bytes that the decoder sets aside, by the frame's header (RFC 8878, 3.1.1.1). */
function windowOf(packed: Chunk): number {
  const [flags = 0, descriptor = 0] = packed.subarray(4, 6);
  if (!(flags & singleSegment)) return 2 ** (10 + (descriptor >> 3));
  const [dictionaryIdBytes, contentSizeBytes] = [(1 << (flags & 3)) >> 1, 1 << (flags >> 6)];
  const contentSize = packed.subarray(5 + dictionaryIdBytes).subarray(0, contentSizeBytes);
  return contentSize.reduceRight((size, byte) => size * 256 + byte, 0);
}

export function unpackZstd(packed: Chunk, bytes: Chunk): void {
  if (windowOf(packed) > Math.max(maxWindow, bytes.length)) damaged('its compressed data claim too much memory');
  let filled = 0;
  const stream = new Decompress((chunk) => {
    if (filled < bytes.length) bytes.set(chunk.subarray(0, bytes.length - filled), filled);
    filled += chunk.length;
  });
  for (let at = 0; at < packed.length && filled < bytes.length; at += pieceBytes) {
    stream.push(packed.subarray(at, at + pieceBytes), at + pieceBytes >= packed.length);
  }
  if (filled < bytes.length) damaged('its compressed data end early');
}
