import { type Bytes, readHead, signatureOf, unsupported } from './bytes.ts';
import type { Context, Stack } from './stack.ts';

export type Reader = (file: Bytes, context: Context) => Promise<Stack>;

export interface Found {
  file: Bytes;
  open: Reader;
}

export async function identify(files: Bytes[]): Promise<Found[]> {
  const open: Reader = async (file, context) => {
    const head = signatureOf(await readHead(file, 4), 0, 4);
    if (head !== '\x89PNG') unsupported('it is not a PNG file');
    return (await import('./read/png.ts')).openPng(file, context);
  };
  return files.map((file) => ({ file, open }));
}
