// Where results that may not fit in memory are written.
import { download } from '../ui/download.ts';

declare const showSaveFilePicker: ((options: { suggestedName: string }) => Promise<FileSystemFileHandle>) | undefined;

export type Producer = (sink: WritableStream<Uint8Array>) => Promise<void>;

const prefix = 'unblend-scratch-';
let folder: Promise<FileSystemDirectoryHandle> | undefined;
let filesMade = 0;

/** This tab's folder in the origin-private file system. The tab holds a lock of the same name while it lives. */
async function makeFolder(): Promise<FileSystemDirectoryHandle> {
  const [root, name] = [await navigator.storage.getDirectory(), prefix + crypto.randomUUID()];
  await new Promise<void>((held) => navigator.locks.request(name, () => new Promise(() => held())));
  return root.getDirectoryHandle(name, { create: true });
}

/** Removes what closed tabs have left. */
export async function sweepScratch(): Promise<void> {
  try {
    const root = await navigator.storage.getDirectory();
    for await (const name of root.keys()) {
      if (!name.startsWith(prefix)) continue;
      await navigator.locks.request(
        name,
        { ifAvailable: true },
        (lock) => lock && root.removeEntry(name, { recursive: true }),
      );
    }
  } catch {
    // Where storage is denied, nothing was left.
  }
}

async function scratchFile(): Promise<[FileSystemFileHandle, FileSystemWritableFileStream]> {
  folder ??= makeFolder();
  const handle = await (await folder).getFileHandle(String(++filesMade), { create: true });
  return [handle, await handle.createWritable()];
}

const isQuotaError = (error: unknown): boolean =>
  error instanceof Error && (error.name === 'QuotaExceededError' || isQuotaError(error.cause));

/** Collects output on disk or, where that is denied or full, in blobs. */
export async function collect(produce: Producer): Promise<Blob> {
  const [handle, sink] = await scratchFile().catch(() => []);
  try {
    if (handle && sink) return await produce(sink).then(() => handle.getFile());
  } catch (error) {
    if (!isQuotaError(error)) throw error;
  }
  const parts: Blob[] = [];
  await produce(new WritableStream({ write: (chunk) => void parts.push(new Blob([chunk as BlobPart])) }));
  return new Blob(parts);
}

/** Writes straight to a file of the user's choice, where the browser can. Otherwise it downloads a scratch file. */
export async function saveLarge(name: string, produce: Producer): Promise<void> {
  if (typeof showSaveFilePicker !== 'function') return download(name, await collect(produce));
  await produce(await (await showSaveFilePicker({ suggestedName: name })).createWritable());
}
