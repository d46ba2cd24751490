// Of a large picture, the tiles in view are read and separated at the resolution of the screen, and laid over its overview.
import { effect, signal } from '@preact/signals';
import { failure, messageOf } from '../work/jobs.ts';
import { type Preview, preview, previewOfWindow } from '../work/preview.ts';
import { covering, type Rectangle, type Resolution, resolutionFor } from '../work/windows.ts';
import { cornersInView, fullSize, paneWidth, pixelsBetween, viewport } from './viewport.ts';

export interface Tile {
  /** The same for the same place at the same resolution. */
  key: string;
  preview: Preview;
}

/** The tiles to draw, each over those before it. */
export const tiles = signal<Tile[]>([]);
/** The number of tiles in view that are still to come. */
export const tilesAwaited = signal(0);

/** A tile has about this many values, but no side longer than this. */
const [tileValues, longestSide] = [2 ** 22, 512];
/** Tiles that have left the view are kept, up to this many values in all. */
const keptValues = 2 ** 25;
/** A pane gets no more pixels across than this, however dense the screen. */
const mostPanePixels = 1600;
/** A pixel may be stretched over this many of the screen's before the next finer resolution is read. */
const mostStretch = 1.25;
/** One tile is read while another is separated. */
const tilesAtOnce = 2;

interface Wanted {
  key: string;
  where: [Resolution, Rectangle];
}

const sideFor = ({ plane }: Preview): number =>
  Math.min(longestSide, 2 ** Math.floor(Math.log2(tileValues / plane.channels.length) / 2));

/** The tiles in view, from the middle outwards. There are none while the overview is fine enough. */
function tilesInView(overview: Preview): Wanted[] {
  const panePixels = Math.min(paneWidth.value * devicePixelRatio, mostPanePixels);
  const resolution = resolutionFor(
    overview.work.input,
    (mostStretch * viewport.value.width * fullSize.value.width) / panePixels,
  );
  if (!overview.window || panePixels === 0 || resolution.width <= overview.window.resolution.width) return [];

  const side = sideFor(overview);
  /** The first pixel of each tile that covers a run of pixels, and how far its middle is from the run's. */
  function startsAlong(from: number, length: number) {
    const first = Math.floor(from / side);
    const starts = Array.from({ length: Math.ceil((from + length) / side) - first }, (_, i) => (first + i) * side);
    return starts.map((start) => ({ start, off: start + side / 2 - (from + length / 2) }));
  }
  const inView = covering(pixelsBetween(...cornersInView(), fullSize.value), resolution);
  const columns = startsAlong(inView.left, inView.width);
  return startsAlong(inView.top, inView.height)
    .flatMap((row) =>
      columns.map(({ start, off }) => ({ left: start, top: row.start, away: Math.hypot(off, row.off) })),
    )
    .sort((a, b) => a.away - b.away)
    .map(({ left, top }) => {
      const size = { width: Math.min(side, resolution.width - left), height: Math.min(side, resolution.height - top) };
      return { key: `${resolution.width} ${left} ${top}`, where: [resolution, { left, top, ...size }] };
    });
}

/** The tiles of one plane, with the one that was seen last at the end. */
const kept = new Map<string, Preview>();
const underWay = new Set<string>();
/** Tiles that could not be read are not tried again until the work changes. */
const failed = new Set<string>();
let overview: Preview | undefined;
let wanted: Wanted[] = [];

function isUpToDate(key: string): boolean {
  const tile = kept.get(key);
  return tile?.work === overview?.work && tile?.separated?.subsample === overview?.separated?.subsample;
}

/** Publishes the tiles that are ready. Until all in view have come, the earlier ones stay under them. */
function showTiles(): void {
  const ready = wanted.flatMap(({ key }): Tile[] => {
    const tile = kept.get(key);
    return tile && isUpToDate(key) ? [{ key, preview: tile }] : [];
  });
  const awaited = wanted.filter(({ key }) => !isUpToDate(key) && !failed.has(key)).length;
  const isStandIn = ({ key }: Tile) => kept.has(key) && !ready.some((tile) => tile.key === key);
  tiles.value = [...(awaited > 0 ? tiles.peek().filter(isStandIn) : []), ...ready];
  tilesAwaited.value = awaited;
}

function keep(key: string, tile: Preview): void {
  kept.delete(key);
  kept.set(key, tile);
  const room = Math.max(wanted.length, keptValues / (sideFor(tile) ** 2 * tile.plane.channels.length));
  for (const old of kept.keys()) {
    if (kept.size > room && !wanted.some((each) => each.key === old)) kept.delete(old);
  }
}

const isSamePlane = (a: Preview | undefined, b: Preview | undefined): boolean =>
  a?.work.input === b?.work.input && a?.planeIndex === b?.planeIndex;

// A tile is never cancelled, since that would end its worker.
async function fetchTile(of: Preview, { key, where }: Wanted): Promise<void> {
  underWay.add(key);
  try {
    const tile = await previewOfWindow(of, where, {}, kept.get(key));
    if (isSamePlane(of, overview)) keep(key, tile);
  } catch (error) {
    if (of === overview) {
      failed.add(key);
      failure.value = messageOf(error);
    }
  }
  underWay.delete(key);
  advance();
}

/** Starts on the next missing tiles, and shows those that are ready. */
function advance(): void {
  const missing = wanted.filter(({ key }) => !isUpToDate(key) && !underWay.has(key) && !failed.has(key));
  for (const each of missing.slice(0, tilesAtOnce - underWay.size)) if (overview) void fetchTile(overview, each);
  showTiles();
}

/** Keeps `tiles` up to date, until the function that it returns is called. */
export function followView(): () => void {
  function follow(next: Preview | undefined): void {
    if (!isSamePlane(next, overview)) kept.clear();
    if (next !== overview) failed.clear();
    overview = next;
    wanted = next ? tilesInView(next) : [];
    advance();
  }
  const stop = effect(() => follow(preview.value));
  return () => {
    stop();
    follow(undefined);
  };
}
