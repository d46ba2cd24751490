// From a segment's uncompressed bytes to numbers.
import type { TypedArray } from '../../../signals.ts';
import type { Chunk } from '../../bytes/bytes.ts';
import { copier, swapBytes, toNumbers, unpackBits } from '../../bytes/numbers.ts';
import { type Page, predictors } from './page.ts';

export function reverseBits(bytes: Chunk): void {
  for (let i = 0; i < bytes.length; i++) {
    const nibbles = ((bytes[i] as number) >> 4) | ((bytes[i] as number) << 4);
    const pairs = ((nibbles & 0xcc) >> 2) | ((nibbles & 0x33) << 2);
    bytes[i] = ((pairs & 0xaa) >> 1) | ((pairs & 0x55) << 1);
  }
}

/** Replaces each number of each row by its sum with those a multiple of `step` before it. */
function accumulate(numbers: Uint8Array | Uint16Array | Int32Array, rowLength: number, step: number): void {
  for (let end = rowLength; end <= numbers.length; end += rowLength) {
    for (let first = end - rowLength, last = first + step; first < last; first++) {
      for (let i = first, sum = 0; i < end; i += step) {
        sum = (sum + (numbers[i] as number)) | 0;
        numbers[i] = sum;
      }
    }
  }
}

/** Predictor 2 stores differences of little-endian integers, also where those are the bits of floats. */
function undoDifferences(bytes: Chunk, { bits, rowBytes, interleaved }: Page): void {
  const width = bits / 8;
  const place = [bytes.buffer, bytes.byteOffset, bytes.length / width] as const;
  if (width < 8) {
    const Integers = width === 1 ? Uint8Array : width === 2 ? Uint16Array : Int32Array;
    accumulate(new Integers(...place), rowBytes / width, interleaved);
    return;
  }
  const numbers = new BigUint64Array(...place);
  for (let i = 0; i < numbers.length; i++) {
    if (i % (rowBytes / 8) >= interleaved) (numbers[i] as bigint) += numbers[i - interleaved] as bigint;
  }
}

/** Predictor 3 stores a row's highest bytes first, then the next, all as differences. The result is little-endian. */
function undoBytePlanes(bytes: Chunk, { bits, rowBytes, interleaved }: Page): void {
  const width = bits / 8;
  const count = rowBytes / width;
  accumulate(bytes, rowBytes, interleaved);
  const row = new Uint8Array(rowBytes);
  const copy = copier(bytes, row, 1, width);
  for (let start = 0; start < bytes.length; start += rowBytes) {
    row.set(bytes.subarray(start, start + rowBytes));
    for (let byte = 0; byte < width; byte++) copy(start + width - 1 - byte, byte * count, count);
  }
}

/** The numbers in whole rows of a segment, which start on a multiple of their size. It changes the bytes. */
export function samplesOf(bytes: Chunk, page: Page): TypedArray {
  const { bits, predictor } = page;
  if (bits % 8 !== 0)
    return unpackBits(bytes, bits, page.segmentWidth * page.interleaved, bytes.length / page.rowBytes);
  if (predictor === predictors.floatingPoint) undoBytePlanes(bytes, page);
  else if (!page.directory.littleEndian) swapBytes(bytes, bits / 8);
  if (predictor === predictors.differences) undoDifferences(bytes, page);
  return toNumbers(bytes, page.type, true);
}
