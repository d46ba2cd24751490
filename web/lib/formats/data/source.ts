import { type Axis, isImage, type Signals, sizeOf, type TypedArray, typeOf } from '../../signals.ts';
import type { Metadata } from './metadata.ts';

/** All of a Signals but its samples. */
export interface Description extends Pick<Signals, 'names' | 'channelAxis'> {
  channelCount: number;
  shape: number[];
  axes: Axis[];
  metadata: Metadata;
}

/** A run of columns. */
export interface Columns {
  left: number;
  width: number;
}

/** The same run of rows in each of a run of planes. */
export interface Region {
  plane: number;
  planes: number;
  top: number;
  rows: number;
  /** The part of each row, if not all of it. Only the Source of opened files takes this. */
  columns?: Columns;
}

/** The samples of a region. The arrays are the receiver's to change or give away. */
export type Block = Pick<Signals, 'channels' | 'mask'>;

/** What opening files gives and every writer takes: described samples that are read region by region. */
export interface Source {
  description: Description;
  /** How many reads may usefully be in progress at once. It is 1 unless other workers share them. */
  lanes?: number;
  /** The channels that a read goes through, where they are more than it gives. */
  inputChannels?: number;
  /** Where unpacking is slow and can be shared between workers: the rows that are unpacked together. */
  bandRows?: number;
  /** Opens a level of the pyramid that `metadata.levels` lists. */
  openLevel?(level: number): Promise<Source>;
  read(region: Region): Promise<Block>;
}

/** How the planes are cut. Tiles lie on a grid, and are numbered plane by plane, then row by row. */
export interface Grid {
  /** The size of a tile. */
  rows: number;
  columns: number;
  /** The number of tiles in a plane, each way. */
  down: number;
  across: number;
}

/** Any shape as planes of rows. What is not a picture has rows of one sample. */
export function geometryOf(description: Description): { planes: number; height: number; width: number } {
  const lengths = [...description.shape];
  const width = isImage(description) ? (lengths.pop() ?? 1) : 1;
  const height = lengths.pop() ?? 1;
  return { planes: sizeOf(lengths), height, width };
}

/** Regions of at most `most` rows in all that cover `planes` planes from `first`, in the order of their samples. */
export function regionsCovering(first: number, planes: number, height: number, most: number): Region[] {
  const batch = Math.max(1, Math.floor(most / height));
  const regions: Region[] = [];
  for (let done = 0; done < planes; done += batch) {
    for (let top = 0; top < height; top += most) {
      regions.push({
        plane: first + done,
        planes: Math.min(batch, planes - done),
        top,
        rows: Math.min(most, height - top),
      });
    }
  }
  return regions;
}

/** The description of a Signals, with its defaults filled in. */
export function descriptionOf({ channels, shape, axes, names, channelAxis, metadata = {} }: Signals): Description {
  shape ??= [channels[0]?.length ?? 0];
  const usual = shape.length === 1 ? ['sample'] : ['x', 'y', 'z', 'time'];
  axes ??= shape.map((_, i) => ({ name: usual[i] ?? `axis ${i + 1}` })).reverse();
  return { channelCount: channels.length, shape, axes, names, channelAxis, metadata };
}

/** A new array of the type of `array`. */
export const arrayLike = <T extends TypedArray>(array: T, length: number): T =>
  new (array.constructor as new (length: number) => T)(length);

/** Some columns of an array whose rows are `rowLength` long. */
export function cropRows<T extends TypedArray>(array: T, rowLength: number, { left, width }: Columns): T {
  const rows = array.length / rowLength;
  const part = arrayLike(array, rows * width);
  for (let row = 0, start = left; row < rows; row++, start += rowLength) {
    part.set(array.subarray(start, start + width), row * width);
  }
  return part;
}

export const isFloat = (array: TypedArray): boolean => typeOf(array).includes('Float');

/** Copies `block` to sample `start` of `whole`, whose arrays of `count` samples are made when first needed. */
export function paste(whole: Block, count: number, block: Block, start: number): void {
  for (const [c, channel] of block.channels.entries()) {
    whole.channels[c] ??= arrayLike(channel, count);
    whole.channels[c].set(channel, start);
  }
  if (block.mask) {
    whole.mask ??= new Uint8Array(count).fill(1);
    whole.mask.set(block.mask, start);
  }
}

/** The blocks, one after another. */
export function concatenate(blocks: Block[]): Block {
  if (blocks.length === 1) return blocks[0] as Block;
  const lengthOf = ({ channels }: Block): number => channels[0]?.length ?? 0;
  const count = blocks.reduce((sum, block) => sum + lengthOf(block), 0);
  const whole: Block = { channels: [] };
  let start = 0;
  for (const block of blocks) {
    paste(whole, count, block, start);
    start += lengthOf(block);
  }
  return whole;
}

/** The channels of all the blocks. A sample is missing if it is in any. */
export function sideBySide(blocks: Block[]): Block {
  const [mask, ...others] = new Set(blocks.flatMap((block) => (block.mask ? [block.mask] : [])));
  const common = mask?.slice();
  for (const other of others) {
    for (let t = 0; t < other.length; t++) if (other[t] === 0) (common as Uint8Array)[t] = 0;
  }
  return { channels: blocks.flatMap(({ channels }) => channels), mask: common };
}

/** Gives the results for `items` in order, and works on the next `lanes` while the caller uses the present one. */
export async function* oneAhead<Item, Result>(
  items: Iterable<Item>,
  begin: (item: Item) => Promise<Result>,
  lanes = 1,
): AsyncGenerator<Result> {
  const pending: Promise<Result>[] = [];
  for (const item of items) {
    const ready = pending.length < lanes ? [] : await Promise.all(pending.splice(0, 1));
    const result = begin(item);
    // The user of a result before may fail, and then no one waits for this one.
    result.catch(() => {});
    pending.push(result);
    yield* ready;
  }
  for (const result of pending) yield await result;
}
