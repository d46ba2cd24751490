import { type Remote, transfer } from 'comlink';
import { addressOf } from './assets.ts';
import type { CallOptions, Services } from './call-options.ts';
import { toJson } from './client.ts';
import { coded, UnblendError } from './errors.ts';
import { type Files, handlesOf, readingServices } from './formats/bytes/handles.ts';
import { intoSink } from './formats/bytes/sink.ts';
import { type Plan, readPlan } from './formats/data/load-parallel.ts';
import { type Block, type Description, descriptionOf, geometryOf, type Region } from './formats/data/source.ts';
import {
  checkFormat,
  checkOptions,
  type OutputFormat,
  type PlaneOptions,
  planeRules,
  readRules,
  sampleRules,
  type WriteOptions,
  writeRules,
} from './formats/options.ts';
import type { ReadOptions } from './formats/read-options.ts';
import type { Model } from './generated/types.ts';
import { copyOf } from './input.ts';
import { Pool } from './pool.ts';
import type { Sampled } from './separation.ts';
import { checkSignals, type Signals } from './signals.ts';
import type { FilesApi, Opening } from './worker/files.ts';

export type { Dimension, Georeference, ImageSummary, InputFormat } from './formats/data/metadata.ts';
export { sampleRateOf } from './formats/data/units.ts';
export { compareFileNames } from './formats/natural-order.ts';
export type { Answer, Question } from './formats/read-options.ts';
export type { Files, OutputFormat, PlaneOptions, ReadOptions, WriteOptions };

/** Files that have been opened but not read. It holds nothing that needs closing. */
export interface Dataset extends Description, Pick<Sampled, 'sample'> {
  /** The number of planes: the product of the lengths ahead of y and x. */
  planes: number;
  /** Reads all of it, or some of its planes. */
  read(options?: PlaneOptions & CallOptions): Promise<Signals>;
}

interface Opened {
  opening: Opening;
  services: Services;
}

const pool = /* @__PURE__ */ new Pool<FilesApi>(
  async () => addressOf('filesWorker') ?? (await import('./generated/embedded-files.ts')).default,
);
const datasets = /* @__PURE__ */ new WeakMap<Dataset, Opened>();
let openings = 0;

async function prepare(files: Files, options: ReadOptions, { signal }: CallOptions): Promise<Opened> {
  const handles = await handlesOf(files, signal);
  const opening = { id: ++openings, files: handles.map(({ name, size }) => ({ name, size })), options };
  return { opening, services: readingServices(handles) };
}

/** Reads files into memory, as the channels of one input. It is `open` and a full read. */
export async function load(files: Files, options?: ReadOptions & CallOptions): Promise<Signals> {
  const [own, call] = checkOptions(options, readRules);
  const { opening, services } = await prepare(files, own, call);
  const loaded = await pool.run<Signals | Plan>((worker) => worker.load(opening), call, services);
  if ('channels' in loaded) return loaded;
  const read = (region: Region): Promise<Block> =>
    pool.run((worker) => worker.readRegion(opening, region), call, services);
  const report = (fraction: number): void => {
    try {
      call.onProgress?.({ stage: 'Reading', fraction });
    } catch (cause) {
      throw coded(cause, 'cancelled', 'The call was cancelled, because onProgress threw');
    }
  };
  return readPlan(loaded, read, report).catch((cause) => {
    throw coded(cause, 'too-large', 'The input does not fit in memory. Use open, fit and write');
  });
}

/** Reads only what describes the files, so that they may be larger than memory. */
export async function open(files: Files, options?: ReadOptions & CallOptions): Promise<Dataset> {
  const [own, call] = checkOptions(options, readRules);
  const { opening, services } = await prepare(files, own, call);
  const description = await pool.run((worker) => worker.describe(opening), call, services);
  const dataset: Dataset = {
    ...description,
    planes: geometryOf(description).planes,
    async read(options) {
      const [which, call] = checkOptions(options, planeRules);
      return pool.run((worker) => worker.read(opening, which), call, services);
    },
    async sample(options) {
      const [own, call] = checkOptions(options, sampleRules);
      return pool.run((worker) => worker.sample(opening, own), call, services);
    },
  };
  datasets.set(dataset, { opening, services });
  return dataset;
}

/**
 * Writes `x` as a file. Several files come as one of the type 'application/zip'.
 * The samples are taken piece by piece, so leave them unchanged until it is done.
 */
export async function encode(x: Signals, format: OutputFormat, options?: WriteOptions & CallOptions): Promise<Blob> {
  const [own, call] = checkOptions(options, writeRules);
  checkFormat(format);
  checkSignals(x);
  const arrays = x.mask ? [...x.channels, x.mask] : [...x.channels];
  const services = {
    samples(first: number, last: number, start: number, end: number) {
      const copies = arrays.slice(first, last).map((array) => copyOf(array.subarray(start, end)));
      return transfer(
        copies,
        copies.map(({ buffer }) => buffer as ArrayBuffer),
      );
    },
  };
  const description = descriptionOf(x);
  return pool.run((worker) => worker.encode(description, x.mask !== undefined, format, own), call, services);
}

/**
 * Applies `model` to `mixed` piece by piece, and writes the sources to `sink` as `encode` would.
 * The sink is closed on success, and aborted on failure.
 */
export async function write(
  model: Model,
  mixed: Dataset,
  format: OutputFormat,
  sink: WritableStream<Uint8Array>,
  options?: WriteOptions & CallOptions,
): Promise<void> {
  return intoSink(sink, async (put) => {
    const [own, call] = checkOptions(options, writeRules);
    checkFormat(format);
    const opened = datasets.get(mixed);
    if (!opened) throw new UnblendError('bad-input', 'write takes a Dataset from open. For Signals, use encode.');
    const json = toJson(model, 'bad-model');
    const task = (worker: Remote<FilesApi>): Promise<void> => worker.write(opened.opening, json, format, own);
    await pool.run(task, call, { ...opened.services, write: put });
  });
}

/**
 * Writes `files` to `sink` as one zip, which may pass 4 GB. Names that repeat are numbered.
 * The sink is closed on success, and aborted on failure.
 */
export function writeZip(
  files: File[],
  sink: WritableStream<Uint8Array>,
  { signal }: Pick<CallOptions, 'signal'> = {},
): Promise<void> {
  return intoSink(sink, async (put) => {
    const { entriesOf, zipped } = await import('./formats/codecs/zip.ts');
    for await (const chunk of zipped(entriesOf(files), files.length)) {
      if (signal?.aborted) throw new UnblendError('cancelled', 'The call was cancelled.', { cause: signal.reason });
      await put(chunk);
    }
  });
}
