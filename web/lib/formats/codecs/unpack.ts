import type { Chunk } from '../bytes/bytes.ts';

/** Fills `bytes` with what `packed` holds. */
export type Unpack = (packed: Chunk, bytes: Chunk) => void | Promise<void>;

/** The same as a function that gives `length` new bytes. */
export const unpackedBy =
  (unpack: Unpack) =>
  async (packed: Chunk, length: number): Promise<Chunk> => {
    const bytes = new Uint8Array(length);
    await unpack(packed, bytes);
    return bytes;
  };
