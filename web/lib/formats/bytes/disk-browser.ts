import type { Bytes } from './bytes.ts';

export function openOnDisk(_address: URL): Promise<Bytes> {
  return Promise.reject(new Error('a browser cannot open a path; pass a File from a picker or a drop'));
}
