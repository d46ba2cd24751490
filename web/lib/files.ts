import type { Remote } from 'comlink';
import { applicationOf, type Remix, remixOf } from './application.ts';
import { addressOf, workerLimit } from './assets.ts';
import { moving, release } from './buffers.ts';
import type { CallOptions, Services } from './call-options.ts';
import { optionsOf, send } from './client.ts';
import { cancelled, UnblendError } from './errors.ts';
import { type Files, handlesOf, readingServices } from './formats/bytes/handles.ts';
import { intoSink } from './formats/bytes/sink.ts';
import { type Description, descriptionOf, geometryOf, type Region } from './formats/data/source.ts';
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
import { checkSignals, type Signals, typeOf } from './signals.ts';
import type { Order } from './worker/engine.ts';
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
  opening: Omit<Opening, 'helpers'>;
  reading: Services;
}

/** One reader and one sink cannot keep more workers busy, and each holds some regions in memory. */
const mostHelpers = 8;

const script = async (): Promise<URL | string> =>
  addressOf('filesWorker') ?? (await import('./generated/embedded-files.ts')).default;
const pool = /* @__PURE__ */ new Pool<FilesApi>(script);
/** The jobs of `pool` wait for these workers, so the two cannot be one pool: it could fill up with jobs that wait. */
const unpackers = /* @__PURE__ */ new Pool<FilesApi>(script);
const datasets = /* @__PURE__ */ new WeakMap<Dataset, Opened>();
let openings = 0;

async function prepare(files: Files, options: ReadOptions, { signal }: CallOptions): Promise<Opened> {
  const handles = await handlesOf(files, signal);
  const opening = { id: ++openings, files: handles.map(({ name, size }) => ({ name, size })), options };
  return { opening, reading: readingServices(handles) };
}

/**
 * Runs `task` in a files worker. That worker goes through the regions in order, and passes their unpacking and
 * computing on to other workers through the services here. Samples move between the threads without being copied.
 */
function onFiles<T>(
  { opening: given, reading }: Opened,
  task: (worker: Remote<FilesApi>, opening: Opening) => Promise<T>,
  call: CallOptions,
  services: Services = {},
): Promise<T> {
  const opening = { ...given, helpers: Math.min(workerLimit(), mostHelpers) };
  const { signal } = call;
  async function unpack(region: Region): Promise<unknown> {
    const block = await unpackers.run((worker) => worker.unpack(opening, region), { signal }, reading);
    return moving(block, block.channels);
  }
  async function compute(order: Order): Promise<unknown> {
    const reply = await send(order, { signal });
    return moving(reply, reply.outputs.flat());
  }
  return pool.run((worker) => task(worker, opening), call, { ...reading, unpack, compute, ...services });
}

/** Reads files into memory, as the channels of one input. It is `open` and a full read. */
export async function load(files: Files, options?: ReadOptions & CallOptions): Promise<Signals> {
  const [own, call] = checkOptions(options, readRules);
  return onFiles(await prepare(files, own, call), (worker, opening) => worker.load(opening), call);
}

/** Reads only what describes the files, so that they may be larger than memory. */
export async function open(files: Files, options?: ReadOptions & CallOptions): Promise<Dataset> {
  const [own, call] = checkOptions(options, readRules);
  const opened = await prepare(files, own, call);
  const description = await onFiles(opened, (worker, opening) => worker.describe(opening), call);
  const dataset: Dataset = {
    ...description,
    planes: geometryOf(description).planes,
    async read(options) {
      const [which, call] = checkOptions(options, planeRules);
      return onFiles(opened, (worker, opening) => worker.read(opening, which), call);
    },
    async sample(options) {
      const [own, call] = checkOptions(options, sampleRules);
      return onFiles(opened, (worker, opening) => worker.sample(opening, own), call);
    },
  };
  datasets.set(dataset, opened);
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
      return moving(copies, copies);
    },
  };
  const description = descriptionOf(x);
  return pool.run((worker) => worker.encode(description, x.mask !== undefined, format, own), call, services);
}

function checkRemix(remix: Remix): Remix {
  const { drop, as, ...rest } = optionsOf(remix);
  checkOptions(rest, {});
  return { drop, as };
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
  options?: WriteOptions &
    CallOptions & {
      /** Write the channels again, as `remix` gives them, in place of the sources. */
      remix?: Remix;
    },
): Promise<void> {
  return intoSink(sink, async (put) => {
    const { remix, ...rest } = optionsOf(options);
    const [own, call] = checkOptions(rest, writeRules);
    checkFormat(format);
    const opened = datasets.get(mixed);
    if (!opened) throw new UnblendError('bad-input', 'write takes a Dataset from open. For Signals, use encode.');
    const application = remix === undefined ? applicationOf('apply', model) : remixOf(model, checkRemix(remix));
    // A browser's file stream is done with a chunk when its write ends. Any other sink may keep it.
    const isFile = typeOf(sink) === '[object FileSystemWritableFileStream]';
    const write = (chunk: Uint8Array): Promise<void> => put(chunk).then(() => release(isFile ? [chunk] : []));
    await onFiles(opened, (worker, opening) => worker.write(opening, application, format, own), call, { write });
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
      if (signal?.aborted) throw cancelled(signal.reason);
      await put(chunk);
    }
  });
}
