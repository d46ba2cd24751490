// Opens the user's files as recordings. One that cannot be opened is reported, and costs no other.
import { pathToFileURL } from 'node:url';
import { differOnlyByRecording, suitsWhenTransposed } from '../lib/batch-rules.ts';
import { type Dataset, type Model, open, type ReadOptions, UnblendError } from '../lib/index.ts';
import { inLanes } from '../lib/lanes.ts';
import type { InputFlags } from './flags.ts';
import { type Group, groupOf, groupsOf, soleGroup } from './groups.ts';
import { checkIsFile, withHeader } from './paths.ts';
import type { Reporter, Subject } from './reporter.ts';

export interface Recording extends Subject {
  /** What its output is named after. */
  name: string;
  dataset: Dataset;
}

/** `base`, with each of `changes` that is given. */
export function overridden<Options extends object>(base: object | undefined, changes: Options): Options {
  return {
    ...base,
    ...Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined)),
  } as Options;
}

/** Whether a recording's file has only one channel. A file's overview may have one, and its other images more. */
export function hasOneChannel({ dataset }: Recording): boolean {
  return (dataset.metadata.images ?? [dataset]).every(({ channelCount }) => channelCount === 1);
}

export class Opener {
  readonly #flags: InputFlags;
  readonly #read: ReadOptions;
  readonly #lanes: number;
  readonly #reporter: Reporter;
  readonly #model?: Model;

  /** A `model` says how many files a recording has, and in which order. */
  constructor(flags: InputFlags, lanes: number, reporter: Reporter, model?: Model) {
    const { read, series, level, variable, axes, sampleRate, transpose } = flags;
    this.#read = overridden(read, { series, level, variable, axes, sampleRate, transpose });
    this.#flags = flags;
    this.#lanes = lanes;
    this.#reporter = reporter;
    this.#model = model;
  }

  /** The files as one recording. It throws if their names say otherwise. */
  groupAsOne(paths: string[]): Group {
    const { join, filesEach = paths.length } = this.#flags;
    if (filesEach !== paths.length) {
      const message = `There are ${paths.length} files, and one recording has ${filesEach}. For several, use --output-dir.`;
      throw new UnblendError('bad-input', message);
    }
    return join ? groupOf(paths) : soleGroup(paths, this.#model?.channels);
  }

  /**
   * Opens one group. A table is transposed if only that suits the model.
   * Labels that differ from the model's only by the recording's name are replaced by the model's.
   */
  async open({ input, ordered, error }: Group, series = this.#read.series): Promise<Dataset> {
    if (error) throw error;
    input.forEach(checkIsFile);
    const files = input.flatMap(withHeader).map((path) => pathToFileURL(path));
    const keepOrder = ordered && this.#read.sort !== false;
    const read = overridden<ReadOptions>(this.#read, { series, sort: keepOrder ? false : undefined });
    let dataset = await open(files, read);
    if (this.#model && suitsWhenTransposed(dataset.shape, dataset.channelCount, this.#model.mixing.length)) {
      read.transpose = !read.transpose;
      dataset = await open(files, read);
    }
    const expected = this.#model?.channels;
    return differOnlyByRecording(expected, dataset.names) ? open(files, { ...read, names: expected }) : dataset;
  }

  /** Each image of each group, in order. */
  async openAll(groups: Group[]): Promise<Recording[]> {
    const onProgress = this.#reporter.progressOf('');
    const found: Recording[][] = groups.map(() => []);
    await inLanes(groups, this.#lanes, async (group, i) => {
      onProgress?.({ stage: 'Opening', fraction: i / groups.length });
      found[i] = await this.#imagesOf(group);
    });
    return found.flat();
  }

  /** The recordings that the flags ask for. Otherwise each file is one, unless it has one channel and there is a model. */
  async recordingsIn(paths: string[]): Promise<Recording[]> {
    const { join, filesEach } = this.#flags;
    if (join) return this.openAll([groupOf(paths)]);
    const recordings = await this.openAll(groupsOf(paths, filesEach ?? 1, this.#model?.channels));
    if (filesEach || !this.#model || this.#model.spectraAlong === 'channels') return recordings;
    const parts = new Set(recordings.filter(hasOneChannel).flatMap(({ input }) => input));
    const joined = await this.openAll(groupsOf([...parts], this.#model.mixing.length, this.#model.channels));
    return [...recordings.filter((recording) => !hasOneChannel(recording)), ...joined];
  }

  async #imagesOf(group: Group): Promise<Recording[]> {
    const { name, input } = group;
    const attempt = (series?: number): Promise<Dataset | undefined> =>
      this.open(group, series).catch((error) => void this.#reporter.fail({ input, series }, error));
    const first = await attempt();
    if (!first) return [];
    const { images = [] } = first.metadata;
    if (images.length < 2) return [{ name, input, dataset: first }];
    const recordings: Recording[] = [];
    for (const series of this.#read.series === undefined ? images.keys() : [this.#read.series]) {
      const dataset = await attempt(series);
      if (dataset) recordings.push({ name: `${name}-series${series}`, input, series, dataset });
    }
    return recordings;
  }
}
