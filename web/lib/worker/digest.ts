import moduleHash from '../generated/module-hash.ts';
import type { Parcel } from '../parcel.ts';
import { type TypedArray, typeOf } from '../signals.ts';

async function hash(array: TypedArray | undefined): Promise<string> {
  if (!array) return '';
  const digest = await crypto.subtle.digest('SHA-256', array as BufferSource);
  return `${typeOf(array)}${new Uint32Array(digest)}`;
}

/** Identifies the input's samples and masks and the module that fits them. It is empty where there is no cache to look in. */
export async function digestOf({ arrays, mask, within }: Parcel): Promise<string> {
  // Web Crypto exists only in secure contexts.
  if (!('indexedDB' in globalThis && crypto.subtle)) return '';
  const parts = [moduleHash];
  // Each digest works on a copy, so they are made one at a time.
  for (const array of [mask, within, ...arrays]) parts.push(await hash(array));
  return parts.join(' ');
}
