// Files as bytes that are read in pieces.
import { ensureString } from 'ensure-string';
import { damaged } from './refusals.ts';

export type Chunk = Uint8Array<ArrayBuffer>;

/** A file that is read in pieces. */
export interface Bytes {
  /** Empty for a Blob that has none. */
  name: string;
  size: number;
  /** A new array, which is the receiver's to change. */
  read(offset: number, length: number): Promise<Chunk>;
}

/** Refuses a stretch that a header claims and the file does not hold. */
export function checkWithin({ size }: Pick<Bytes, 'size'>, offset: number, length: number): void {
  if (!(Number.isInteger(offset + length) && offset >= 0 && length >= 0 && offset + length <= size)) {
    damaged(`it has ${size} bytes, and its header points to ${length} bytes at ${offset}`);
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

/** The shortest and the longest read that `buffered` makes ahead of need. */
const [leastAheadBytes, mostAheadBytes] = [2 ** 16, 2 ** 20];
/** A buffer is worth filling only if it has room for this many reads of the present length. */
const readsPerBuffer = 4;
/** The buffers that are kept, since a reader may go back and forth between an index and its data. */
const keptBuffers = 4;
/** A read that starts no more than this many bytes after the last one ended counts as going on from it. */
const longestSkip = 4096;

/**
 * Serves short reads from longer ones, since each costs a message to the calling thread. Headers are read a field at a
 * time, and compressed arrays a chunk at a time. The longer the reads go on in order, the further it reads ahead.
 */
export function buffered(file: Bytes): Bytes {
  const buffers: { start: number; bytes: Chunk }[] = [];
  const run = { start: 0, end: 0 };
  return {
    ...file,
    async read(offset, length) {
      checkWithin(file, offset, length);
      if (offset < run.end || offset > run.end + longestSkip) run.start = offset;
      run.end = offset + length;
      let buffer = buffers.find(({ start, bytes }) => offset >= start && offset + length <= start + bytes.length);
      if (!buffer) {
        const ahead = Math.min(Math.max(readsPerBuffer * (offset - run.start), leastAheadBytes), mostAheadBytes);
        if (readsPerBuffer * length > ahead || length === file.size) return file.read(offset, length);
        buffer = { start: offset, bytes: await file.read(offset, Math.min(ahead, file.size - offset)) };
        buffers.unshift(buffer);
        buffers.splice(keptBuffers);
      }
      return buffer.bytes.slice(offset - buffer.start, offset - buffer.start + length);
    },
  };
}

export const readWhole = (file: Bytes): Promise<Chunk> => file.read(0, file.size);

export const readHead = (file: Bytes, length: number): Promise<Chunk> => file.read(0, Math.min(length, file.size));

export const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** An unsigned little-endian number of eight bytes. */
export const longAt = (view: DataView, at: number): number => Number(view.getBigUint64(at, true));

export const bytesOf = (array: ArrayBufferView): Chunk =>
  new Uint8Array(array.buffer as ArrayBuffer, array.byteOffset, array.byteLength);

/** A few bytes as one character each, to compare with a signature. */
export const signatureOf = (bytes: Uint8Array, start: number, length: number): string =>
  String.fromCharCode(...bytes.subarray(start, start + length));

export const startsWith = async (file: Bytes, signature: string): Promise<boolean> =>
  signatureOf(await readHead(file, signature.length), 0, signature.length) === signature;

/** Text in UTF-8, UTF-16 or Windows-1252. */
export const textOf = (bytes: Uint8Array): string => ensureString(bytes);

const utf16Decoder = /* @__PURE__ */ new TextDecoder('utf-16le');

export const utf16 = (bytes: Uint8Array): string => utf16Decoder.decode(bytes);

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

/** The text in a field of fixed length, which ends early with a zero. */
export function fieldText(field: Uint8Array): string {
  const end = field.indexOf(0);
  return textOf(end < 0 ? field : field.subarray(0, end)).trim();
}
