// The files of a folder that was dropped or picked. Each is named by its path, which storage keeps as it keeps a name.
import { isZarrHeader } from '../../../lib/formats/read/zarr/names.ts';

const renamed = (file: File, name: string): File => new File([file], name, { lastModified: file.lastModified });

/** A reader gives a folder's entries in batches, and an empty one at the end. */
async function entriesIn(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader();
  const entries: FileSystemEntry[] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return entries;
    entries.push(...batch);
  }
}

/** The files at any depth within dropped entries. */
export async function droppedFiles(entries: FileSystemEntry[], signal: AbortSignal): Promise<File[]> {
  signal.throwIfAborted();
  async function filesOf(entry: FileSystemEntry): Promise<File | File[]> {
    if (entry.isDirectory) return droppedFiles(await entriesIn(entry as FileSystemDirectoryEntry), signal);
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return renamed(file, entry.fullPath.slice(1));
  }
  return (await Promise.all(entries.map(filesOf))).flat();
}

export const pickedFiles = (files: File[]): File[] => files.map((file) => renamed(file, file.webkitRelativePath));

/** Whether the files are the many parts of an OME-Zarr, which is one input. */
export const isZarr = (files: File[]): boolean => files.some(({ name }) => isZarrHeader(name));

/** OPUS numbers its files in their endings, so all numbers count as one ending. */
const endingOf = ({ name }: File): string => /\.(\w+)$/.exec(name.toLowerCase())?.[1]?.replace(/^\d+$/, '0') ?? '';

const isHidden = ({ name }: File): boolean => /(^|\/)(\.|(Thumbs\.db|desktop\.ini)$)/.test(name);

/** The data among a folder's files. Where most files have one ending, the others are taken for notes and left out. */
export function dataInFolder(all: File[]): { files: File[]; leftOut: string[] } {
  if (isZarr(all)) return { files: all, leftOut: [] };
  const visible = all.filter((file) => !isHidden(file));
  const folder = `${visible[0]?.name.split('/', 1)[0]}/`;
  const isOneFolder = visible.every(({ name }) => name.startsWith(folder));
  const files = visible.map((file) => (isOneFolder ? renamed(file, file.name.slice(folder.length)) : file));
  // An ending that most files have is also the median one.
  const usual = files.map(endingOf).sort()[files.length >> 1];
  const others = files.filter((file) => endingOf(file) !== usual);
  const hasEnviHeader = others.some((file) => endingOf(file) === 'hdr') || usual === 'hdr';
  if (2 * others.length >= files.length || hasEnviHeader) return { files, leftOut: [] };
  return { files: files.filter((file) => endingOf(file) === usual), leftOut: others.map(({ name }) => name) };
}
