// Chooses the tiles of a whole slide to fit on. Most of a slide is blank, and its smallest level shows where.
import type { TypedArray } from '../../signals.ts';
import { type Block, type Grid, geometryOf, type Source } from './source.ts';
import { readWindow } from './window.ts';

/** A picture with a pyramid is a slide if one plane has more values than this. Less can be read whole in seconds. */
const leastSlideValues = 2 ** 24;
/** The most tiles to fit on. Each costs the decoding of one of the file's own tiles. */
const mostTiles = 48;
/** The side of a tile. It divides that of the tiles which scanners store, so that it lies within one of them. */
const tileSide = 128;
/** The share of the tiles that are taken from beside the tissue. They give the white, or the detector's offset. */
const blankShare = 1 / 8;
/** The longer side of the overview in which tissue is looked for. */
const overviewSide = 1024;
/** The share of an overview's pixels that may be brighter than blank glass, or darker than the background. */
const strayShare = 0.02;
/** The share that may be brighter than the brightest dye. It is small, since tissue may cover little of a slide. */
const hotShare = 0.0005;
/** Tissue takes at least this share of a channel's light, or gives this share of its brightest. */
const leastContrast = 0.1;
/** Where no channel has this share of the light of blank glass, there is ink or nothing was scanned. */
const blackShare = 0.1;

type Content = 'tissue' | 'blank' | 'neither';

/** Gives a function that says what a pixel of the overview shows. */
function classifier({ channels, mask }: Block, colour: boolean): (pixel: number) => Content {
  const levels = channels.map((values) => {
    const sorted = values.filter((value, t) => mask?.[t] !== 0 && !Number.isNaN(value)).sort() as TypedArray;
    const at = (share: number): number => sorted[Math.floor(share * sorted.length)] ?? 0;
    return { values, low: at(strayShare), high: at(1 - strayShare), top: at(1 - hotShare) };
  });
  // Fluorescence may be stored in colour too, and then its brightest parts are few, or are not white.
  const highs = levels.map(({ high }) => high);
  const brightfield = colour && Math.min(...highs) > Math.max(...levels.map(({ top }) => top)) / 2;
  return (t) => {
    if (mask?.[t] === 0) return 'neither';
    if (!brightfield) {
      const glows = levels.some(({ values, low, top }) => (values[t] as number) - low > leastContrast * (top - low));
      return glows ? 'tissue' : 'blank';
    }
    if (levels.every(({ values, high }) => (values[t] as number) < blackShare * high)) return 'neither';
    return levels.some(({ values, high }) => (values[t] as number) < (1 - leastContrast) * high) ? 'tissue' : 'blank';
  };
}

/** Up to `count` entries, one from each of as many equal runs, at a place that steps by the golden ratio. */
function spread(entries: number[], count: number, seed: number): number[] {
  if (entries.length <= count) return entries;
  const goldenRatio = (Math.sqrt(5) - 1) / 2;
  const run = entries.length / count;
  return Array.from(
    { length: count },
    (_, i) => entries[Math.floor((i + (((i + seed) * goldenRatio) % 1)) * run)] ?? 0,
  );
}

/** Tiles on the tissue of a slide, of at most `samples` pixels in all, and a few beside it. Other inputs have none. */
export async function slideTiles(
  source: Source,
  samples: number,
  seed: number,
): Promise<{ grid: Grid; tiles: number[] } | undefined> {
  const { metadata, channelCount } = source.description;
  const { planes, height, width } = geometryOf(source.description);
  if (!metadata.levels || !source.openLevel || height * width * channelCount <= leastSlideValues) return undefined;

  // A level may be up to half the overview's size, since the next is often four times as large.
  const level = Math.max(
    metadata.levels.findLastIndex((sides) => 2 * Math.max(...sides) >= overviewSide),
    0,
  );
  const step = Math.ceil(Math.max(...(metadata.levels[level] ?? [])) / overviewSide);
  const overview = await readWindow(await source.openLevel(level), { plane: planes >> 1, step }, () => {});
  const [overviewHeight = 1, overviewWidth = 1] = overview.description.shape;
  const contentOf = classifier(overview.block, metadata.colour ?? false);

  const [rows, columns] = [Math.min(tileSide, height), Math.min(tileSide, width)];
  const grid = { rows, columns, down: Math.ceil(height / rows), across: Math.ceil(width / columns) };
  const found: Record<Content, number[]> = { tissue: [], blank: [], neither: [] };
  for (let tile = 0; tile < grid.down * grid.across; tile++) {
    const y = Math.floor(((Math.floor(tile / grid.across) + 0.5) / grid.down) * overviewHeight);
    const x = Math.floor((((tile % grid.across) + 0.5) / grid.across) * overviewWidth);
    found[contentOf(y * overviewWidth + x)].push(tile);
  }
  if (found.tissue.length === 0) return undefined;

  const count = Math.min(mostTiles, Math.ceil(samples / (rows * columns)));
  const blank = spread(found.blank, Math.floor(blankShare * count), seed);
  const chosen = [...spread(found.tissue, count - blank.length, seed), ...blank];
  // The tiles of a stack are spread over its planes too.
  const planeOf = (i: number): number => Math.floor(((i + 0.5) * planes) / chosen.length);
  return { grid, tiles: chosen.map((tile, i) => planeOf(i) * grid.down * grid.across + tile) };
}
