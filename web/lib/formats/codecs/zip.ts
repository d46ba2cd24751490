// Writes a zip, a piece at a time and without compression. Past 4 GB it uses the 64-bit extension.
import { makeZip } from 'client-zip';
import { UnblendError } from '../../errors.ts';
import type { Chunk } from '../bytes/bytes.ts';

export interface ZipEntry {
  name: string;
  input: Blob | Chunk | AsyncIterable<Chunk>;
}

/** client-zip counts the entries in 16 bits, unless the zip is over 4 GB. */
const maxEntries = 2 ** 16 - 1;

async function* chunksOf(stream: ReadableStream<Uint8Array>): AsyncGenerator<Chunk> {
  // WebKit's streams are not iterable.
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value as Chunk;
  } finally {
    reader.cancel().catch(() => {});
  }
}

/** `count` is the number of entries, which are made only as they are needed. */
export function zipped(entries: AsyncIterable<ZipEntry> | ZipEntry[], count: number): AsyncIterable<Chunk> {
  if (count > maxEntries) {
    throw new UnblendError('too-large', `A zip holds ${maxEntries} files, and there are ${count}. Write TIFF or npy.`);
  }
  return chunksOf(makeZip(entries));
}

/** The files as entries whose names hold no folder, and differ also where case is ignored. */
export function entriesOf(files: File[]): ZipEntry[] {
  const taken = new Set<string>();
  return files.map((file, i) => {
    let name = file.name.replace(/[\\/:]/g, '-') || 'file';
    while (taken.has(name.toLowerCase())) name = `${i + 1}-${name}`;
    taken.add(name.toLowerCase());
    return { name, input: file };
  });
}
