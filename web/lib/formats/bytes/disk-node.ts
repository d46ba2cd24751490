import { type FileHandle, open, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Bytes } from './bytes.ts';

/** Far below the 256 open files that macOS allows a process by default. */
const maxOpenFiles = 32;

let openFiles = 0;
const waiting: (() => void)[] = [];

/** Runs `work` on the open file, once few enough others are open. */
async function withOpenFile<T>(path: string, work: (file: FileHandle) => Promise<T>): Promise<T> {
  if (openFiles < maxOpenFiles) openFiles++;
  else await new Promise<void>((resolve) => waiting.push(resolve));
  let file: FileHandle | undefined;
  try {
    file = await open(path);
    return await work(file);
  } finally {
    // The file was only read, so a failure to close it loses nothing.
    await file?.close().catch(() => {});
    const next = waiting.shift();
    if (next) next();
    else openFiles--;
  }
}

/** Node reads less than 2 GB in one call. */
const maxReadBytes = 2 ** 30;

/** A file on disk. It is opened for each read, so a Dataset holds nothing that would need closing. */
export async function openOnDisk(address: URL): Promise<Bytes> {
  const path = fileURLToPath(address);
  const first = await stat(path);
  if (!first.isFile()) throw new Error('it is not a file');
  const read: Bytes['read'] = (offset, length) =>
    withOpenFile(path, async (file) => {
      const { size, mtimeMs } = await file.stat();
      if (size !== first.size || mtimeMs !== first.mtimeMs) throw new Error('it has changed since it was opened');
      const bytes = new Uint8Array(length);
      for (let done = 0; done < length; ) {
        const { bytesRead } = await file.read(bytes, done, Math.min(length - done, maxReadBytes), offset + done);
        if (bytesRead === 0) throw new Error('it ends early');
        done += bytesRead;
      }
      return bytes;
    });
  return { name: basename(path), size: first.size, read };
}
