// Finds each file's reader by the file's first bytes. A reader is loaded when it is first needed.
import { about, type Bytes, readHead, signatureOf, unsupported } from './bytes/bytes.ts';
import type { InputFormat } from './data/metadata.ts';
import type { Context, Stack } from './data/stack.ts';
import { foreignReason } from './read/unsupported.ts';

export type Reader = (file: Bytes, context: Context) => Promise<Stack>;

export interface Found {
  file: Bytes;
  open: Reader;
}

const drawn = (format: InputFormat) => async (): Promise<Reader> => {
  const { openDrawn } = await import('./read/canvas.ts');
  return (file, context) => openDrawn(file, context, format);
};

/** A pattern for the first bytes, one character each, and the reader of such files. */
const readers: [RegExp, () => Promise<Reader>][] = [
  [/^\x89PNG/, async () => (await import('./read/png/index.ts')).openPng],
  [/^(II[*+]\0|MM\0[*+])/, async () => (await import('./read/tiff/index.ts')).openTiff],
  [/^\xff\xd8\xff/, async () => (await import('./read/jpeg.ts')).openJpeg],
  [/^BM.{13}\0{3}/s, async () => (await import('./read/bmp.ts')).openBmp],
  [/^GIF8[79]a/, drawn('gif')],
  [/^RIFF.{4}WEBP/s, drawn('webp')],
  [/^.{4}ftypavi[fs]/s, drawn('avif')],
  [/^(RIF[FX]|RF64|BW64).{4}WAVE/s, async () => (await import('./read/wav/index.ts')).openWav],
  [/^\x93NUMPY/, async () => (await import('./read/npy.ts')).openNpy],
  [/^MATLAB \d\.\d MAT|^.{124}(\0\cAIM|\cA\0MI)/s, async () => (await import('./read/mat.ts')).openMat],
];

const headOf = async (file: Bytes): Promise<string> => signatureOf(await readHead(file, 132), 0, 132);

async function readerOf(file: Bytes): Promise<Reader> {
  const head = await headOf(file);
  const reason = foreignReason(head, file.name);
  if (reason) unsupported(reason);
  const known = readers.find(([signature]) => signature.test(head));
  return known ? known[1]() : (await import('./read/table/index.ts')).openTable;
}

/** A zip stands for the files in it, unless they are the arrays of an npz file. */
async function contentsOf(file: Bytes): Promise<(Bytes | Found)[]> {
  if (!/^PK(\cC\cD|\cE\cF)/.test(await headOf(file))) return [file];
  const entries = await (await import('./codecs/unzip.ts')).unzip(file);
  if (/\.zip$/i.test(file.name) || !entries.every(({ name }) => name.endsWith('.npy'))) return entries;
  return [{ file, open: async (_, context) => (await import('./read/npz.ts')).openNpz(entries, context) }];
}

/** The ENVI header of each file that has one. Its data have no signature, and may start with any bytes. */
async function headersOf(files: Bytes[]): Promise<Map<Bytes, Bytes>> {
  const heads = await Promise.all(files.map((file) => about(file, () => headOf(file))));
  const headers = files.filter((_, i) => /^(\xef\xbb\xbf)?\s*ENVI[ \t]*[\r\n]/.test(heads[i] as string));
  return headers.length > 0 ? (await import('./read/envi/header.ts')).pairHeaders(headers, files) : new Map();
}

export async function identify(given: Bytes[]): Promise<Found[]> {
  const contents = (await Promise.all(given.map((file) => about(file, () => contentsOf(file))))).flat();
  const headers = await headersOf(contents.filter((each) => 'read' in each));
  const found = async (file: Bytes | Found): Promise<Found> => {
    if ('open' in file) return file;
    const header = headers.get(file);
    if (!header) return { file, open: await about(file, () => readerOf(file)) };
    return { file, open: async (_, context) => (await import('./read/envi/index.ts')).openEnvi(header, file, context) };
  };
  const paired = new Set<Bytes | Found>(headers.values());
  return Promise.all(contents.filter((each) => !paired.has(each)).map(found));
}
