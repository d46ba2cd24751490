// Has other workers unpack the regions of a compressed input.
import { release } from '../buffers.ts';
import { type Block, concatenate, geometryOf, type Region, type Source } from '../formats/data/source.ts';
import { cropped } from './regions.ts';

/** Fewer values are unpacked in less time than a worker takes to start. */
const leastSharedValues = 2 ** 22;
/** The most values that are unpacked before they are asked for. */
const mostValuesAhead = 2 ** 27;
/** A region of this many bands is unpacked as it is. The bands at its edges are unpacked again for its neighbours. */
const leastBandsOfRegion = 4;
/** A band of fewer values is not worth a message, so several count as one. */
const leastBandValues = 2 ** 18;

/**
 * `source` for one pass through its rows, with each region read by `unpack` in one of `workers` other workers.
 * It is `source` itself where that would be no quicker.
 */
export function sharedBetween(workers: number, source: Source, unpack: Source['read']): Source {
  if (!source.bandRows || workers < 2) return source;
  const { planes, height, width } = geometryOf(source.description);
  const rowValues = width * source.description.channelCount;
  const bandRows = source.bandRows * Math.ceil(leastBandValues / rowValues / source.bandRows);
  const bandsInPlane = Math.ceil(height / bandRows);
  const bandsAhead = Math.min(workers, Math.floor(mostValuesAhead / (Math.min(bandRows, height) * rowValues)));
  if (bandsAhead === 0 || planes * height * rowValues < leastSharedValues) return source;

  // Bands are numbered plane by plane.
  const regionOf = (band: number): Region => {
    const top = (band % bandsInPlane) * bandRows;
    return { plane: Math.floor(band / bandsInPlane), planes: 1, top, rows: Math.min(bandRows, height - top) };
  };
  const held = new Map<number, Promise<Block>>();

  /** Holds the bands from `first` to `last` and, while the reader goes through them in order, the next few. */
  function hold(first: number, last: number): void {
    const inOrder = held.has(first - 1) || (held.has(first) && held.has(first + 1));
    const end = Math.min(inOrder ? last + bandsAhead : last, planes * bandsInPlane - 1);
    for (const [band, block] of held) {
      if (band >= first && band <= end) continue;
      held.delete(band);
      // The reads that wait for it have asked earlier, and so take their copies first.
      block.then(({ channels }) => release(channels)).catch(() => {});
    }
    for (let band = first; band <= end; band++) {
      if (held.has(band)) continue;
      const block = unpack(regionOf(band));
      // Its failure is met by the read that needs it, if one comes.
      block.catch(() => {});
      held.set(band, block);
    }
  }

  async function fromBands({ plane, top, rows }: Region): Promise<Block> {
    const bandOf = (row: number): number => plane * bandsInPlane + Math.floor(row / bandRows);
    const [first, last] = [bandOf(top), bandOf(top + rows - 1)];
    hold(first, last);
    const parts = Array.from({ length: last - first + 1 }, async (_, i) => {
      const band = regionOf(first + i);
      const from = Math.max(top, band.top);
      const part = { ...band, top: from, rows: Math.min(top + rows, band.top + band.rows) - from };
      return cropped(await (held.get(first + i) as Promise<Block>), band, part, width);
    });
    return concatenate(await Promise.all(parts));
  }

  let reads = 0;
  function read(region: Region): Promise<Block> {
    // The first region may be the only one, and this worker is ready before any other.
    if (reads++ === 0) return source.read(region);
    // Neighbouring windows share the tiles that this worker has unpacked.
    if (region.columns) return source.read(region);
    const { top, rows } = region;
    const isWholeBands = top % bandRows === 0 && (rows % bandRows === 0 || top + rows === height);
    const asItIs = region.planes > 1 || rows >= leastBandsOfRegion * bandRows || (isWholeBands && held.size === 0);
    return asItIs ? unpack(region) : fromBands(region);
  }

  return { ...source, lanes: Math.min(workers + 1, bandsAhead), read };
}
