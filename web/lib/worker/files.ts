import { transfer } from 'comlink';
import type { Application } from '../application.ts';
import { moving } from '../buffers.ts';
import { type Bytes, buffered, type Chunk } from '../formats/bytes/bytes.ts';
import { type OnFraction, readPlanes } from '../formats/data/load.ts';
import {
  type Block,
  concatenate,
  type Description,
  geometryOf,
  type Region,
  type Source,
} from '../formats/data/source.ts';
import { readSubsample, type TileScorer } from '../formats/data/tiles.ts';
import { openSource } from '../formats/open.ts';
import type { OutputFormat, PlaneOptions, SampleOptions, WriteOptions } from '../formats/options.ts';
import type { ReadOptions } from '../formats/read-options.ts';
import { outputOf } from '../formats/writers.ts';
import type { TypedArray } from '../signals.ts';
import { host, serve } from './host.ts';
import { separated } from './separated.ts';
import { sharedBetween } from './shared-unpacking.ts';
import { scoreTiles } from './tile-scores.ts';

/** All that is needed to open a Dataset again, since any worker may get its next job. */
export interface Opening {
  id: number;
  files: Pick<Bytes, 'name' | 'size'>[];
  options: ReadOptions;
  /** How many other workers may share the unpacking, and how many the computing. */
  helpers: number;
}

/** How long a worker keeps a Dataset's headers and unpacked pictures after it last used them. */
const keepMilliseconds = 30_000;
/** The Sources of the latest Datasets, by their ids, the oldest first. */
const kept = new Map<number, { source: Source; timer: ReturnType<typeof setTimeout> }>();

/**
 * The most bytes that wait for the sink. A writer gives its chunks in bursts, such as the later channels of a plane,
 * and the next plane is computed while those are written.
 */
const mostWaitingBytes = 2 ** 26;
/** It bounds how far the work runs on after the sink has failed, where the chunks are small. */
const mostWaitingChunks = 32;

function forget(id: number): void {
  clearTimeout(kept.get(id)?.timer);
  kept.delete(id);
}

function openAnew({ files, options }: Opening): Promise<Source> {
  const remote = (file: Opening['files'][number], i: number): Bytes =>
    buffered({ ...file, read: (offset, length) => host.service('read', i, offset, length) as Promise<Chunk> });
  return openSource(files.map(remote), options);
}

/**
 * Works on a Dataset's Source, and keeps at most `mostKept` Sources. One whose work fails is not kept, since it may
 * hold a failed read.
 */
async function withSource<T>(opening: Opening, work: (source: Source) => Promise<T>, mostKept = 1): Promise<T> {
  const known = kept.get(opening.id)?.source;
  forget(opening.id);
  for (const id of kept.keys()) if (kept.size >= mostKept) forget(id);
  const source = known ?? (await openAnew(opening));
  const result = await work(source);
  kept.set(opening.id, { source, timer: setTimeout(forget, keepMilliseconds, opening.id) });
  return result;
}

/** `source` for a pass through its rows, which the helpers unpack. */
const shared = ({ helpers }: Opening, source: Source): Source =>
  sharedBetween(helpers, source, (region) => host.service('unpack', region) as Promise<Block>);

/** The regions that a pass has in hand at once: one for each helper, and one that is being read. */
const lanesOf = ({ helpers }: Opening): number => helpers + 1;

/** Passes progress on, in steps of at least a hundredth. */
function progressOf(stage: string): OnFraction {
  let told = -1;
  return (fraction) => {
    if (Math.floor(fraction * 100) === told) return;
    told = Math.floor(fraction * 100);
    void host.progress({ stage, fraction });
  };
}

const moved = <T extends Block>(x: T): T => moving(x, x.channels);

/** The Signals that the caller of `encode` holds. They are fetched in pieces, so that its thread is never busy for long. */
function callersSignals(description: Description, masked: boolean): Source {
  const { channelCount } = description;
  const { height, width } = geometryOf(description);
  const pieceValues = 2 ** 22;
  return {
    description,
    async read({ plane, planes, top, rows }) {
      const [start, count] = [(plane * height + top) * width, planes * rows * width];
      const length = Math.min(count, pieceValues);
      const group = Math.floor(pieceValues / length);
      const blocks = [];
      for (let done = 0; done < count; done += length) {
        const arrays: TypedArray[] = [];
        const end = start + Math.min(done + length, count);
        while (arrays.length < channelCount + Number(masked)) {
          const piece = await host.service('samples', arrays.length, arrays.length + group, start + done, end);
          arrays.push(...(piece as TypedArray[]));
        }
        blocks.push({ channels: arrays.slice(0, channelCount), mask: arrays[channelCount] as Uint8Array | undefined });
      }
      return concatenate(blocks);
    },
  };
}

/** Gives the chunks to the job's sink, in order. */
async function toSink(chunks: AsyncIterable<Chunk>): Promise<void> {
  const waiting: { bytes: number; written: Promise<unknown> }[] = [];
  for await (const chunk of chunks) {
    const own = chunk.length === chunk.buffer.byteLength ? chunk : chunk.slice();
    const sent = { bytes: own.length, written: host.service('write', transfer(own, [own.buffer])) };
    // Its failure is met below, unless another comes first.
    sent.written.catch(() => {});
    waiting.push(sent);
    const isFull = (): boolean => waiting.reduce((sum, { bytes }) => sum + bytes, 0) > mostWaitingBytes;
    while (waiting.length > mostWaitingChunks || isFull()) await waiting.shift()?.written;
  }
  for (const { written } of waiting) await written;
}

const api = {
  load: async (opening: Opening) =>
    moved(await readPlanes(shared(opening, await openAnew(opening)), {}, progressOf('Reading'))),

  /** A helper's part in another worker's pass. Several passes may take turns with it. */
  unpack: (opening: Opening, region: Region) =>
    withSource(opening, async (source) => moved(await source.read(region)), opening.helpers),

  describe: (opening: Opening) => withSource(opening, async ({ description }) => description),

  read: (opening: Opening, which: PlaneOptions) =>
    withSource(opening, async (source) =>
      moved(await readPlanes(shared(opening, source), which, progressOf('Reading'))),
    ),

  sample: (opening: Opening, options: SampleOptions) =>
    withSource(opening, async (source) => {
      const scorer: TileScorer = (all, ...rest) => scoreTiles(lanesOf(opening), shared(opening, all), ...rest);
      return moved(await readSubsample(source, options, scorer, progressOf));
    }),

  async encode(description: Description, masked: boolean, format: OutputFormat, options: WriteOptions): Promise<Blob> {
    const { type, chunks } = await outputOf(
      callersSignals(description, masked),
      format,
      options,
      progressOf('Writing'),
    );
    const parts: Chunk[] = [];
    for await (const chunk of chunks) parts.push(chunk);
    return new Blob(parts, { type });
  },

  write: (opening: Opening, application: Application, format: OutputFormat, options: WriteOptions) =>
    withSource(opening, async (mixed) => {
      const sources = await separated(shared(opening, mixed), application, lanesOf(opening));
      await toSink((await outputOf(sources, format, options, progressOf('Separating and writing'))).chunks);
    }),
};

export type FilesApi = typeof api;

serve(api);
