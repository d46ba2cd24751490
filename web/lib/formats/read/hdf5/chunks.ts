// The indexes by which a chunk of an HDF5 dataset is found (appendix C of the specification).
import { sizeOf } from '../../../signals.ts';
import type { Bytes, Chunk } from '../../bytes/bytes.ts';
import { damaged, unsupported } from '../../bytes/refusals.ts';
import { gridOf, indexOf } from '../../data/chunked.ts';
import { keepingRecent } from '../../data/recent.ts';
import { addressBytes, checksumBytes, Fields, nowhere, recordAt, repackAdvice } from './fields.ts';
import { leavesOf, recordsOf } from './indexes.ts';

interface StoredChunk {
  address: number;
  /** Known only if it has been filtered. */
  length?: number;
  /** A bit for each filter that was not applied to it. */
  skipped?: number;
}

export interface Chunks {
  chunkShape: number[];
  /** Nothing for a chunk that was never written. */
  find(place: number[]): Promise<StoredChunk | undefined>;
}

/** Gives an entry of an array, or nothing if it was never written. */
type EntryAt = (index: number) => Promise<Chunk | undefined>;

const indexKinds = { single: 1, implicit: 2, fixedArray: 3, extensibleArray: 4, tree: 5 };
/** The bytes of each kind's settings in the layout. Its own header repeats them. */
const settingsBytes = { [indexKinds.fixedArray]: 1, [indexKinds.extensibleArray]: 5, [indexKinds.tree]: 6 };
const layoutFlags = { edgesAreUnfiltered: 1, singleChunkIsFiltered: 2 };
/** After its signature, each block of an array has a version, a kind, and the address of the array's header. */
const blockHeadBytes = 2 + addressBytes;

/** An entry has an address and, if there are filters, a length and the filters that were skipped. */
function chunkIn(entry: Chunk | undefined): StoredChunk | undefined {
  const fields = entry && new Fields(entry);
  const address = fields?.number() ?? nowhere;
  if (!fields || address === nowhere) return undefined;
  return fields.left > 0 ? { address, length: fields.number(fields.left - 4), skipped: fields.number(4) } : { address };
}

const hasBit = (bitmap: Chunk, bit: number): boolean => ((bitmap[bit >> 3] ?? 0) & (128 >> (bit & 7))) !== 0;

/** A key of the tree has a chunk's length, its skipped filters, and where it starts along each axis and one more. */
async function oldTreeAt(file: Bytes, address: number, chunkShape: number[]): Promise<Chunks['find']> {
  const chunks = new Map<string, StoredChunk>();
  for (const leaf of await leavesOf(file, address, 8 + 8 * (chunkShape.length + 1))) {
    const [length, skipped] = leaf.key.numbers(2, 4);
    chunks.set(`${chunkShape.map((side) => leaf.key.number() / side)}`, { address: leaf.address, length, skipped });
  }
  return async (place) => chunks.get(`${place}`);
}

/** A record of the tree is an entry, and then its chunk's place in the grid. */
async function newTreeAt(file: Bytes, address: number, rank: number): Promise<Chunks['find']> {
  const entries = new Map<string, Chunk>();
  for (const record of await recordsOf(file, address)) {
    entries.set(`${new Fields(record.subarray(-8 * rank)).numbers(rank)}`, record.subarray(0, -8 * rank));
  }
  return async (place) => chunkIn(entries.get(`${place}`));
}

/** A long array is cut into pages, each with a checksum, and has a bit for each that says whether it was written. */
async function fixedArrayAt(file: Bytes, address: number): Promise<EntryAt> {
  const head = (await recordAt(file, address, 'FAHD', 20)).skip(2);
  const [entryBytes, perPage, count, block] = [head.number(1), 2 ** head.number(1), head.number(), head.number()];
  const pages = count > perPage ? Math.ceil(count / perPage) : 0;
  const bitmapBytes = pages && Math.ceil(pages / 8) + checksumBytes;
  const size = blockHeadBytes + bitmapBytes + count * entryBytes + pages * checksumBytes;
  const body = (await recordAt(file, block, 'FADB', size)).skip(blockHeadBytes).take();
  return async (i) => {
    const page = Math.floor(i / perPage);
    if (pages > 0 && !hasBit(body, page)) return undefined;
    return new Fields(body).skip(bitmapBytes + i * entryBytes + page * checksumBytes).take(entryBytes);
  };
}

/**
 * The first entries are in the array's index block. The rest are in tiers of data blocks, whose size and number double
 * by turns. The index block lists the blocks of the first tiers itself, and for each later tier a block that lists them.
 */
async function extensibleArrayAt(file: Bytes, address: number): Promise<EntryAt> {
  const head = (await recordAt(file, address, 'EAHD', 64)).skip(2);
  const [entryBytes = 0, bits = 0, ownEntries = 0, leastEntries = 0, leastBlocks = 0, pageBits = 0] = head.numbers(
    6,
    1,
  );
  // Six counts come before the index block's address.
  const indexAddress = head.skip(6 * 8).number();
  if (indexAddress === nowhere) return async () => undefined;
  const [ownTiers, ownBlocks, perPage] = [2 * Math.log2(leastBlocks), 2 * (leastBlocks - 1), 2 ** pageBits];
  const indexBytes = blockHeadBytes + ownEntries * entryBytes + (ownBlocks + bits + 1) * addressBytes;
  const index = (await recordAt(file, indexAddress, 'EAIB', indexBytes)).skip(blockHeadBytes);
  const [own, listed] = [index.take(ownEntries * entryBytes), index.take()];
  const addressIn = (list: Chunk, i: number): number => new Fields(list).skip(i * addressBytes).number();
  /** A later block also says at which entry it starts. */
  const headBytes = blockHeadBytes + Math.ceil(bits / 8);
  const blocksIn = (tier: number): number => 2 ** Math.floor(tier / 2);
  const entriesInBlock = (tier: number): number => leastEntries * 2 ** Math.ceil(tier / 2);
  const pagesInBlock = (tier: number): number => (entriesInBlock(tier) > perPage ? entriesInBlock(tier) / perPage : 0);
  const bitmapBytes = (tier: number): number => blocksIn(tier) * Math.ceil(pagesInBlock(tier) / 8);

  /** Which pages of a tier were written, and then the addresses of its blocks. */
  const listOf = keepingRecent(async (tier: number): Promise<Chunk | undefined> => {
    if (tier < ownTiers) {
      const earlierBlocks = blocksIn(tier) + blocksIn(tier + 1) - 2;
      return listed.subarray(earlierBlocks * addressBytes);
    }
    const at = addressIn(listed, ownBlocks + tier - ownTiers);
    const size = headBytes + bitmapBytes(tier) + blocksIn(tier) * addressBytes;
    return at === nowhere ? undefined : (await recordAt(file, at, 'EASB', size)).skip(headBytes).take();
  });
  return async (i) => {
    if (i < ownEntries) return own.subarray(i * entryBytes, (i + 1) * entryBytes);
    const tier = Math.floor(Math.log2((i - ownEntries) / leastEntries + 1));
    const inTier = i - ownEntries - leastEntries * (2 ** tier - 1);
    const [block, inBlock] = [Math.floor(inTier / entriesInBlock(tier)), inTier % entriesInBlock(tier)];
    const [list, pages, page] = [await listOf(tier), pagesInBlock(tier), Math.floor(inBlock / perPage)];
    if (!list || (pages > 0 && !hasBit(list, block * pages + page))) return undefined;
    const at = addressIn(list.subarray(bitmapBytes(tier)), block);
    // The head of a block with pages has a checksum, as each page has.
    const checksums = pages > 0 ? (page + 1) * checksumBytes : 0;
    return at === nowhere ? undefined : file.read(at + 4 + headBytes + checksums + inBlock * entryBytes, entryBytes);
  };
}

/** Finds the chunks in an array. They are numbered along the axis of unlimited length last, if there is one. */
function inArray(entryAt: EntryAt, most: number[], chunkShape: number[]): Chunks['find'] {
  const slowest = Math.max(0, most.indexOf(nowhere));
  const inOrder = (list: number[]): number[] => [list[slowest] as number, ...list.toSpliced(slowest, 1)];
  const grid = inOrder(gridOf(most, chunkShape));
  return async (place) => chunkIn(await entryAt(indexOf(inOrder(place), grid)));
}

/**
 * `layout` is the rest of the layout message, and `most` the shape that the array may grow to. The layout lists one more
 * length than the array has axes, which is the bytes of a number.
 */
export async function chunksOf(file: Bytes, version: number, layout: Fields, most: number[]): Promise<Chunks> {
  if (version === 3) {
    const [rank, address] = [layout.number(1) - 1, layout.number()];
    const chunkShape = layout.numbers(rank, 4);
    return { chunkShape, find: await oldTreeAt(file, address, chunkShape) };
  }
  const [flags = 0, count = 0, width] = layout.numbers(3, 1);
  if (flags & layoutFlags.edgesAreUnfiltered) {
    unsupported(`it is an HDF5 file whose chunks at the edges are not filtered. ${repackAdvice}`);
  }
  const lengths = layout.numbers(count, width);
  const [chunkShape, kind] = [lengths.slice(0, -1), layout.number(1)];
  const filtered = flags & layoutFlags.singleChunkIsFiltered && { length: layout.number(), skipped: layout.number(4) };
  const address = layout.skip(settingsBytes[kind] ?? 0).number();
  if (address === nowhere) return { chunkShape, find: async () => undefined };
  switch (kind) {
    case indexKinds.single:
      return { chunkShape, find: async () => ({ address, ...filtered }) };
    case indexKinds.implicit: {
      const grid = gridOf(most, chunkShape);
      return { chunkShape, find: async (place) => ({ address: address + indexOf(place, grid) * sizeOf(lengths) }) };
    }
    case indexKinds.fixedArray:
      return { chunkShape, find: inArray(await fixedArrayAt(file, address), most, chunkShape) };
    case indexKinds.extensibleArray:
      return { chunkShape, find: inArray(await extensibleArrayAt(file, address), most, chunkShape) };
    case indexKinds.tree:
      return { chunkShape, find: await newTreeAt(file, address, chunkShape.length) };
    default:
      return damaged('its chunks have no known kind of index');
  }
}
