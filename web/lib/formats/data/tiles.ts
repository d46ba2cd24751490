// A subsample of a large Source, in tiles, so that neighbours stay neighbours.
import { isImage, type Signals, sizeOf } from '../../signals.ts';
import type { SampleOptions } from '../options.ts';
import { type OnFraction, readPlanes, signalsOf } from './load.ts';
import { type Block, type Description, type Grid, geometryOf, oneAhead, paste, type Source } from './source.ts';
import { slideTiles } from './tissue.ts';

/** Gives each tile of `source` a score that is high if it holds something that `subsample` lacks, or gives none. */
export type TileScorer = (source: Source, grid: Grid, subsample: Signals, report: OnFraction) => Promise<number[]>;

/** A subsample has about this many values. An input of up to twice as many is its own subsample. */
const subsampleValues = 2 ** 23;
/** The most tiles that are added for what is rare in them, and their greatest share beside the others. */
const mostRareTiles = 24;
const mostRareShare = 1 / 4;
/** Two pictures up to this wide may be the sides of a page, which only whole rows can be mirrored in. */
const widestPage = 16_384;
/** A tile of whole rows has at least this many, so that it is still a picture. */
const leastRows = 32;
/** The tiles have about this many samples each, as far as that keeps their count within these limits. */
const tiling = { samples: 4096, fewest: 32, most: 128 };
/** A tile is this many times as wide as a square one, since a long row is as quick to read as a short one. */
const widening = 2;
/** However many channels there are, a subsample has this many samples. */
const leastSamples = 2 ** 13;
/** Two primes. A seed is reduced by the first, to keep the products exact, and shifts the sequence by the second. */
const [seedModulus, seedStride] = [65521, 1009];

function gridOf(description: Description, samples: number, wholeRows: boolean): Grid {
  const { height, width } = geometryOf(description);
  const area = samples / Math.min(tiling.most, Math.max(tiling.fewest, samples / tiling.samples));
  const whole = wholeRows || (description.channelCount === 2 && width <= widestPage);
  const columns = whole ? width : Math.min(width, Math.ceil(Math.max(widening * Math.sqrt(area), area / height)));
  const rows = Math.min(height, Math.max(Math.ceil(area / columns), whole ? leastRows : 1));
  return { rows, columns, down: Math.ceil(height / rows), across: Math.ceil(width / columns) };
}

/** Tiles evenly spread over the planes, and placed within a plane by a sequence of low discrepancy, which `seed` shifts. */
function spreadTiles(description: Description, grid: Grid, count: number, seed: number): number[] {
  const { planes, height, width } = geometryOf(description);
  const spread = (i: number, step: number): number => ((i + 0.5 + (seed % seedModulus) * seedStride) * step) % 1;
  return Array.from({ length: count }, (_, i) => {
    const depth = ((i + spread(i, Math.SQRT2)) / count) * planes;
    const row = Math.floor(((depth % 1) * height) / grid.rows);
    const column = Math.floor((spread(i, (Math.sqrt(5) - 1) / 2) * width) / grid.columns);
    return (Math.floor(depth) * grid.down + row) * grid.across + column;
  });
}

/** Reads one tile. The last of a row or a column is moved back to fit. */
async function readTile(source: Source, { rows, columns, down, across }: Grid, tile: number): Promise<Block> {
  const { height, width } = geometryOf(source.description);
  const plane = Math.floor(tile / (down * across));
  const top = Math.min((Math.floor(tile / across) % down) * rows, height - rows);
  const left = Math.min((tile % across) * columns, width - columns);
  return source.read({ plane, planes: 1, top, rows, columns: columns < width ? { left, width: columns } : undefined });
}

/**
 * Tiles from all over the input, and then those that `scoreTiles` ranks highest. A colour picture gets none of the
 * latter: it has no channel to spare for a rare source, and what stands out in it is dirt or ink. Nor does a slide,
 * which would take minutes to read: its pyramid shows where the tissue is.
 */
export async function readSubsample(
  source: Source,
  { seed = 0, rare = true, wholeRows = false }: SampleOptions,
  scoreTiles: TileScorer,
  progressOf: (stage: string) => OnFraction,
): Promise<Signals> {
  const { description } = source;
  if (sizeOf(description.shape) * description.channelCount <= 2 * subsampleValues)
    return readPlanes(source, {}, progressOf('Reading'));
  const report = progressOf('Reading a subsample');
  const samples = Math.max(subsampleValues / description.channelCount, leastSamples);
  const slide = wholeRows ? undefined : await slideTiles(source, samples, seed);
  const grid = slide?.grid ?? gridOf(description, samples, wholeRows);
  const area = grid.rows * grid.columns;
  const spread = slide?.tiles ?? spreadTiles(description, grid, Math.max(1, Math.round(samples / area)), seed);
  const looksForRare = rare && !slide && !description.metadata.colour;
  const rareCount = looksForRare ? Math.min(mostRareTiles, Math.ceil(mostRareShare * spread.length)) : 0;

  const whole: Block = { channels: [] };
  let done = 0;
  async function add(tiles: number[], tell?: OnFraction): Promise<Signals> {
    for await (const block of oneAhead(tiles, (tile) => readTile(source, grid, tile))) {
      paste(whole, (spread.length + rareCount) * area, block, done++ * area);
      tell?.(done / tiles.length);
    }
    const layout = isImage(description)
      ? { shape: [done, grid.rows, grid.columns], axes: [{ name: 'tile' }, { name: 'y' }, { name: 'x' }] }
      : { shape: [done * area], axes: [{ name: 'sample' }] };
    const channels = whole.channels.map((channel) => channel.subarray(0, done * area));
    return signalsOf({ ...description, ...layout }, { channels, mask: whole.mask?.subarray(0, done * area) });
  }

  const subsample = await add(spread, report);
  if (rareCount === 0) return subsample;
  const scores = await scoreTiles(source, grid, subsample, progressOf('Looking for rare sources'));
  const taken = new Set(spread);
  const ranked = [...scores.keys()].filter((tile) => !taken.has(tile));
  ranked.sort((a, b) => (scores[b] as number) - (scores[a] as number));
  return add(ranked.slice(0, rareCount));
}
