import { Zip, ZipPassThrough } from 'fflate';
import { UnblendError } from '../../errors.ts';
import type { Chunk } from '../bytes/bytes.ts';
import type { Output } from '../write/blocks.ts';

export interface Entry {
  name: string;
  chunks: AsyncIterable<Chunk> | Iterable<Chunk>;
}

async function* zipChunks(entries: AsyncIterable<Entry> | Iterable<Entry>): AsyncGenerator<Chunk> {
  const ready: Chunk[] = [];
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    ready.push(chunk as Chunk);
  });
  for await (const { name, chunks } of entries) {
    const entry = new ZipPassThrough(name);
    zip.add(entry);
    for await (const chunk of chunks) {
      entry.push(chunk);
      yield* ready.splice(0);
    }
    entry.push(new Uint8Array(0), true);
  }
  zip.end();
  yield* ready;
}

/** `count` files, of at most `size` bytes together, as one. */
export function zipped(entries: AsyncIterable<Entry> | Iterable<Entry>, count: number, size: number): Output {
  if (size + count * 1024 >= 2 ** 32 || count >= 2 ** 16) {
    throw new UnblendError('too-large', 'The files would pass the 4 GB or 65,535 files of a zip. Write TIFF or npy.');
  }
  return { type: 'application/zip', chunks: zipChunks(entries) };
}
