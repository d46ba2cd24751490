import { coded, UnblendError } from '../../errors.ts';
import type { ErrorCode } from '../../generated/types.ts';
import { maxValues } from '../../input.ts';

export type Chunk = Uint8Array<ArrayBuffer>;

/** A file that is read in pieces. */
export interface Bytes {
  /** Empty for a Blob that has none. */
  name: string;
  size: number;
  /** A new array, which is the receiver's to change. */
  read(offset: number, length: number): Promise<Chunk>;
}

/** A reader's reason for giving up, as a clause. `about` adds the file's name. */
class Refusal extends Error {
  readonly code: ErrorCode;

  constructor(code: ErrorCode, reason: string) {
    super(reason);
    this.code = code;
  }
}

export function refuse(code: ErrorCode, reason: string): never {
  throw new Refusal(code, reason);
}

export function damaged(reason: string): never {
  refuse('damaged-file', `${reason}. It is damaged or cut off: copy or export it again`);
}

export function unsupported(reason: string): never {
  refuse('unsupported-format', reason);
}

/** Runs a reader's `work`, and makes any failure a coded error that names the file. */
export async function about<T>({ name }: Pick<Bytes, 'name'>, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    const subject = `${name || 'The file'} cannot be read`;
    if (cause instanceof Refusal) throw new UnblendError(cause.code, `${subject}: ${cause.message}.`);
    if (/allocation failed|out of memory/i.test(String(cause)))
      throw coded(cause, 'too-large', `${subject} into memory`);
    throw coded(cause, 'damaged-file', `${subject}: it is damaged or cut off`);
  }
}

/** Refuses a stretch that a header claims and the file does not hold. */
export function checkWithin({ size }: Pick<Bytes, 'size'>, offset: number, length: number): void {
  if (!(Number.isInteger(offset + length) && offset >= 0 && length >= 0 && offset + length <= size)) {
    damaged(`it has ${size} bytes, and its header points to ${length} bytes at ${offset}`);
  }
}

/** Refuses what would have to be unpacked whole, and is too large for that. */
export function checkUnpacked(values: number): void {
  if (values > maxValues) {
    refuse(
      'too-large',
      `it unpacks to ${values} values at once, and the limit is ${maxValues}. Save it as TIFF, ENVI or npy`,
    );
  }
}

export function inMemory(name: string, bytes: Chunk): Bytes {
  return {
    name,
    size: bytes.length,
    async read(offset, length) {
      checkWithin(this, offset, length);
      return bytes.slice(offset, offset + length);
    },
  };
}

/** Serves short reads from a few longer ones, since headers are read a field at a time. */
export function buffered(file: Bytes): Bytes {
  const span = 1 << 16;
  const kept: { start: number; bytes: Chunk }[] = [];
  return {
    ...file,
    async read(offset, length) {
      checkWithin(file, offset, length);
      if (length > span / 4) return file.read(offset, length);
      let piece = kept.find(({ start, bytes }) => offset >= start && offset + length <= start + bytes.length);
      if (!piece) {
        piece = { start: offset, bytes: await file.read(offset, Math.min(span, file.size - offset)) };
        kept.unshift(piece);
        kept.splice(4);
      }
      return piece.bytes.slice(offset - piece.start, offset - piece.start + length);
    },
  };
}

export const readWhole = (file: Bytes): Promise<Chunk> => file.read(0, file.size);

export const readHead = (file: Bytes, length: number): Promise<Chunk> => file.read(0, Math.min(length, file.size));

export const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

export const bytesOf = (array: ArrayBufferView): Chunk =>
  new Uint8Array(array.buffer as ArrayBuffer, array.byteOffset, array.byteLength);

/** A few bytes as one character each, to compare with a signature. */
export const signatureOf = (bytes: Uint8Array, start: number, length: number): string =>
  String.fromCharCode(...bytes.subarray(start, start + length));

export const textOf = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);

export const utf8 = (text: string): Chunk => new TextEncoder().encode(text);

export function joinBytes(parts: Uint8Array[]): Chunk {
  const whole = new Uint8Array(parts.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}
