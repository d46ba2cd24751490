// Brings samples of a Source into memory: all of them, some planes, or a sample to fit on.
import { UnblendError } from '../../errors.ts';
import { maxValues } from '../../input.ts';
import { isImage, type Signals, sizeOf } from '../../signals.ts';
import { copier } from '../bytes/numbers.ts';
import type { PlaneOptions } from '../options.ts';
import {
  arrayLike,
  type Block,
  type Description,
  geometryOf,
  isFloat,
  oneAhead,
  paste,
  type Source,
} from './source.ts';

export type OnFraction = (fraction: number) => void;

/** The values, over all channels, that are read at once where there are several planes. */
const batchValues = 2 ** 23;
/** A sample has about this many values. An input of up to twice as many is its own sample. */
const sampleValues = 2 ** 23;

/** Adds the samples that are NaN to the mask. A channel of nothing else says nothing about any one sample. */
function maskNaN({ channels, mask }: Block): Uint8Array | undefined {
  for (const channel of channels.filter(isFloat)) {
    if (!channel.includes(Number.NaN) || channel.every(Number.isNaN)) continue;
    mask ??= new Uint8Array(channel.length).fill(1);
    for (let t = 0; t < channel.length; t++) if (Number.isNaN(channel[t])) mask[t] = 0;
  }
  return mask?.includes(0) ? mask : undefined;
}

export function signalsOf({ channelCount: _, ...description }: Description, block: Block): Signals {
  const entries = Object.entries({ ...description, mask: maskNaN(block) });
  return { channels: block.channels, ...Object.fromEntries(entries.filter(([, value]) => value !== undefined)) };
}

/** The description of `planes` planes, or of one with no leading axis. */
function describePlanes(description: Description, planes: number | undefined): Description {
  const kept = isImage(description) ? -2 : -1;
  const [shape, axes] = [description.shape.slice(kept), description.axes.slice(kept)];
  if (planes === undefined) return { ...description, shape, axes };
  return { ...description, shape: [planes, ...shape], axes: [{ name: 'plane' }, ...axes] };
}

export async function readPlanes(source: Source, which: PlaneOptions, tell: OnFraction): Promise<Signals> {
  const { planes: available, height, width } = geometryOf(source.description);
  const all = which.plane === undefined && which.planes === undefined;
  const { plane: first = 0, planes = all ? available : 1 } = which;
  if (first + planes > available) {
    throw new UnblendError(
      'bad-option',
      `There is no plane ${first + planes - 1}: they run from 0 to ${available - 1}.`,
    );
  }
  const planeValues = height * width * source.description.channelCount;
  if (planes * planeValues > maxValues) {
    throw new UnblendError(
      'too-large',
      `The input has ${planes * planeValues} values, and the limit in memory is ${maxValues}. Use open, fit and write.`,
    );
  }
  const batch = Math.max(1, Math.floor(batchValues / Math.max(planeValues, 1024)));
  const starts = Array.from({ length: Math.ceil(planes / batch) }, (_, i) => i * batch);
  const read = (start: number): Promise<Block> =>
    source.read({ plane: first + start, planes: Math.min(batch, planes - start), top: 0, rows: height });
  let whole: Block = { channels: [] };
  let done = 0;
  for await (const block of oneAhead(starts, read)) {
    if (starts.length === 1) whole = block;
    else paste(whole, planes * height * width, block, done * batch * height * width);
    tell(++done / starts.length);
  }
  return signalsOf(all ? source.description : describePlanes(source.description, which.planes), whole);
}

/** Columns `left` to `left + columns` of a block whose rows are `width` long. */
function crop({ channels, mask }: Block, width: number, left: number, columns: number): Block {
  const cut = <T extends Block['channels'][number]>(array: T): T => {
    const rows = array.length / width;
    const part = arrayLike(array, rows * columns);
    const copy = copier(part, array, 1);
    for (let row = 0; row < rows; row++) copy(row * columns, row * width + left, columns);
    return part;
  };
  return columns === width ? { channels, mask } : { channels: channels.map(cut), mask: mask && cut(mask) };
}

/**
 * Tiles from all over the input, so that neighbours stay neighbours. They are evenly spread over the planes, and
 * placed within a plane by a sequence of low discrepancy, which `seed` shifts.
 */
export async function drawSample(source: Source, seed: number, tell: OnFraction): Promise<Signals> {
  const { description } = source;
  if (sizeOf(description.shape) * description.channelCount <= 2 * sampleValues) return readPlanes(source, {}, tell);
  const { planes, height, width } = geometryOf(description);
  const samples = Math.max(sampleValues / description.channelCount, 2 ** 13);
  const area = samples / Math.min(128, Math.max(32, samples / 4096));
  const columns = Math.min(width, Math.ceil(Math.max(2 * Math.sqrt(area), area / height)));
  const rows = Math.min(height, Math.ceil(area / columns));
  const tiles = Math.round(samples / (rows * columns));
  const spread = (tile: number, step: number): number => ((tile + 0.5 + (seed % 65521) * 1009) * step) % 1;
  // Tiles lie on a grid, so that the edges are drawn as often as the middle.
  const place = (fraction: number, length: number, size: number): number =>
    Math.min(Math.floor((fraction * length) / size) * size, length - size);
  const read = async (tile: number): Promise<Block> => {
    const depth = ((tile + spread(tile, Math.SQRT2)) / tiles) * planes;
    const top = place(depth % 1, height, rows);
    const block = await source.read({ plane: Math.floor(depth), planes: 1, top, rows });
    return crop(block, width, place(spread(tile, (Math.sqrt(5) - 1) / 2), width, columns), columns);
  };
  const whole: Block = { channels: [] };
  let done = 0;
  for await (const block of oneAhead(Array(tiles).keys(), read)) {
    paste(whole, tiles * rows * columns, block, done * rows * columns);
    tell(++done / tiles);
  }
  const layout = isImage(description)
    ? { shape: [tiles, rows, columns], axes: [{ name: 'tile' }, { name: 'y' }, { name: 'x' }] }
    : { shape: [tiles * rows], axes: [{ name: 'sample' }] };
  return signalsOf({ ...description, ...layout }, whole);
}
