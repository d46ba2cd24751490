// Where results that may not fit in memory are written: folders in the browser's private file system.
import { download } from '../ui/download.ts';

declare const showSaveFilePicker: ((options: { suggestedName: string }) => Promise<FileSystemFileHandle>) | undefined;

export type Producer = (sink: WritableStream<Uint8Array>) => Promise<void>;

/** Written output: the place of a file on disk or, where the disk is denied or full, the bytes. It can be stored. */
export type Scratch = { folder: string; file: string } | Blob;

const prefix = 'unblend-scratch-';
let filesMade = 0;

/** Names a new folder. The tab holds a lock of that name while it lives, so that no other tab removes the folder. */
export function newScratchFolder(): string {
  const name = `${prefix}${Date.now()}-${Math.random()}`;
  navigator.locks?.request(name, () => new Promise(() => {})).catch(() => {});
  return name;
}

export async function removeScratchFolder(name: string): Promise<void> {
  try {
    await (await navigator.storage.getDirectory()).removeEntry(name, { recursive: true });
  } catch {
    // Nothing was written there, or storage is denied.
  }
}

/** Removes the folders that closed tabs have left, but for the one to `keep`. */
export async function sweepScratch(keep?: string): Promise<void> {
  try {
    for await (const name of (await navigator.storage.getDirectory()).keys()) {
      if (!name.startsWith(prefix) || name === keep) continue;
      await navigator.locks.request(name, { ifAvailable: true }, (lock) => lock && removeScratchFolder(name));
    }
  } catch {
    // Where storage is denied, nothing was left.
  }
}

async function handleOf(folder: string, file: string, options?: { create: true }): Promise<FileSystemFileHandle> {
  const root = await navigator.storage.getDirectory();
  return (await root.getDirectoryHandle(folder, options)).getFileHandle(file, options);
}

const isQuotaError = (error: unknown): boolean =>
  error instanceof Error && (error.name === 'QuotaExceededError' || isQuotaError(error.cause));

export async function writeScratch(folder: string, produce: Producer): Promise<Scratch> {
  const file = String(++filesMade);
  const sink = await handleOf(folder, file, { create: true })
    .then((handle) => handle.createWritable())
    .catch(() => undefined);
  try {
    if (sink) return await produce(sink).then(() => ({ folder, file }));
  } catch (error) {
    if (!isQuotaError(error)) throw error;
  }
  const parts: Blob[] = [];
  await produce(new WritableStream({ write: (chunk) => void parts.push(new Blob([chunk as BlobPart])) }));
  return new Blob(parts);
}

export async function readScratch(scratch: Scratch): Promise<Blob> {
  if (scratch instanceof Blob) return scratch;
  try {
    return await (await handleOf(scratch.folder, scratch.file)).getFile();
  } catch (cause) {
    throw new Error('The browser no longer has this result. Separate the file again.', { cause });
  }
}

let downloadsFolder: string | undefined;

/** Downloads output by way of a scratch file. */
export async function saveThroughScratch(name: string, produce: Producer): Promise<void> {
  downloadsFolder ??= newScratchFolder();
  download(name, await readScratch(await writeScratch(downloadsFolder, produce)));
}

/** Writes straight to a file of the user's choice, where the browser can. Otherwise it downloads a scratch file. */
export async function saveLarge(name: string, produce: Producer): Promise<void> {
  if (typeof showSaveFilePicker !== 'function') return saveThroughScratch(name, produce);
  await produce(await (await showSaveFilePicker({ suggestedName: name })).createWritable());
}

/** Removes this tab's copies of what it has downloaded, and whatever closed tabs have left. */
export async function clearScratch(): Promise<void> {
  if (downloadsFolder) await removeScratchFolder(downloadsFolder);
  await sweepScratch();
}
