import { open, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Bytes } from './bytes.ts';

/** A file on disk. It is opened for each read, so a Dataset holds nothing that would need closing. */
export async function openOnDisk(address: URL): Promise<Bytes> {
  const path = fileURLToPath(address);
  const first = await stat(path);
  if (!first.isFile()) throw new Error('it is not a file');
  return {
    name: basename(path),
    size: first.size,
    async read(offset, length) {
      const file = await open(path);
      try {
        const { size, mtimeMs } = await file.stat();
        if (size !== first.size || mtimeMs !== first.mtimeMs) throw new Error('it has changed since it was opened');
        const bytes = new Uint8Array(length);
        for (let done = 0; done < length; ) {
          const { bytesRead } = await file.read(bytes, done, Math.min(length - done, 2 ** 30), offset + done);
          if (bytesRead === 0) throw new Error('it ends early');
          done += bytesRead;
        }
        return bytes;
      } finally {
        await file.close();
      }
    },
  };
}
