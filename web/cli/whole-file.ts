// Writes a file whole or not at all: under a hidden name beside its own, which it gets only once it is on the disk.
import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { link, mkdir, rename } from 'node:fs/promises';
import { constants } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { UnblendError } from '../lib/index.ts';

const partialFiles = new Set<string>();

function removePartial(path: string): void {
  fs.rmSync(path, { force: true });
  partialFiles.delete(path);
}

/** Makes a signal end the process at once, as it would have, but with no partial file left. */
export function removePartialFilesOnExit(): void {
  const removeAll = (): void => partialFiles.forEach(removePartial);
  process.on('exit', removeAll);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.once(signal, () => {
      removeAll();
      // A shell stops its loop only if the command died of the signal. A container's first process cannot.
      process.kill(process.pid, signal);
      process.exit(128 + constants.signals[signal]);
    });
  }
}

export const alreadyExists = (path: string): UnblendError =>
  new UnblendError('io-failed', `${path} exists. Add --overwrite to replace it.`);

/** Gives a file a name that is free. Unlike renaming, linking fails if another process has taken it meanwhile. */
async function takeName(partial: string, path: string): Promise<void> {
  try {
    await link(partial, path);
  } catch {
    if (fs.lstatSync(path, { throwIfNoEntry: false })) throw alreadyExists(path);
    // exFAT and many network shares have no links.
    await rename(partial, path);
  }
}

const [append, flush] = [promisify(fs.writeFile), promisify(fs.fsync)];

/** Makes the file `path` of what `produce` puts into a sink. */
export async function writeWhole(
  path: string,
  overwrite: boolean | undefined,
  produce: (sink: WritableStream<Uint8Array>) => Promise<void>,
): Promise<void> {
  const partial = join(dirname(path), `.unblend-${randomUUID()}.partial`);
  try {
    await mkdir(dirname(path), { recursive: true });
    // No signal's handler can run between these two lines.
    const file = fs.openSync(partial, 'wx');
    partialFiles.add(partial);
    let writing = Promise.resolve();
    const write = (chunk: Uint8Array): Promise<void> => {
      writing = append(file, chunk);
      return writing;
    };
    try {
      await produce(new WritableStream({ write }));
      await flush(file);
    } finally {
      // A write that outlived its file could reach the next file to get the same descriptor.
      await writing.catch(() => {});
      fs.closeSync(file);
    }
    await (overwrite ? rename(partial, path) : takeName(partial, path));
  } catch (cause) {
    if (cause instanceof UnblendError) throw cause;
    throw new UnblendError('io-failed', `${path} could not be written (${(cause as Error).message}).`, { cause });
  } finally {
    if (partialFiles.has(partial)) removePartial(partial);
  }
}
