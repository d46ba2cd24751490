// The data that a fit is given: the input or a region of it, and the recordings that are fitted together with it.
import { type Dataset, isImage, type Sampled, type Signals } from '../../lib/index.ts';
import { imageOf, openRecording, type Recording } from '../batch/recordings.ts';
import { attachedFiles } from '../storage/attachments.ts';
import { isInAny } from '../ui/number-ranges.ts';
import { type Input, outputStem } from './input.ts';
import type { Call } from './jobs.ts';
import { positions, product, sampleCount } from './layout.ts';
import type { Companion, Settings } from './settings.ts';
import { samplesIn } from './windows.ts';

/** A fit holds up to this many values of each recording. */
const mostValuesEach = 2 ** 24;
/** All of them are in memory twice, in the page and in the worker. */
const mostValuesTogether = 2 ** 28;

/** The input for a call that takes what it needs: the tiles in hand or, as a correction may demand, whole planes. */
export function sampled({ dataset, sample, description }: Input): Signals | Sampled {
  if (!dataset || sampleCount(sample) === product(description.shape ?? [])) return sample;
  return { ...dataset, sample: async (options) => (options.wholeRows ? dataset.sample(options) : sample) };
}

const isSeriesImage = (companion: Companion): boolean => 'series' in companion;

/** The place of the input among the recordings that are fitted, or −1 for an image that takes no part. */
export function placeInFit({ description }: Input, { together = [] }: Settings): number {
  if (!together.some(isSeriesImage)) return 0;
  return together.findIndex((companion) => 'series' in companion && companion.series === description.metadata?.series);
}

/** The names of the recordings that are fitted, in order. */
export function namesInFit(input: Input, { together = [] }: Settings): string[] {
  const own = together.some(isSeriesImage) ? [] : [outputStem(input)];
  return [...own, ...together.map(({ name }) => name)];
}

async function opened(companion: Companion, input: Input, { signal }: Call): Promise<Dataset> {
  const recording: Recording =
    'series' in companion ? imageOf(input, companion) : { ...companion, files: await attachedFiles(companion.files) };
  // A rate that is typed holds for all, be it typed before or after they were added.
  const read = { ...recording.read, sampleRate: input.origin.read.sampleRate };
  return openRecording({ ...recording, read }, input.description.names, signal);
}

function checkSize(datasets: Dataset[]): void {
  const sizes = datasets.map(({ shape, channelCount }) => Math.min(product(shape) * channelCount, mostValuesEach));
  if (sizes.reduce((sum, size) => sum + size, 0) <= mostValuesTogether) return;
  const most = Math.floor(mostValuesTogether / Math.max(...sizes));
  throw new Error(
    `These recordings are too large to be fitted together. Choose up to ${most} of them, and apply the model to the rest.`,
  );
}

/** 1 for the samples of a table that lie in none of the ranges. */
function outside(ranges: number[][], table: Signals): Uint8Array {
  const places = positions(table.axes?.[0], sampleCount(table));
  return Uint8Array.from(places, (position) => (isInAny(ranges, position) ? 0 : 1));
}

/** The part of the input that the user has chosen to fit on, if they have. */
async function chosenPart(input: Input, { region, skippedRanges }: Settings, call: Call) {
  if (region) return samplesIn(input, region, call);
  if (!skippedRanges || isImage(input.description)) return undefined;
  const signals = await input.all(call);
  return { signals, within: outside(skippedRanges, signals) };
}

export async function dataToFit(
  input: Input,
  settings: Settings,
  call: Call,
): Promise<{ mixed: (Signals | Sampled)[]; within?: Uint8Array }> {
  const { together = [] } = settings;
  const { signals, within } = (await chosenPart(input, settings, call)) ?? {};
  if (together.length === 0) return { mixed: [signals ?? sampled(input)], within };

  const datasets = await Promise.all(together.map((companion) => opened(companion, input, call)));
  checkSize(datasets);
  // Each of several recordings says by its mask where it is fitted.
  const mask = within?.map((inside, t) => inside && (signals?.mask?.[t] ?? 1)) ?? signals?.mask;
  const own = signals ? { ...signals, mask } : sampled(input);
  if (!together.some(isSeriesImage)) return { mixed: [own, ...datasets] };
  return { mixed: datasets.map((dataset, i) => (i === placeInFit(input, settings) ? own : dataset)) };
}
