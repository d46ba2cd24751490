// Reads rows of a page from its strips or tiles, touching no more of the file than they need.
import type { TypedArray } from '../../../signals.ts';
import { type Bytes, bytesOf, type Chunk, joinBytes } from '../../bytes/bytes.ts';
import { arrayFor, copier, isConverted } from '../../bytes/numbers.ts';
import { type Columns, oneAhead } from '../../data/source.ts';
import { type Page, rowsOfSegment, segmentsAcross, segmentsDown } from './page.ts';
import { reverseBits, samplesOf } from './samples.ts';

/** The part of a segment that a read needs, and the bytes of the file that hold it. */
interface Span {
  segment: number;
  /** The segment's first row that is wanted, and how many are. */
  skip: number;
  rows: number;
  /** Where that lies in the result. A segment may start to the left of it. */
  top: number;
  left: number;
  offset: number;
  length: number;
}

/** Compressed data are fetched in pieces of about this size, each while the one before is unpacked. */
const fetchBytes = 2 ** 23;

/** Skipping up to this many bytes within a read is quicker than a second read. */
const longestGap = 4096;

/** With many samples a pixel, about this many values are copied at a time, so that they stay in the processor's cache. */
const cachedValues = 2 ** 15;

function spansOf(page: Page, layer: number, top: number, rows: number, { left, width }: Columns): Span[] {
  const { segmentHeight, segmentWidth, rowBytes } = page;
  const across = segmentsAcross(page);
  const spans: Span[] = [];
  for (let y = top; y < top + rows; ) {
    const [down, skip] = [Math.floor(y / segmentHeight), y % segmentHeight];
    const count = Math.min(segmentHeight - skip, top + rows - y);
    for (let column = Math.floor(left / segmentWidth); column * segmentWidth < left + width; column++) {
      const segment = (layer * segmentsDown(page) + down) * across + column;
      const [offset, length] = [page.offsets[segment] as number, page.lengths[segment] as number];
      const whole = page.codec.unpack !== undefined || length === 0;
      const place = whole ? { offset, length } : { offset: offset + skip * rowBytes, length: count * rowBytes };
      spans.push({ segment, skip, rows: count, top: y - top, left: column * segmentWidth - left, ...place });
    }
    y += count;
  }
  return spans;
}

const endOf = ({ offset, length }: Span): number => offset + length;

/** Groups spans that follow one another in the file, with at most `gap` bytes between, into runs of about `most`. */
function runsOf(spans: Span[], gap: number, most: number): Span[][] {
  const runs: Span[][] = [];
  for (const span of spans) {
    const run = runs.at(-1) ?? [];
    const between = run[0] && span.offset - run[0].offset < most ? span.offset - endOf(run.at(-1) as Span) : -1;
    if (between >= 0 && between <= gap) run.push(span);
    else runs.push([span]);
  }
  return runs;
}

async function fetchRun(file: Bytes, page: Page, run: Span[]): Promise<{ run: Span[]; start: number; bytes: Chunk }> {
  const start = (run[0] as Span).offset;
  const bytes = await file.read(start, endOf(run.at(-1) as Span) - start);
  if (page.reversedBits) reverseBits(bytes);
  return { run, start, bytes };
}

/** The result of a read: one array for each sample of a pixel, with rows of `width`. */
interface Target {
  layers: TypedArray[];
  width: number;
  /** Where one segment after another is unpacked, so that a slide's tiles do not pile up as garbage. */
  scratch?: Chunk;
}

/** Reads the pages of one file. */
export class RowReader {
  readonly #file: Bytes;
  readonly #empty: number;
  /** Compressed segments that a read used in part, by their offsets. The next read is likely to want the rest. */
  #kept = new Map<number, TypedArray>();
  #keptBefore = new Map<number, TypedArray>();

  /** `empty` is the value of samples that were never written. */
  constructor(file: Bytes, empty: number) {
    this.#file = file;
    this.#empty = empty;
  }

  /** Starts a read, which may be of several pages. What the one before does not share with it is dropped. */
  begin(): void {
    this.#keptBefore = this.#kept;
    this.#kept = new Map();
  }

  /**
   * New arrays for the samples that are stored together with `layer`: all of a pixel's, or that one. Of tiles, only
   * the `wanted` columns are read. Strips give whole rows.
   */
  async read(page: Page, layer: number, top: number, rows: number, wanted?: Columns): Promise<TypedArray[]> {
    const columns = wanted && page.segmentWidth !== page.width ? wanted : { left: 0, width: page.width };
    const spans = spansOf(page, layer, top, rows, columns);
    const plain = !page.codec.unpack && page.segmentWidth === page.width && spans.every(({ length }) => length > 0);
    if (plain && page.interleaved === 1) return this.#readPlain(page, spans);
    return this.#readSegments(page, spans, rows, columns.width);
  }

  /** Uncompressed rows are the result as they come from the file. */
  async #readPlain(page: Page, spans: Span[]): Promise<TypedArray[]> {
    const runs = await Promise.all(runsOf(spans, 0, Infinity).map((run) => fetchRun(this.#file, page, run)));
    const parts = runs.map(({ bytes }) => bytes);
    return [samplesOf(parts.length === 1 ? (parts[0] as Chunk) : joinBytes(parts), page)];
  }

  async #readSegments(page: Page, spans: Span[], rows: number, width: number): Promise<TypedArray[]> {
    const layers = Array.from({ length: page.interleaved }, () => arrayFor(page.type, rows * width));
    const target = { layers, width };
    if (spans.some(({ length }) => length === 0)) for (const layer of layers) layer.fill(this.#empty);
    const wanted = spans.filter((span) => {
      const kept = span.length > 0 && this.#keptBefore.get(span.offset);
      if (kept) this.#use(page, span, kept, target);
      return span.length > 0 && !kept;
    });
    const fetch = (run: Span[]) => fetchRun(this.#file, page, run);
    for await (const { run, start, bytes } of oneAhead(runsOf(wanted, longestGap, fetchBytes), fetch)) {
      for (const span of run) {
        const stored = bytes.subarray(span.offset - start, endOf(span) - start);
        if (page.codec.unpack) await this.#unpack(page, span, stored, target);
        else place(page, { ...span, skip: 0 }, samplesOf(stored, page), target);
      }
    }
    return layers;
  }

  async #unpack(page: Page, span: Span, packed: Chunk, target: Target): Promise<void> {
    const { layers } = target;
    const rows = rowsOfSegment(page, span.segment);
    const first = layers[0] as TypedArray;
    const asStored = page.bits === 8 * first.BYTES_PER_ELEMENT && !isConverted(page.type);
    const inPlace = asStored && layers.length === 1 && span.rows === rows && page.segmentWidth === page.width;
    if (!inPlace) target.scratch ??= new Uint8Array(Math.min(page.segmentHeight, page.height) * page.rowBytes);
    const bytes = inPlace
      ? bytesOf(first.subarray(span.top * page.width, (span.top + rows) * page.width))
      : (target.scratch as Chunk).subarray(0, rows * page.rowBytes);
    await page.codec.unpack?.(packed, bytes, page);
    const samples = samplesOf(bytes, page);
    if (inPlace) return;
    // A segment that is kept takes the memory with it.
    if (span.rows < rows) target.scratch = undefined;
    this.#use(page, span, samples, target);
  }

  #use(page: Page, span: Span, samples: TypedArray, target: Target): void {
    if (span.rows < rowsOfSegment(page, span.segment)) this.#kept.set(span.offset, samples);
    place(page, span, samples, target);
  }
}

/** Copies a span's samples to their place in the result. */
function place({ segmentWidth }: Page, span: Span, samples: TypedArray, { layers, width }: Target): void {
  const left = Math.max(span.left, 0);
  const columns = Math.min(span.left + segmentWidth, width) - left;
  const step = layers.length;
  const batch = columns === segmentWidth && columns === width ? Math.ceil(cachedValues / (width * step)) : 1;
  const copies = layers.map((layer) => copier(layer, samples, step));
  for (let row = 0; row < span.rows; row += batch) {
    const count = Math.min(batch, span.rows - row) * columns;
    const at = (span.top + row) * width + left;
    const start = ((span.skip + row) * segmentWidth + left - span.left) * step;
    for (const [s, copy] of copies.entries()) copy(at, start + s, count);
  }
}
