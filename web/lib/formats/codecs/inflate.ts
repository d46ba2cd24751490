import { inflateSync } from 'fflate';
import { type Chunk, damaged, viewOf } from '../bytes/bytes.ts';

/** No deflate stream grows by more than this. */
export const deflateRatio = 1032;

type Wrapper = 'deflate' | 'gzip';

/** Unpacks the start of a stream into `bytes`, and returns its length, or more if it goes on. */
async function stream(packed: Chunk, bytes: Chunk, wrapper: Wrapper, checked: boolean): Promise<number> {
  const { readable, writable } = new DecompressionStream(wrapper);
  const [reader, writer] = [readable.getReader(), writable.getWriter()];
  // The stream unpacks all that it is given, so short pieces keep a false header from costing memory.
  const feed = async (): Promise<void> => {
    for (let at = 0; at < packed.length; at += 1 << 16) await writer.write(packed.subarray(at, at + (1 << 16)));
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

/** Below this many bytes, setting up the platform's decoder costs more than it saves. A TIFF may have thousands such. */
const shortStream = 2 ** 15;

/** fflate does not compare zlib's checksum. The stream is short, so neither sum needs reducing on the way. */
function adler32(bytes: Chunk): number {
  let [low, high] = [1, 0];
  for (let at = 0; at < bytes.length; at++) {
    low += bytes[at] as number;
    high += low;
  }
  return ((high % 65521) << 16) | (low % 65521);
}

function unpackShort(packed: Chunk, bytes: Chunk): number {
  const found = inflateSync(packed.subarray(2), { out: new Uint8Array(bytes.length + 1) });
  bytes.set(found.subarray(0, bytes.length));
  if (found.length !== bytes.length) return found.length;
  // Padding may follow the checksum.
  const [sum, view] = [adler32(bytes), viewOf(packed)];
  for (let at = packed.length - 4; at > 2; at--) if (view.getInt32(at) === sum) return found.length;
  damaged('the checksum of its compressed data is wrong');
}

/** Fills `bytes` with the start of a zlib stream, as TIFF and PNG use it. If that is all of it, its checksum must be right. */
export async function unpackZlib(packed: Chunk, bytes: Chunk): Promise<void> {
  const short = bytes.length < shortStream && packed.length < 2 * shortStream;
  const length = short ? unpackShort(packed, bytes) : await stream(packed, bytes, 'deflate', true);
  if (length < bytes.length) damaged('its compressed data end early');
}
