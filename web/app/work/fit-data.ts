// The data that a fit is given: the input or a region of it, and the recordings that are fitted together with it.
import type { Dataset, Sampled, Signals } from '../../lib/index.ts';
import { imageOf, openRecording, type Recording } from '../batch/recordings.ts';
import { attachedFiles } from '../storage/attachments.ts';
import type { Input } from './input.ts';
import type { Call } from './jobs.ts';
import { maskOf, product, sampleCount } from './layout.ts';
import type { Companion, Settings } from './settings.ts';

/** A fit holds up to this many values of each recording. */
const mostValuesEach = 2 ** 24;
/** All of them are in memory twice, in the page and in the worker. */
const mostValuesTogether = 2 ** 28;

/** The input for a call that takes what it needs: the tiles in hand or, as a correction may demand, whole planes. */
export function sampled({ dataset, sample, description }: Input): Signals | Sampled {
  if (!dataset || sampleCount(sample) === product(description.shape ?? [])) return sample;
  return { ...dataset, sample: async (options) => (options.wholeRows ? dataset.sample(options) : sample) };
}

/** The place of the input among the recordings that are fitted, or −1 for an image that takes no part. */
export function placeInFit({ description }: Input, { together = [] }: Settings): number {
  if (!together.some((companion) => 'series' in companion)) return 0;
  return together.findIndex((companion) => 'series' in companion && companion.series === description.metadata?.series);
}

async function opened(companion: Companion, input: Input, { signal }: Call): Promise<Dataset> {
  const recording: Recording =
    'series' in companion ? imageOf(input, companion) : { ...companion, files: await attachedFiles(companion.files) };
  return openRecording(recording, input.description.names, signal);
}

function checkSize(datasets: Dataset[]): void {
  const sizes = datasets.map(({ shape, channelCount }) => Math.min(product(shape) * channelCount, mostValuesEach));
  if (sizes.reduce((sum, size) => sum + size, 0) <= mostValuesTogether) return;
  const most = Math.floor(mostValuesTogether / Math.max(...sizes));
  throw new Error(
    `These recordings are too large to be fitted together. Choose up to ${most} of them, and apply the model to the rest.`,
  );
}

export async function dataToFit(
  input: Input,
  settings: Pick<Settings, 'region' | 'together'>,
  call: Call,
): Promise<{ mixed: (Signals | Sampled)[]; within?: Uint8Array }> {
  const { region, together = [] } = settings;
  const plane = region && (await input.plane(region.plane, call));
  const within = plane && maskOf(plane, region);
  if (together.length === 0) return { mixed: [plane ?? sampled(input)], within };

  const datasets = await Promise.all(together.map((companion) => opened(companion, input, call)));
  checkSize(datasets);
  const own = plane ? { ...plane, mask: within?.map((inside, t) => inside && (plane.mask?.[t] ?? 1)) } : sampled(input);
  if (!together.some((companion) => 'series' in companion)) return { mixed: [own, ...datasets] };
  return { mixed: datasets.map((dataset, i) => (i === placeInFit(input, settings) ? own : dataset)) };
}
