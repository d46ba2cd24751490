import { transfer } from 'comlink';
import { type Bytes, buffered, type Chunk } from '../formats/bytes/bytes.ts';
import { type OnFraction, readPlanes } from '../formats/data/load.ts';
import { type Plan, planOf } from '../formats/data/load-parallel.ts';
import { concatenate, type Description, geometryOf, type Region, type Source } from '../formats/data/source.ts';
import { readSubsample, type TileScorer } from '../formats/data/tiles.ts';
import { openSource } from '../formats/open.ts';
import type { OutputFormat, PlaneOptions, SampleOptions, WriteOptions } from '../formats/options.ts';
import type { ReadOptions } from '../formats/read-options.ts';
import { outputOf } from '../formats/writers.ts';
import type { Signals, TypedArray } from '../signals.ts';
import { host, serve } from './host.ts';

/** All that is needed to open a Dataset again, since any worker may get its next job. */
export interface Opening {
  id: number;
  files: Pick<Bytes, 'name' | 'size'>[];
  options: ReadOptions;
}

/** How long a worker keeps a Dataset's headers and unpacked pictures after it last used them. */
const keepMilliseconds = 30_000;
let kept: { id: number; source: Source; timer: ReturnType<typeof setTimeout> } | undefined;

function openAnew({ files, options }: Opening): Promise<Source> {
  const remote = (file: Opening['files'][number], i: number): Bytes =>
    buffered({ ...file, read: (offset, length) => host.service('read', i, offset, length) as Promise<Chunk> });
  return openSource(files.map(remote), options);
}

/** Works on a Dataset's Source. One whose work fails is not kept, since it may hold a failed read. */
async function using<T>(opening: Opening, work: (source: Source) => Promise<T>): Promise<T> {
  const known = kept?.id === opening.id ? kept.source : undefined;
  clearTimeout(kept?.timer);
  kept = undefined;
  const source = known ?? (await openAnew(opening));
  const result = await work(source);
  const forget = (): void => {
    kept = undefined;
  };
  kept = { id: opening.id, source, timer: setTimeout(forget, keepMilliseconds) };
  return result;
}

/** Passes progress on, in steps of at least a hundredth. */
function progressOf(stage: string): OnFraction {
  let told = -1;
  return (fraction) => {
    if (Math.floor(fraction * 100) === told) return;
    told = Math.floor(fraction * 100);
    void host.progress({ stage, fraction });
  };
}

function given(x: Signals): Signals {
  return transfer(x, [...new Set(x.channels.map(({ buffer }) => buffer as ArrayBuffer))]);
}

/** The Signals that the caller of `encode` holds. It copies a bounded piece in each of its tasks. */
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

/** The module is loaded only for an input that needs it. */
const scoreTiles: TileScorer = async (...all) => (await import('./tile-scores.ts')).scoreTiles(...all);

const api = {
  /** The whole input, or a plan for several workers to read it by `readRegion`. */
  async load(opening: Opening): Promise<Signals | Plan> {
    const source = await openAnew(opening);
    return planOf(source) ?? given(await readPlanes(source, {}, progressOf('Reading')));
  },

  readRegion: (opening: Opening, region: Region) => using(opening, async (source) => given(await source.read(region))),

  describe: (opening: Opening) => using(opening, async ({ description }) => description),

  read: (opening: Opening, which: PlaneOptions) =>
    using(opening, async (source) => given(await readPlanes(source, which, progressOf('Reading')))),

  sample: (opening: Opening, options: SampleOptions) =>
    using(opening, async (source) => given(await readSubsample(source, options, scoreTiles, progressOf))),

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

  write: (opening: Opening, model: string, format: OutputFormat, options: WriteOptions) =>
    using(opening, async (mixed) => {
      const sources = await (await import('./separated.ts')).separated(mixed, model);
      const { chunks } = await outputOf(sources, format, options, progressOf('Separating and writing'));
      let written: Promise<unknown> | undefined;
      for await (const chunk of chunks) {
        await written;
        const own = chunk.length === chunk.buffer.byteLength ? chunk : chunk.slice();
        written = host.service('write', transfer(own, [own.buffer]));
        // Its failure is met above or below, unless the next chunk fails first.
        written.catch(() => {});
      }
      await written;
    }),
};

export type FilesApi = typeof api;

serve(api);
