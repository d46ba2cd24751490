// A first guess at what kind of data an input is. The user sees it, and can change it.
import { isImage, type TypedArray } from '../../lib/index.ts';
import { levelsOf } from '../ui/levels.ts';
import { type Input, isPairOfPictures, isViewable } from './input.ts';
import type { Call } from './jobs.ts';
import type { KindName } from './kinds.ts';
import { hasColourAxis, isColourPicture, planeSize, sampleCount } from './layout.ts';
import { fewChannels } from './mixing-columns.ts';

const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

const median = (values: TypedArray): number => levelsOf(values, 0.4999)[0];

/** Where the typical sample lies between the darkest and the brightest, from 0 to 1. */
function brightness({ subsample }: Input): number {
  return mean(
    subsample.channels.map((values) => {
      const [low, high] = levelsOf(values);
      return (median(values) - low) / (high - low);
    }),
  );
}

function signalKind({ description, subsample }: Input): KindName {
  const axis = description.axes?.at(-1)?.name ?? '';
  if (/^(t|time)\b/i.test(axis)) return 'signals';
  const swings = subsample.channels.map((values) => levelsOf(values)).some(([low, high]) => low < -0.1 * high);
  return /wave|shift|m\/z|ppm|nm|cm/i.test(axis) || !swings ? 'spectra' : 'signals';
}

export function guessKind(input: Input): KindName {
  const { description, channelNames, origin } = input;
  if (!isImage(description)) return signalKind(input);
  const { format = '', dialect = '' } = description.metadata ?? {};
  const bright = brightness(input);
  const onPaper = bright > 0.85 && input.sample.channels[0]?.BYTES_PER_ELEMENT === 1;
  if (isPairOfPictures(input) && (onPaper || input.mirrored.length > 0)) return 'page';
  if (hasColourAxis(description)) return 'photo';
  if (isColourPicture(description)) return bright > 0.25 ? 'stain' : 'fluorescence';
  if (['jpeg', 'webp', 'avif'].includes(format)) return 'photo';
  if (format === 'envi' || dialect === 'geotiff') return 'spectral';
  if (format === 'tiff' && (bright < 0.25 || (origin.files.length === 1 && dialect))) {
    return channelNames.length > 64 ? 'spectral' : 'fluorescence';
  }
  if (channelNames.length > fewChannels) return 'spectral';
  return bright < 0.12 ? 'fluorescence' : 'pictures';
}

/** Whether the input is two pictures with more detail in common once one is mirrored, as two sides of a page have. */
export async function wantsMirroring(input: Input, call: Call): Promise<boolean> {
  if (!isPairOfPictures(input) || !isViewable(input) || brightness(input) < 0.4) return false;
  const plane = await input.plane(0, call);
  const [front = [], back = []] = plane.channels as ArrayLike<number>[];
  const { width } = planeSize(plane);
  // Differences between rows leave out the paper's shading, and are the same in a mirror.
  const gap = 3 * width;
  const detail = (values: ArrayLike<number>, t: number) => (values[t + gap] ?? 0) - (values[t] ?? 0) || 0;
  const stride = 2 * Math.floor(sampleCount(plane) / 4e5) + 1;
  let [straight, mirrored, energy] = [0, 0, 0];
  for (let t = 0; t + gap < front.length; t += stride) {
    straight += detail(front, t) * detail(back, t);
    mirrored += detail(front, t) * detail(back, t + width - 1 - 2 * (t % width));
    energy += detail(front, t) ** 2;
  }
  return mirrored > straight + 0.02 * energy;
}
