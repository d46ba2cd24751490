import type { Chunk } from './bytes.ts';

/** No deflate stream grows by more than this. */
export const deflateRatio = 1032;

/** The first `length` bytes of a zlib or gzip stream, or all if it has fewer. */
export async function inflateUpTo(
  packed: Chunk,
  length: number,
  format: 'deflate' | 'gzip' = 'deflate',
): Promise<Chunk> {
  const bytes = new Uint8Array(Math.min(length, packed.length * deflateRatio));
  const { readable, writable } = new DecompressionStream(format);
  const [reader, writer] = [readable.getReader(), writable.getWriter()];
  // The stream unpacks all that it is given, so short pieces keep a false header from costing memory.
  const feed = async (): Promise<void> => {
    for (let at = 0; at < packed.length; at += 1 << 16) await writer.write(packed.subarray(at, at + (1 << 16)));
    await writer.close();
  };
  feed().catch(() => {});
  let filled = 0;
  while (filled < bytes.length) {
    const { done, value } = await reader.read();
    if (done) return bytes.subarray(0, filled);
    bytes.set(value.subarray(0, bytes.length - filled), filled);
    filled += value.length;
  }
  reader.cancel().catch(() => {});
  return bytes;
}
