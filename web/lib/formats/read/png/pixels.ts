// From a PNG's compressed stream to its interleaved samples.
import type { TypedArray } from '../../../signals.ts';
import type { Chunk } from '../../bytes/bytes.ts';
import { copier, toNumbers, unpackBits } from '../../bytes/numbers.ts';
import { damaged } from '../../bytes/refusals.ts';
import { unpackZlib } from '../../codecs/inflate.ts';

export interface PngHeader {
  width: number;
  height: number;
  bits: number;
  samples: number;
  interlaced: boolean;
}

/** Adam7: the first column and row of each pass, and their steps. */
const adam7 = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
] as const;

function passesOf({ width, height, bits, samples, interlaced }: PngHeader) {
  return (interlaced ? adam7 : ([[0, 0, 1, 1]] as const))
    .map(([left, top, across, down]) => {
      const [columns, rows] = [Math.ceil((width - left) / across), Math.ceil((height - top) / down)];
      return { left, top, across, down, columns, rows, rowBytes: Math.ceil((columns * samples * bits) / 8) };
    })
    .filter(({ columns, rows }) => columns > 0 && rows > 0);
}

/** The length of the stream when it is unpacked. */
export const filteredSize = (header: PngHeader): number =>
  passesOf(header).reduce((sum, { rows, rowBytes }) => sum + rows * (rowBytes + 1), 0);

/**
 * Undoes Paeth's filter on every `step`th byte from `first`. Its predictor is the higher of the left and the upper
 * neighbour if `threshold` is at most the lower, the lower if it is at least the higher, and otherwise the corner.
 * Masks make those choices, since branches are slow on noisy pictures.
 */
function undoPaeth(row: Uint8Array, above: Uint8Array, first: number, step: number): void {
  for (let i = first, left = 0, corner = 0; i < row.length; i += step) {
    const up = above[i] as number;
    const threshold = 3 * corner - left - up;
    const swap = (left ^ up) & ((up - left) >> 31);
    const low = left ^ swap;
    const high = up ^ swap;
    const nearer = low ^ ((low ^ corner) & ((threshold - high) >> 31));
    left = ((row[i] as number) + (high ^ ((high ^ nearer) & ((low - threshold) >> 31)))) & 255;
    row[i] = left;
    corner = up;
  }
}

const filters = { none: 0, sub: 1, up: 2, average: 3, paeth: 4 };

function unfilterRow(filter: number, row: Uint8Array, above: Uint8Array, step: number): void {
  const { length } = row;
  if (filter === filters.sub) {
    for (let i = step; i < length; i++) (row[i] as number) += row[i - step] as number;
  } else if (filter === filters.up) {
    for (let i = 0; i < length; i++) (row[i] as number) += above[i] as number;
  } else if (filter === filters.average) {
    for (let i = 0; i < length; i++) {
      (row[i] as number) += ((i < step ? 0 : (row[i - step] as number)) + (above[i] as number)) >> 1;
    }
  } else if (filter === filters.paeth) {
    for (let first = 0; first < step; first++) undoPaeth(row, above, first, step);
  } else if (filter !== filters.none) {
    damaged('a row has an unknown filter');
  }
}

/** Undoes the filters in place, and closes the gaps that their bytes leave. */
function unfilter(bytes: Chunk, rows: number, rowBytes: number, step: number): Chunk {
  let above = new Uint8Array(rowBytes);
  for (let y = 0; y < rows; y++) {
    const from = y * (rowBytes + 1);
    const filter = bytes[from] as number;
    bytes.copyWithin(y * rowBytes, from + 1, from + 1 + rowBytes);
    const row = bytes.subarray(y * rowBytes, (y + 1) * rowBytes);
    unfilterRow(filter, row, above, step);
    above = row;
  }
  return bytes.subarray(0, rows * rowBytes);
}

export async function decodePixels(header: PngHeader, packed: Chunk): Promise<TypedArray> {
  const { width, height, bits, samples, interlaced } = header;
  let rest = new Uint8Array(filteredSize(header));
  await unpackZlib(packed, rest);
  const whole = new (bits === 16 ? Uint16Array : Uint8Array)(interlaced ? width * height * samples : 0);
  for (const { left, top, across, down, columns, rows, rowBytes } of passesOf(header)) {
    const bytes = unfilter(rest, rows, rowBytes, Math.ceil((samples * bits) / 8));
    const pass = bits < 8 ? unpackBits(bytes, bits, columns, rows) : toNumbers(bytes, bits === 8 ? 'u1' : 'u2', false);
    if (!interlaced) return pass;
    const copy = copier(whole, pass, samples, across * samples);
    for (let y = 0; y < rows; y++) {
      const start = ((top + y * down) * width + left) * samples;
      for (let s = 0; s < samples; s++) copy(start + s, y * columns * samples + s, columns);
    }
    rest = rest.subarray(rows * (rowBytes + 1));
  }
  return whole;
}
