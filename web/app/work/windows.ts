// Pictures too large to hold: rectangles of them, read at the resolution that is needed.
import { type CallOptions, type Dataset, isImage, open, type Signals } from '../../lib/index.ts';
import type { Input } from './input.ts';
import type { Call } from './jobs.ts';
import { hasColourAxis, maskOf, planeSize } from './layout.ts';
import type { Region } from './settings.ts';

export type Rectangle = Omit<Region, 'plane'>;

/** Every `step`th pixel of one level of the input's pyramid, or of the input itself. */
export interface Resolution {
  /** There is none for the input as it was opened. */
  level?: number;
  step: number;
  width: number;
  height: number;
  /** How many of the input's pixels one of these spans, across and down. */
  across: number;
  down: number;
}

/** The most values of a plane that is held whole. */
const mostHeldValues = 2 ** 28;
/** A plane with more pixels and more values than these takes seconds to separate after each edit, so it is better seen in tiles. */
const [mostQuickPixels, mostQuickValues] = [2 ** 22, 2 ** 24];

function pixelsOf({ description }: Input): number {
  const { width, height } = planeSize(description);
  return width * height;
}

export const planeFitsInMemory = (input: Input): boolean =>
  !isImage(input.description) || pixelsOf(input) * input.channelNames.length <= mostHeldValues;

export function hasLargePlanes(input: Input): boolean {
  const { dataset, description, channelNames } = input;
  if (!dataset || !isImage(description) || hasColourAxis(description)) return false;
  const slow = pixelsOf(input) > mostQuickPixels && pixelsOf(input) * channelNames.length > mostQuickValues;
  return slow || !planeFitsInMemory(input);
}

/** A level's sides are rounded, so it may be this much coarser than its nominal half or quarter. */
const rounding = 1.02;

/** The coarsest resolution in which one pixel spans at most `reduction` of the input's. Steps are powers of two. */
export function resolutionFor({ description }: Input, reduction: number): Resolution {
  const full = planeSize(description);
  const levels = description.metadata?.levels ?? [];
  const found = levels.findLastIndex(
    ([, width = 0]) => width < full.width && full.width / width <= reduction * rounding,
  );
  const [height = full.height, width = full.width] = levels[found] ?? [];
  const step = 2 ** Math.max(0, Math.floor(Math.log2((reduction * rounding * width) / full.width)));
  return {
    level: found < 0 ? undefined : found,
    step,
    width: Math.ceil(width / step),
    height: Math.ceil(height / step),
    across: (step * full.width) / width,
    down: (step * full.height) / height,
  };
}

/** The pixels of a resolution that cover a rectangle of the input. */
export function covering(rectangle: Rectangle, { across, down, width, height }: Resolution): Rectangle {
  const [left, top] = [Math.floor(rectangle.left / across), Math.floor(rectangle.top / down)];
  const right = Math.min(Math.ceil((rectangle.left + rectangle.width) / across), width);
  const bottom = Math.min(Math.ceil((rectangle.top + rectangle.height) / down), height);
  return { left, top, width: right - left, height: bottom - top };
}

/** The most pixels, and the most values, of an overview or of a region that is read at a reduced resolution. */
const [mostPixels, mostValues] = [2 ** 21, 2 ** 25];

/** A resolution at which a rectangle of the input is quick to read, and the pixels of that resolution which cover it. */
export function reducedToFit(input: Input, rectangle: Rectangle, pixelBudget = mostPixels): [Resolution, Rectangle] {
  const pixels = Math.min(pixelBudget, mostValues / input.channelNames.length);
  const least = Math.sqrt((rectangle.width * rectangle.height) / pixels);
  // The next resolution may be twice as fine as the one that is asked for.
  const resolution = resolutionFor(input, least <= 1 ? 1 : 2 * least);
  return [resolution, covering(rectangle, resolution)];
}

const openedLevels = new WeakMap<Input, Dataset[]>();

async function datasetAt(input: Input, level: number | undefined, { signal }: CallOptions): Promise<Dataset> {
  if (level === undefined && input.dataset) return input.dataset;
  const { files, read } = input.origin;
  const opened = openedLevels.get(input) ?? [];
  openedLevels.set(input, opened);
  const dataset = opened[level ?? 0] ?? (await open(files, { ...read, level, signal }));
  opened[level ?? 0] = dataset;
  return dataset;
}

/** Reads a rectangle, which is given in the pixels of `resolution`. */
export async function readRectangle(
  input: Input,
  plane: number,
  { level, step }: Resolution,
  { left, top, width, height }: Rectangle,
  call: CallOptions,
): Promise<Signals> {
  const dataset = await datasetAt(input, level, call);
  const lengthOf = (count: number) => (count - 1) * step + 1;
  const window = { left: left * step, top: top * step, width: lengthOf(width), height: lengthOf(height) };
  return dataset.read({ plane, window, step, ...call });
}

/** The samples of a region: its plane with a mask or, of a large picture, the region alone, reduced if need be. */
export async function samplesIn(
  input: Input,
  region: Region,
  call: Call,
): Promise<{ signals: Signals; within?: Uint8Array }> {
  if (hasLargePlanes(input)) {
    return { signals: await readRectangle(input, region.plane, ...reducedToFit(input, region), call) };
  }
  const signals = await input.plane(region.plane, call);
  return { signals, within: maskOf(signals, region) };
}
