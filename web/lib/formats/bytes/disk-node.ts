import type { Stats } from 'node:fs';
import { type FileHandle, open, readdir, stat } from 'node:fs/promises';
import { basename, join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isZarrHeader } from '../read/zarr/names.ts';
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
function fileOnDisk(path: string, name: string, first: Stats): Bytes {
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
  return { name, size: first.size, read };
}

/** A file, or all the files in a folder that is a Zarr. */
export async function openOnDisk(address: URL): Promise<Bytes | Bytes[]> {
  const path = fileURLToPath(address);
  const stats = await stat(path);
  if (stats.isFile()) return fileOnDisk(path, basename(path), stats);
  if (!stats.isDirectory() || !(await readdir(path)).some(isZarrHeader)) throw new Error('it is not a file');
  const files: Bytes[] = [];
  for (const within of await readdir(path, { recursive: true })) {
    const each = await stat(join(path, within));
    if (each.isFile())
      files.push(fileOnDisk(join(path, within), join(basename(path), within).replaceAll(sep, '/'), each));
  }
  return files;
}
