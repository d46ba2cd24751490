// A small picture of one of the images in a file: the middle plane, with its channels laid over each other.
import { type Dataset, open, type Signals } from '../../lib/index.ts';
import { levelsOf } from '../../lib/levels.ts';
import { channelHue } from '../viewer/colours.ts';
import type { Origin } from '../work/input.ts';
import { middlePlane, planeSize } from '../work/layout.ts';

/** About the pixels along a thumbnail's longer side. */
const side = 160;
/** A level with more values than this in a plane would keep the user's own work waiting, so it gets no thumbnail. */
const mostValues = 2 ** 27;
/** More channels than this are a spectrum, which is shown in grey. */
const mostColours = 8;

/** The image at the smallest level of its pyramid that is still as large as a thumbnail. */
async function openSmall({ files, read }: Origin, series: number, signal: AbortSignal): Promise<Dataset> {
  const options = { ...read, axes: undefined, series, signal };
  const full = await open(files, options);
  const level = full.metadata.levels?.findLastIndex((lengths) => Math.max(...lengths) >= side) ?? 0;
  return level > 0 ? open(files, { ...options, level }) : full;
}

function composite(plane: Signals): ImageData {
  const { width, height } = planeSize(plane);
  const { channels, names, metadata } = plane;
  const light = new Float32Array(4 * width * height);
  const grey = Array<number>(3).fill(1 / channels.length);
  for (const [c, values] of channels.entries()) {
    // Transmitted light would wash out the dyes.
    if (names?.[c]?.endsWith('(trans)')) continue;
    const [low, high] = levelsOf(values);
    const black = metadata?.colour ? 0 : low;
    const colour = channels.length === 1 || channels.length > mostColours ? grey : channelHue(plane, c);
    for (let t = 0; t < values.length; t++) {
      const level = (255 * Math.max(0, (values[t] as number) - black)) / (high - black) || 0;
      for (let part = 0; part < 3; part++) (light[4 * t + part] as number) += level * (colour[part] as number);
      light[4 * t + 3] = 255;
    }
  }
  return new ImageData(new Uint8ClampedArray(light), width, height);
}

async function thumbnailNow(origin: Origin, series: number, signal: AbortSignal): Promise<ImageData | undefined> {
  const dataset = await openSmall(origin, series, signal);
  const { width, height } = planeSize(dataset);
  if (width * height * dataset.channelCount > mostValues) return undefined;
  const step = Math.ceil(Math.max(width, height) / side);
  return composite(await dataset.read({ plane: middlePlane(dataset), step, signal }));
}

let queue: Promise<unknown> = Promise.resolve();

/** Thumbnails are made one at a time, so that they leave the other workers free. An image that cannot be read has none. */
export function thumbnailOf(origin: Origin, series: number, signal: AbortSignal): Promise<ImageData | undefined> {
  const made = queue.then(() => thumbnailNow(origin, series, signal)).catch(() => undefined);
  queue = made;
  return made;
}
