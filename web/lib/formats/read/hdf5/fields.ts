// The fields of HDF5's records, by the HDF5 File Format Specification, version 3.
import { type Bytes, type Chunk, checkWithin, signatureOf } from '../../bytes/bytes.ts';
import { damaged } from '../../bytes/refusals.ts';

/** The bytes of an address and of a length. Files with other sizes are refused. */
export const addressBytes = 8;
/** The address of what was never written, as a double. */
export const nowhere = 2 ** 64;
export const checksumBytes = 4;

export const repackAdvice = 'Rewrite it with h5repack -f GZIP=4 -l CONTI, or save its array as npy';

/** Reads one field after another. Each width that is given to it is a field's in the specification. */
export class Fields {
  readonly #bytes: Chunk;
  #at = 0;

  constructor(bytes: Chunk) {
    this.#bytes = bytes;
  }

  get left(): number {
    return this.#bytes.length - this.#at;
  }

  /** The next `length` bytes, which are padded to a multiple of `alignment`. */
  take(length = this.left, alignment = 1): Chunk {
    checkWithin({ size: this.#bytes.length }, this.#at, length);
    const start = this.#at;
    this.#at += alignment * Math.ceil(length / alignment);
    return this.#bytes.subarray(start, start + length);
  }

  skip(length: number): this {
    this.take(length);
    return this;
  }

  /** An unsigned little-endian number. */
  number(width = addressBytes): number {
    return this.take(width).reduceRight((value, byte) => value * 256 + byte, 0);
  }

  numbers(count: number, width = addressBytes): number[] {
    return Array.from({ length: count }, () => this.number(width));
  }
}

/** Up to `length` bytes of the record at `address`, after its signature of four letters. */
export async function recordAt(file: Bytes, address: number, signature: string, length: number): Promise<Fields> {
  const bytes = await file.read(address, Math.min(4 + length, file.size - address));
  if (signatureOf(bytes, 0, 4) !== signature) damaged(`it has no ${signature} record at byte ${address}`);
  return new Fields(bytes.subarray(4));
}

/** Gives a function that refuses an address which it has seen before. */
export function loopGuard(): (address: number) => void {
  const seen = new Set<number>();
  return (address) => {
    if (seen.has(address)) damaged('its records form a loop');
    seen.add(address);
  };
}
