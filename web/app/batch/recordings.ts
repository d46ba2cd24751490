// Sorts many files into the recordings that they make up, taking one input as the pattern.

import { differOnlyByRecording, suitsWhenTransposed } from '../../lib/batch-rules.ts';
import { groupByName } from '../../lib/formats/file-groups.ts';
import { compareFileNames, type Dataset, open, type ReadOptions } from '../../lib/index.ts';
import { counted, listed, stemOf } from '../ui/format.ts';
import { type Input, inNaturalOrder } from '../work/input.ts';
import { hasColourAxis } from '../work/layout.ts';

/** How one input was stored, which others from the same instrument will share. */
export interface RecordingPattern {
  channels: number;
  filesEach: number;
  /** The input's files, in the order of its channels. Models saved by 0.1.0 have none. */
  fileNames: string[];
  /** Whether each of several files is a whole colour picture that counts as one channel. */
  colourFiles: boolean;
  read: ReadOptions;
}

export interface Recording {
  name: string;
  /** In the order of the channels. */
  files: File[];
  read: ReadOptions;
  /** Why these files are not a whole recording. */
  fault?: string;
}

/** One of several images in a file. */
export interface SeriesImage {
  name: string;
  series: number;
}

/** Another image of the input's file, read in the same way. */
export const imageOf = (input: Input, { name, series }: SeriesImage): Recording => ({
  name,
  files: input.origin.files,
  read: { ...patternOf(input).read, series },
});

const isHeader = ({ name }: File): boolean => /\.hdr$/i.test(name);

export function patternOf({ origin, channelNames, description }: Input): RecordingPattern {
  // The files of a turned table are its samples, so each has all the channels.
  const fileNames = origin.read.transpose ? [] : (description.metadata?.files ?? []);
  // Other stacks may have more or fewer planes, so only the number of channels is kept.
  const axes = origin.read.axes?.map((axis) =>
    typeof axis === 'string' || axis.name === 'channel' ? axis : { ...axis, length: undefined },
  );
  return {
    channels: channelNames.length,
    filesEach: Math.max(1, fileNames.length),
    fileNames,
    colourFiles: fileNames.length > 1 && hasColourAxis(description),
    read: { ...origin.read, axes },
  };
}

/** The read options for recordings that are stored otherwise than the pattern: as one file for several, or the reverse. */
const forOtherLayout = (read: ReadOptions): ReadOptions => ({ ...read, axes: undefined, mirror: undefined });

/** Whether a table, as it is stored, must be transposed to have so many channels. If that does not tell, the pattern does. */
function mustTranspose({ shape, channelCount }: Dataset, { channels, read }: RecordingPattern): boolean | undefined {
  if (suitsWhenTransposed(shape, channelCount, channels)) return true;
  return channelCount === channels && shape[0] !== channels ? undefined : read.transpose;
}

/** A file of several images is one recording for each that has so many channels. That leaves out overviews and labels. */
async function imagesIn(file: Recording, channels: number, signal: AbortSignal): Promise<Recording[]> {
  const dataset = await open(file.files, { signal }).catch(() => undefined);
  const { images = [] } = dataset?.metadata ?? {};
  const suitable = images.flatMap(({ name, channelCount }, series) =>
    channelCount === channels ? { ...file, name: `${file.name}-${name}`, read: { ...file.read, series } } : [],
  );
  if (suitable.length === 1) return suitable.map((image) => ({ ...image, name: file.name }));
  if (suitable.length > 1) return suitable;
  // The pattern may be one image of several, and this file the only one of its own.
  return [dataset?.metadata.seriesCount ? file : { ...file, read: { ...file.read, series: undefined } }];
}

/**
 * A file that holds every channel is a recording by itself. The others are grouped by their names.
 * An ENVI header goes with its data. `labels` are the names of the pattern's channels, if it has any.
 */
export async function recordingsIn(
  files: File[],
  pattern: RecordingPattern,
  labels: string[] | undefined,
  signal: AbortSignal,
): Promise<Recording[]> {
  const { channels, filesEach, colourFiles } = pattern;
  const withHeader = (data: File) => [
    data,
    ...files.filter((file) => isHeader(file) && [data.name, stemOf(data.name)].includes(stemOf(file.name))),
  ];
  const data = inNaturalOrder(files.filter((file) => !isHeader(file)));
  const strayHeaders = files.filter((file) => isHeader(file) && !data.some((each) => withHeader(each).includes(file)));
  const wholeRead = filesEach === 1 ? pattern.read : forOtherLayout(pattern.read);
  const partRead = filesEach === 1 ? forOtherLayout(pattern.read) : pattern.read;
  const count = filesEach === 1 ? channels : filesEach;

  /** How a file is read as a recording by itself. It is undefined for a file that holds only some of the channels. */
  async function readAlone(file: File): Promise<ReadOptions | undefined> {
    if (colourFiles) return undefined;
    const asStored = { ...wholeRead, series: undefined, transpose: undefined, signal };
    const alone = await open(withHeader(file), asStored).catch(() => undefined);
    signal.throwIfAborted();
    // A file that cannot be read goes where the pattern's files would, and fails there.
    if (!alone) return filesEach > 1 ? undefined : wholeRead;
    const transpose = mustTranspose(alone, pattern);
    const isPlainStack = alone.metadata.fileAxes?.[0]?.name === 'page' && alone.channelCount !== channels;
    const isPart = alone.channelCount * count === channels || (filesEach > 1 && isPlainStack);
    return isPart && !transpose ? undefined : { ...wholeRead, transpose };
  }
  const reads = await Promise.all(data.map(readAlone));
  const parts = data.filter((_, i) => !reads[i]);
  const whole = [...data.filter((_, i) => reads[i]), ...strayHeaders];

  const example = filesEach > 1 && pattern.fileNames.length > 0 ? pattern.fileNames.map(stemOf) : (labels ?? []);
  const groups = groupByName(
    parts.map(({ name }) => name),
    count,
    example,
  );
  const joined = groups.map(({ name, places }): Recording => {
    const own = places.map((place) => parts[place] as File);
    const fault =
      filesEach === 1 && own.length === 1
        ? `It holds one channel, and a recording has ${count}. No other file’s name goes with it.`
        : `A recording has ${counted(count, 'file')}, and the names put ${own.length} in this one.`;
    return {
      name: name || stemOf(own[0]?.name ?? ''),
      files: own.flatMap(withHeader),
      read: { ...partRead, sort: false },
      fault: own.length === count ? undefined : fault,
    };
  });
  const single = await Promise.all(
    whole.map((file) => {
      const read = reads[data.indexOf(file)] ?? wholeRead;
      return imagesIn({ name: stemOf(file.name), files: withHeader(file), read }, channels, signal);
    }),
  );
  return [...joined, ...single.flat()].sort((a, b) => compareFileNames(a.name, b.name));
}

/** Opens a recording. If it has the expected channels in their order, it gets their labels too. */
export async function openRecording(
  recording: Recording,
  expected: string[] | undefined,
  signal: AbortSignal,
): Promise<Dataset> {
  const { files, read, fault } = recording;
  if (fault) throw new Error(fault);
  const dataset = await open(files, { ...read, signal });
  return differOnlyByRecording(expected, dataset.names) ? open(files, { ...read, names: expected, signal }) : dataset;
}

/** The recordings that files like the input's make up. It fails, and names the files, if one is incomplete. */
export async function wholeRecordingsIn(files: File[], input: Input, signal: AbortSignal): Promise<Recording[]> {
  const recordings = await recordingsIn(files, patternOf(input), input.description.names, signal);
  const faulty = recordings.find(({ fault }) => fault);
  if (faulty) throw new Error(`${listed(faulty.files.map(({ name }) => name))}: ${faulty.fault}`);
  return recordings;
}

/** Opens files that must make up one recording like the input, such as a dark frame. */
export async function onlyRecording(
  files: File[],
  input: Input,
  signal: AbortSignal,
): Promise<{ name: string; dataset: Dataset }> {
  const { names } = input.description;
  const [recording, ...others] = await wholeRecordingsIn(files, input, signal);
  if (!recording || others.length > 0) {
    throw new Error(
      `These files hold ${others.length + 1} recordings. Choose one, with the same channels as the data.`,
    );
  }
  return { name: recording.name, dataset: await openRecording(recording, names, signal) };
}
