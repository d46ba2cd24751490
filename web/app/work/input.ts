// One input, be it a drawn sample, files that fit in memory, or files that do not.

import {
  compareFileNames,
  type Dataset,
  type ExampleName,
  example,
  guessKind,
  isImage,
  type Kind,
  type Model,
  open,
  type ReadOptions,
  type Signals,
} from '../../lib/index.ts';
import { stemOf } from '../ui/format.ts';
import { pause } from '../ui/pause.ts';
import type { Call } from './jobs.ts';
import { planeCount, planeOf, product, sampleCount, subsampleOf } from './layout.ts';
import { isZarr } from './opening/folders.ts';

/** Where an input comes from. It can be stored, and opened again. */
export interface Origin {
  /** The same for the same files. */
  id: string;
  name: string;
  example?: ExampleName;
  /** The kind of a drawn sample. */
  kind?: Kind;
  files: File[];
  /** The names of the files in its folder that were taken for notes. */
  leftOut?: string[];
  read: ReadOptions;
}

export interface Input {
  origin: Origin;
  description: Omit<Signals, 'channels' | 'mask'>;
  channelNames: string[];
  /** The kind that the library takes it for. */
  kind: Kind;
  /** The channels that were mirrored on reading. */
  mirrored: number[];
  /** The input as the user had it read, if this one is mirrored only because a model is. */
  unmirrored?: Input;
  /** The number of values, over all channels. */
  size: number;
  /** What models are fitted on: all of the input, unless it is large. */
  sample: Signals;
  /** A few thousand samples, for the contrast and the scatter plots. */
  subsample: Signals;
  dataset?: Dataset;
  /** One plane of a stack, or else everything. */
  plane(index: number, call: Call): Promise<Signals>;
  all(call: Call): Promise<Signals>;
}

/** The most values in a plane that is shown. */
const viewLimit = 2 ** 28;

export const isViewable = ({ size, description }: Input): boolean => size / planeCount(description) <= viewLimit;

export const isPairOfPictures = ({ channelNames, description }: Input): boolean =>
  channelNames.length === 2 && isImage(description) && description.metadata?.files?.length === 2;

/** The name of the image that is shown, if its file holds several. */
export function imageName({ description }: Input): string | undefined {
  const { images = [], series = 0 } = description.metadata ?? {};
  return images.length > 1 ? images[series]?.name : undefined;
}

/** What the input's outputs are named after. */
export const outputStem = (input: Input): string =>
  [stemOf(input.origin.name), imageName(input)].filter(Boolean).join('-');

export const inNaturalOrder = (files: File[]): File[] => files.toSorted((a, b) => compareFileNames(a.name, b.name));

/** It is the same for the same files. */
export const idOfFiles = (files: File[]): string =>
  JSON.stringify(files.map(({ name, size, lastModified }) => [name, size, lastModified]));

export const bytesIn = (files: File[]): number => files.reduce((sum, { size }) => sum + size, 0);

/** A Zarr has thousands of files, so it is known by its folder's name, their total size and their latest change. */
function originOfZarr(files: File[], read: ReadOptions): Origin {
  const name = files[0]?.name.split('/', 1)[0] ?? '';
  const changed = files.reduce((latest, { lastModified }) => Math.max(latest, lastModified), 0);
  return { id: JSON.stringify([name, bytesIn(files), changed]), name, files, read };
}

export function originOf(given: File[], read: ReadOptions = {}): Origin {
  if (isZarr(given)) return originOfZarr(given, read);
  const files = inNaturalOrder(given);
  return { id: idOfFiles(files), name: files[0]?.name ?? '', files, read };
}

/** A file's name of up to this many characters is shown whole. */
const shortName = 14;

/** The files' names, without the start that long ones share. */
function shortNames(files: string[]): string[] {
  const stems = files.map(stemOf);
  const starts = [...(stems[0] ?? '').matchAll(/[-_ ]/g)].map(({ index, input }) => input.slice(0, index + 1));
  const shared = starts.findLast((start) => stems.every((stem) => stem.length > shortName && stem.startsWith(start)));
  return stems.map((stem) => stem.slice(shared?.length));
}

/** What the page calls each channel: its own name, its place on the axis, its file, or its number. */
function channelNames({ names, channelAxis, metadata }: Input['description'], count: number): string[] {
  const files = count > 1 && metadata?.files?.length === count ? shortNames(metadata.files) : [];
  return Array.from({ length: count }, (_, c) => {
    const position = channelAxis?.values?.[c];
    const place = position === undefined ? undefined : `${+position.toPrecision(5)} ${channelAxis?.unit ?? ''}`.trim();
    return names?.[c] ?? place ?? (new Set(files).size === count && files[c] ? files[c] : `Channel ${c + 1}`);
  });
}

async function samplesOf({ example: name, files, read }: Origin, call: Call): Promise<[Signals, Dataset?]> {
  if (name) return [(await example(name, call)).mixed];
  const dataset = await open(files, { ...read, ...call });
  return [await dataset.sample(call), dataset];
}

/** Data that cannot be separated have no kind. They are shown as they are stored, and the fit says what is wrong. */
async function kindOfSample(sample: Signals, { signal, onProgress }: Call): Promise<Kind> {
  onProgress({ stage: 'Looking at the data', fraction: 0 });
  // The call copies its input at once, which is enough for one task.
  await pause();
  return guessKind(sample, { signal }).catch(() => (isImage(sample) ? 'pictures' : 'signals'));
}

export async function openInput(origin: Origin, call: Call): Promise<Input> {
  const [sample, dataset] = await samplesOf(origin, call);
  const { shape = [], axes, names, channelAxis, metadata } = dataset ?? sample;
  const description = { shape, axes, names, channelAxis, metadata };
  const unread = sampleCount(sample) < product(shape) ? dataset : undefined;
  const subsample = subsampleOf(sample);
  const all = async (call: Call) => unread?.read(call) ?? sample;
  let last: { index: number; plane: Signals } | undefined;

  async function readPlane(index: number, call: Call): Promise<Signals> {
    if (planeCount(description) === 1) return planeOf(await all(call), 0);
    return unread?.read({ plane: index, ...call }) ?? planeOf(sample, index);
  }
  return {
    origin,
    description,
    channelNames: channelNames(description, sample.channels.length),
    kind: origin.kind ?? (await kindOfSample(sample, call)),
    mirrored: metadata?.mirrored ?? [],
    size: product(shape) * sample.channels.length,
    sample,
    subsample,
    dataset,
    all,
    async plane(index, call) {
      if (last?.index !== index) last = { index, plane: await readPlane(index, call) };
      return last.plane;
    },
  };
}

/** The input with the pictures mirrored that the model mirrors, so that they lie on their sources in the viewer. */
export async function mirroredLike(model: Model, input: Input, call: Call): Promise<Input> {
  const asRead = input.unmirrored ?? input;
  const mirror = model.corrections?.flatMap((each) => (each.kind === 'mirror' ? (each.channels ?? []) : [])) ?? [];
  if (mirror.length === 0 || asRead.mirrored.length > 0 || !isPairOfPictures(input)) return asRead;
  if (`${mirror}` === `${input.mirrored}`) return input;
  const { origin, kind } = asRead;
  const mirrored = await openInput({ ...origin, kind, read: { ...origin.read, mirror } }, call);
  return { ...mirrored, origin, unmirrored: asRead };
}
