// Deflate, through the platform's DecompressionStream.
import type { Chunk } from '../bytes/bytes.ts';
import { damaged } from '../bytes/refusals.ts';

/** No deflate stream grows by more than this. */
export const deflateRatio = 1032;

/** A stream unpacks all that it is given, so short pieces keep a false header from costing memory. */
const pieceBytes = 2 ** 16;

type Wrapper = 'deflate' | 'gzip';

/** Unpacks the start of a stream into `bytes`, and returns its length, or more if it goes on. */
async function stream(packed: Chunk, bytes: Chunk, wrapper: Wrapper, checked: boolean): Promise<number> {
  const { readable, writable } = new DecompressionStream(wrapper);
  const [reader, writer] = [readable.getReader(), writable.getWriter()];
  const feed = async (): Promise<void> => {
    for (let at = 0; at < packed.length; at += pieceBytes) await writer.write(packed.subarray(at, at + pieceBytes));
    await writer.close();
  };
  feed().catch(() => {});
  let filled = 0;
  // The checksum is compared only on reading past the end.
  while (filled < bytes.length + Number(checked)) {
    const { done, value } = await reader.read();
    if (done) return filled;
    bytes.set(value.subarray(0, bytes.length - filled), filled);
    filled += value.length;
  }
  reader.cancel().catch(() => {});
  return filled;
}

/** The first `length` bytes of a zlib or gzip stream, or all if it has fewer. */
export async function inflateUpTo(packed: Chunk, length: number, wrapper: Wrapper = 'deflate'): Promise<Chunk> {
  const bytes = new Uint8Array(Math.min(length, packed.length * deflateRatio));
  return bytes.subarray(0, await stream(packed, bytes, wrapper, false));
}

const checksumBytes = 4;

/**
 * Unpacks a stream that zeros follow, which browsers take for an error. The checksum may itself end with zeros, so
 * each possible end is tried.
 */
async function unpackPadded(packed: Chunk, bytes: Chunk): Promise<number> {
  const first = packed.findLastIndex((byte) => byte !== 0) + 1;
  for (let end = first; end < Math.min(packed.length, first + checksumBytes); end++) {
    const length = await stream(packed.subarray(0, end), bytes, 'deflate', true).catch(() => undefined);
    if (length !== undefined) return length;
  }
  damaged('its compressed data are broken, or their checksum is wrong');
}

/** Fills `bytes` with the start of a zlib stream, as in TIFF and PNG. If that is all of it, its checksum is compared. */
export async function unpackZlib(packed: Chunk, bytes: Chunk): Promise<void> {
  const length = await stream(packed, bytes, 'deflate', true).catch(() => unpackPadded(packed, bytes));
  if (length < bytes.length) damaged('its compressed data end early');
}
