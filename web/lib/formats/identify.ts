// Finds each file's reader by the file's first bytes. A reader is loaded when it is first needed.
import { about, type Bytes, readHead, signatureOf, unsupported } from './bytes.ts';
import { foreignReason } from './foreign.ts';
import type { InputFormat } from './metadata.ts';
import type { Context, Stack } from './stack.ts';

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
  [/^\x89PNG/, async () => (await import('./read/png.ts')).openPng],
  [/^(II[*+]\0|MM\0[*+])/, async () => (await import('./read/tiff/index.ts')).openTiff],
  [/^\xff\xd8\xff/, async () => (await import('./read/jpeg.ts')).openJpeg],
  [/^BM.{13}\0{3}/s, async () => (await import('./read/bmp.ts')).openBmp],
  [/^GIF8[79]a/, drawn('gif')],
  [/^RIFF.{4}WEBP/s, drawn('webp')],
  [/^.{4}ftypavi[fs]/s, drawn('avif')],
];

const headOf = async (file: Bytes): Promise<string> => signatureOf(await readHead(file, 132), 0, 132);

async function readerOf(file: Bytes): Promise<Reader> {
  const head = await headOf(file);
  const reason = foreignReason(head, file.name);
  if (reason) unsupported(reason);
  const known = readers.find(([signature]) => signature.test(head));
  return known ? known[1]() : unsupported('its format is not one that Unblend reads');
}

export function identify(files: Bytes[]): Promise<Found[]> {
  return Promise.all(files.map(async (file) => ({ file, open: await about(file, () => readerOf(file)) })));
}
