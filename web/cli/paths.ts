// Which files the user means.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { isZarrHeader } from '../lib/formats/read/zarr/names.ts';
import { compareFileNames, UnblendError } from '../lib/index.ts';

/** The endings of ENVI's data, which have a header beside them. */
const enviEndings = ['', '.img', '.dat', '.raw', '.bsq', '.bil', '.bip', '.bin'].flatMap((end) => [
  end,
  end.toUpperCase(),
]);

const headerEnding = /\.hdr$/i;

/** The data beside an ENVI header, or else the path itself. */
function dataFor(path: string): string {
  if (!headerEnding.test(path)) return path;
  return enviEndings.map((end) => path.replace(headerEnding, end)).find(existsSync) ?? path;
}

/** A file, with its ENVI header if it has one. */
export function withHeader(path: string): string[] {
  const stems = enviEndings.filter((end) => path.endsWith(end)).map((end) => path.slice(0, path.length - end.length));
  const header = stems.flatMap((stem) => [`${stem}.hdr`, `${stem}.HDR`]).find(existsSync);
  return header ? [path, header] : [path];
}

/** What a folder holds, but for hidden files. It is undefined for a file, an OME-Zarr, and what cannot be listed. */
function contentsOf(path: string): string[] | undefined {
  try {
    const names = statSync(path).isDirectory() ? readdirSync(path) : undefined;
    if (!names || names.some(isZarrHeader)) return undefined;
    const shown = names.filter((name) => !name.startsWith('.'));
    return shown.sort(compareFileNames).map((name) => join(path, name));
  } catch {
    return undefined;
  }
}

/** Throws unless the path is a file or an OME-Zarr. */
export function checkIsFile(path: string): void {
  if (!existsSync(path)) throw new UnblendError('io-failed', `There is no file ${path}.`);
  if (contentsOf(path))
    throw new UnblendError('bad-input', `${path} is a folder. Name it as an input to use its files.`);
}

/** The files of data among the arguments and in the list, each once. A folder stands for what it holds. */
export async function inputPaths(given: string[], list?: string): Promise<string[]> {
  const listed = list === undefined ? '' : await (list === '-' ? text(process.stdin) : readFile(list, 'utf8'));
  const named = [...given, ...listed.split(/\r?\n/).filter((line) => line !== '')];
  const paths = named.flatMap((path) => contentsOf(path) ?? path).map(dataFor);
  if (paths.length === 0) throw new UnblendError('bad-input', 'There is no input. Name at least one file.');
  return [...new Map(paths.map((path) => [resolve(path), path])).values()];
}
