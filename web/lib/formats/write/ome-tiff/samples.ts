// The samples of an OME-TIFF file: bands of rows at each level of the pyramid, cut into tiles.
import { release } from '../../../buffers.ts';
import type { TypedArray } from '../../../signals.ts';
import { bytesOf, type Chunk } from '../../bytes/bytes.ts';
import type { OnFraction } from '../../data/load.ts';
import { type Block, geometryOf, type Source } from '../../data/source.ts';
import { blocksOf, firstRowOf, floatsOf, rangesOf } from '../blocks.ts';
import { type Band, bandsOf, type Level } from './layout.ts';

/** A value is `offset + scale × stored`. */
export interface Scale {
  offset: number;
  scale: number;
}

const highestStored = 65535;

/** Keeps unsigned integers as they are. Other channels are stretched over the 16 bits, from 0 unless they go below it. */
export async function scalesOf(source: Source, report: OnFraction): Promise<Scale[]> {
  const fits = (await firstRowOf(source)).map((row) => row instanceof Uint8Array || row instanceof Uint16Array);
  const unscaled = { offset: 0, scale: 1 };
  if (!fits.includes(false)) return fits.map(() => unscaled);
  return (await rangesOf(source, report)).map(({ low, high }, c) => {
    const offset = Math.min(low, 0);
    return fits[c] ? unscaled : { offset, scale: (high - offset) / highestStored || 1 };
  });
}

/** Gives a function that puts the next `count` samples of each channel into its array. */
function rowFeeder(source: Source, report: OnFraction) {
  const blocks = blocksOf(source, report);
  let unused: TypedArray[] = [];
  return async (arrays: Float32Array[], count: number): Promise<void> => {
    for (let filled = 0; filled < count; ) {
      if (!unused[0]?.length) {
        release(unused);
        const block = (await blocks.next()).value as Block;
        unused = block.channels.map((_, c) => floatsOf(block, c, Float32Array));
      }
      const taken = Math.min(count - filled, unused[0]?.length ?? 0);
      for (const [c, values] of unused.entries()) arrays[c]?.set(values.subarray(0, taken), filled);
      unused = unused.map((values) => values.subarray(taken));
      filled += taken;
    }
  };
}

/** Puts the means of squares of four pixels into `half`, from `start` on. Missing pixels take no part. */
function halve(values: Float32Array, width: number, rows: number, half: Float32Array, start: number): void {
  let at = start;
  for (let y = 0; y < rows; y += 2) {
    const [upper, lower] = [y * width, Math.min(y + 1, rows - 1) * width];
    for (let x = 0; x < width; x += 2) {
      const beside = Math.min(x + 1, width - 1);
      const a = values[upper + x] as number;
      const b = values[upper + beside] as number;
      const c = values[lower + x] as number;
      const d = values[lower + beside] as number;
      const mean = (a + b + c + d) / 4;
      half[at++] = Number.isNaN(mean) ? meanOfPresent([a, b, c, d]) : mean;
    }
  }
}

function meanOfPresent(values: number[]): number {
  const present = values.filter((value) => !Number.isNaN(value));
  return present.reduce((sum, value) => sum + value, 0) / present.length;
}

/** A missing value becomes 0. */
function rounded(values: Float32Array, { offset, scale }: Scale): Uint16Array {
  const whole = new Uint16Array(values.length);
  for (let t = 0; t < values.length; t++) {
    const value = ((values[t] as number) - offset) / scale;
    whole[t] = value >= highestStored ? highestStored : value + 0.5;
  }
  return whole;
}

/** The tiles that are handed on at once. A whole row of a slide's tiles would take much memory. */
const tilesAtOnce = 16;

/** One channel of a band, as a strip or as runs of tiles. */
function* segmentsOf(values: Float32Array, { width, tile }: Level, { rows }: Band): Generator<Float32Array> {
  if (!tile) return yield values.slice(0, rows * width);
  for (let first = 0; first < width; first += tilesAtOnce * tile) {
    const end = Math.min(first + tilesAtOnce * tile, width);
    const tiles = new Float32Array(Math.ceil((end - first) / tile) * tile * tile);
    for (let left = first; left < end; left += tile) {
      for (let y = 0; y < rows; y++) {
        const row = values.subarray(y * width + left, y * width + Math.min(left + tile, width));
        tiles.set(row, (left - first + y) * tile);
      }
    }
    yield tiles;
  }
}

/** The segments of red, green and blue as those of one picture, rounded and clipped to bytes. */
function* interleaved([reds = [].values(), ...others]: IterableIterator<Float32Array>[]): Generator<Chunk> {
  for (const red of reds) {
    const pixels = new Uint8ClampedArray(3 * red.length);
    for (const [c, values] of [red, ...others.map((run) => run.next().value as Float32Array)].entries()) {
      for (let t = 0; t < values.length; t++) pixels[3 * t + c] = values[t] as number;
    }
    yield bytesOf(pixels);
  }
}

/** The samples of all planes, in the order of `bandsOf`, and within a band page by page. */
export async function* samplesOf(
  source: Source,
  levels: Level[],
  { bits, scales }: { bits: number; scales?: Scale[] },
  report: OnFraction,
): AsyncGenerator<Chunk> {
  const { planes, width } = geometryOf(source.description);
  const { channelCount } = source.description;
  const held = levels.map((level) =>
    Array.from({ length: channelCount }, () => new Float32Array(level.bandRows * level.width)),
  );
  const fill = rowFeeder(source, report);
  for (let plane = 0; plane < planes; plane++) {
    for (const band of bandsOf(levels)) {
      if (band.level === 0) await fill(held[0] as Float32Array[], band.rows * width);
      const [level, next] = [levels[band.level] as Level, levels[band.level + 1]];
      const channels = held[band.level] as Float32Array[];
      for (const [c, values] of channels.entries()) {
        const half = held[band.level + 1]?.[c];
        if (next && half) halve(values, level.width, band.rows, half, ((band.top / 2) % next.bandRows) * next.width);
      }
      const runs = channels.map((values) => segmentsOf(values, level, band));
      if (bits === 8) yield* interleaved(runs);
      else {
        for (const [c, run] of runs.entries()) {
          const scale = scales?.[c];
          for (const segments of run) yield bytesOf(scale ? rounded(segments, scale) : segments);
        }
      }
    }
  }
  report(1);
}
