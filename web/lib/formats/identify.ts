// Finds each file's reader. A zip is replaced by its files, and an ENVI header is paired with its data.
import { type Bytes, readHead, signatureOf, textOf } from './bytes/bytes.ts';
import { fetched, unsupported, withFileName } from './bytes/refusals.ts';
import type { Context, Stack } from './data/stack.ts';
import { unsupportedReason } from './read/unsupported.ts';
import { isZarrHeader } from './read/zarr/names.ts';
import { readers, zarrReader, zippedReaders } from './readers.ts';

export interface Identified {
  file: Bytes;
  open(context: Context): Promise<Stack>;
}

/** Enough for every signature. */
const headBytes = 256;

const headOf = async (file: Bytes): Promise<string> => signatureOf(await readHead(file, headBytes), 0, headBytes);

async function openPlain(file: Bytes, context: Context): Promise<Stack> {
  const head = await headOf(file);
  const reason = unsupportedReason(head, file.name);
  if (reason) unsupported(reason);
  for (const { start, matches, load } of readers) {
    if (start.test(head) && (await matches?.(file)) !== false) return (await fetched(load())).open(file, context);
  }
  return unsupported('it is in no format that Unblend knows');
}

async function contentsOf(file: Bytes): Promise<(Bytes | Identified)[]> {
  if (!/^PK(\cC\cD|\cE\cF)/.test(await headOf(file))) return [file];
  const entries = await (await fetched(import('./codecs/unzip.ts'))).unzip(file);
  const names = entries.map(({ name }) => name);
  const row = zippedReaders.find(({ matches }) => matches(file.name, names));
  if (row) return [{ file, open: async (context) => (await fetched(row.load())).open(entries, context) }];
  if (names.includes('[Content_Types].xml') || names.includes('META-INF/manifest.xml')) {
    unsupported('it is a document, or a workbook of another kind than xlsx. Save the sheet as xlsx or CSV');
  }
  return entries;
}

const isEnviHeader = async (file: Bytes): Promise<boolean> =>
  /^\s*ENVI[ \t]*[\r\n]/.test(textOf(await readHead(file, 32)).replace(/^\xef\xbb\xbf/, ''));

/** The ENVI header of each file that has one. Its data have no signature, and may start with any bytes. */
async function headersOf(files: Bytes[]): Promise<Map<Bytes, Bytes>> {
  const isHeader = await Promise.all(files.map((file) => withFileName(file, () => isEnviHeader(file))));
  const headers = files.filter((_, i) => isHeader[i]);
  if (!headers[0]) return new Map();
  const { pairHeaders } = await withFileName(headers[0], () => fetched(import('./read/envi/header.ts')));
  return pairHeaders(headers, files);
}

export async function identify(given: Bytes[]): Promise<Identified[]> {
  const zarrHeader = given.find(({ name }) => isZarrHeader(name));
  if (zarrHeader) {
    const folder = { ...zarrHeader, name: zarrHeader.name.split('/', 1)[0] as string };
    return [{ file: folder, open: async (context) => (await fetched(zarrReader.load())).open(given, context) }];
  }
  const contents = (await Promise.all(given.map((file) => withFileName(file, () => contentsOf(file))))).flat();
  const headers = await headersOf(contents.filter((each) => 'read' in each));
  const identified = (file: Bytes | Identified): Identified => {
    if ('open' in file) return file;
    const header = headers.get(file);
    if (!header) return { file, open: (context) => openPlain(file, context) };
    const open = async (context: Context) =>
      (await fetched(import('./read/envi/index.ts'))).open(header, file, context);
    return { file, open };
  };
  const paired = new Set<Bytes | Identified>(headers.values());
  return contents.filter((each) => !paired.has(each)).map(identified);
}
