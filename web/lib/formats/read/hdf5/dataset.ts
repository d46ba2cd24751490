// The values of an HDF5 dataset: in its header, in one piece, or in chunks that may be compressed.
import { sizeOf } from '../../../signals.ts';
import { type Bytes, type Chunk, checkWithin, inMemory } from '../../bytes/bytes.ts';
import { type NumberType, toNumbers } from '../../bytes/numbers.ts';
import { damaged, unsupported } from '../../bytes/refusals.ts';
import { deflateRatio, inflateUpTo } from '../../codecs/inflate.ts';
import { unpackLzf } from '../../codecs/lz.ts';
import { unshuffleBytes } from '../../codecs/shuffle.ts';
import { chunkedNumbers, gridOf, indexOf } from '../../data/chunked.ts';
import { numbersIn, type ReadNumbers } from '../../data/strided.ts';
import { addressBytes, checksumBytes, Fields, nowhere, recordAt, repackAdvice } from './fields.ts';
import { leavesOf } from './indexes.ts';
import { type Hdf5Object, type StoredType, spaceIn, typeIn } from './objects.ts';

export interface Dataset {
  object: Hdf5Object;
  shape: number[];
  type: StoredType;
}

interface StoredChunk {
  address: number;
  length: number;
  /** A bit for each filter that was not applied to it. */
  skipped: number;
}

type ChunkIndex = (place: number[]) => StoredChunk | undefined;

const layouts = { compact: 0, contiguous: 1, chunked: 2 };
const indexes = { single: 1, implicit: 2, fixedArray: 3 };
const filters = { deflate: 1, shuffle: 2, checksum: 3, lzf: 32000 };
const layoutFlags = { edgesAreUnfiltered: 1, singleChunkIsFiltered: 2 };
/** The flag by which a fill message of version 3 says that it has a value. Earlier versions have a byte for that. */
const fillIsDefined = 32;
/** The filters from this number on are not HDF5's own, and carry their names. */
const firstNamedFilter = 256;
const otherFilters: Record<number, string> = {
  4: 'SZIP',
  5: 'N-bit',
  6: 'scale-offset',
  307: 'bzip2',
  32001: 'Blosc',
  32015: 'Zstandard',
};

/** Nothing for a group. */
export function datasetOf(object: Hdf5Object | undefined): Dataset | undefined {
  const [space, type] = [object?.message('space'), object?.message('type')];
  return object && space && type && { object, shape: spaceIn(space).shape, type: typeIn(type) };
}

/** Each filter has a number, perhaps the length of a name, flags, a count of settings, the name, and the settings. */
function filtersOf(object: Hdf5Object): number[] {
  const fields = object.message('filters');
  if (!fields) return [];
  const [version, count = 0] = fields.numbers(2, 1);
  fields.skip(version === 1 ? 6 : 0);
  return Array.from({ length: count }, () => {
    const id = fields.number(2);
    if (!Object.values(filters).includes(id)) {
      unsupported(`it is an HDF5 file with the filter ${otherFilters[id] ?? `number ${id}`}. ${repackAdvice}`);
    }
    const nameBytes = version === 1 || id >= firstNamedFilter ? fields.number(2) : 0;
    const values = fields.skip(2).number(2);
    fields.skip(nameBytes).take(4 * values, version === 1 ? 8 : 1);
    return id;
  });
}

/** The value of what was never written. */
export function fillOf({ object, type }: Dataset): number {
  const fields = object.message('fill');
  if (!fields || !type.number) return 0;
  const isDefined = fields.number(1) < 3 ? fields.skip(2).number(1) : fields.number(1) & fillIsDefined;
  if (!isDefined || fields.number(4) !== type.size) return 0;
  return toNumbers(fields.take(type.size).slice(), type.number, type.littleEndian)[0] as number;
}

/** A key of the tree has a chunk's length, its skipped filters, and where it starts along each axis and one more. */
async function treeIndex(file: Bytes, address: number, chunkShape: number[]): Promise<ChunkIndex> {
  const chunks = new Map<string, StoredChunk>();
  for (const leaf of await leavesOf(file, address, 8 + 8 * (chunkShape.length + 1))) {
    const [length = 0, skipped = 0] = leaf.key.numbers(2, 4);
    chunks.set(`${chunkShape.map((side) => leaf.key.number() / side)}`, { address: leaf.address, length, skipped });
  }
  return (place) => chunks.get(`${place}`);
}

/** A long array is cut into pages, each with a checksum, and has a bit for each that says whether it was written. */
async function fixedArrayAt(
  file: Bytes,
  address: number,
  length: number,
): Promise<(i: number) => StoredChunk | undefined> {
  const head = (await recordAt(file, address, 'FAHD', 20)).skip(2);
  const [entryBytes, perPage, count, block] = [head.number(1), 2 ** head.number(1), head.number(), head.number()];
  const pages = count > perPage ? Math.ceil(count / perPage) : 0;
  const bitmapBytes = pages && Math.ceil(pages / 8) + checksumBytes;
  const size = 2 + addressBytes + bitmapBytes + count * entryBytes + pages * checksumBytes;
  const body = (await recordAt(file, block, 'FADB', size)).skip(2 + addressBytes).take();
  return (i) => {
    const page = Math.floor(i / perPage);
    if (pages > 0 && !((body[page >> 3] as number) & (128 >> (page & 7)))) return undefined;
    const entry = new Fields(body).skip(bitmapBytes + i * entryBytes + page * checksumBytes);
    const chunk = entry.number();
    if (chunk === nowhere) return undefined;
    if (entryBytes === addressBytes) return { address: chunk, length, skipped: 0 };
    return { address: chunk, length: entry.number(entryBytes - addressBytes - 4), skipped: entry.number(4) };
  };
}

/** The shape of the chunks, and how to find one. The layout lists one more length, the bytes of a number, which is left out. */
async function chunksOf({ object, type }: Dataset, version: number, layout: Fields) {
  const { file } = object;
  if (version === 3) {
    const [rank, address] = [layout.number(1) - 1, layout.number()];
    const chunkShape = layout.numbers(rank, 4);
    return { chunkShape, find: await treeIndex(file, address, chunkShape) };
  }
  const [flags = 0, lengths = 0, width] = layout.numbers(3, 1);
  const chunkShape = layout.numbers(lengths, width).slice(0, -1);
  const kind = layout.number(1);
  if (!Object.values(indexes).includes(kind) || flags & layoutFlags.edgesAreUnfiltered) {
    unsupported(`it holds an array of unlimited size in the format of HDF5 1.10. ${repackAdvice}`);
  }
  const plain = { length: sizeOf(chunkShape) * type.size, skipped: 0 };
  const stored =
    flags & layoutFlags.singleChunkIsFiltered ? { length: layout.number(), skipped: layout.number(4) } : plain;
  const address = layout.skip(kind === indexes.fixedArray ? 1 : 0).number();
  if (address === nowhere) return { chunkShape, find: () => undefined };
  const inOrder = (i: number): StoredChunk => ({ ...stored, address: address + i * stored.length });
  const numbered = kind === indexes.fixedArray ? await fixedArrayAt(file, address, plain.length) : inOrder;
  const grid = gridOf(spaceIn(object.message('space') as Fields).most, chunkShape);
  return { chunkShape, find: (place: number[]) => numbered(indexOf(place, grid)) };
}

async function chunkedValues(dataset: Dataset, number: NumberType, version: number, layout: Fields) {
  const { object, shape, type } = dataset;
  const applied = [...filtersOf(object).entries()];
  const { chunkShape, find } = await chunksOf(dataset, version, layout);
  if (Math.max(sizeOf(shape), sizeOf(chunkShape)) * type.size > object.file.size * deflateRatio) {
    damaged(`it is too short for ${shape.join(' × ')} values`);
  }
  const chunkBytes = sizeOf(chunkShape) * type.size;
  const undo = async (filter: number, bytes: Chunk): Promise<Chunk> => {
    if (filter === filters.checksum) return bytes.subarray(0, -checksumBytes);
    if (filter === filters.shuffle) return unshuffleBytes(bytes, type.size);
    if (filter === filters.deflate) return inflateUpTo(bytes, chunkBytes + checksumBytes + 1);
    const unpacked = new Uint8Array(chunkBytes);
    unpackLzf(bytes, unpacked);
    return unpacked;
  };
  const chunkAt = async (place: number[]) => {
    const chunk = find(place);
    if (!chunk) return undefined;
    let bytes = await object.file.read(chunk.address, chunk.length);
    for (const [i, filter] of applied.toReversed()) if (!(chunk.skipped & (1 << i))) bytes = await undo(filter, bytes);
    return toNumbers(bytes, number, type.littleEndian);
  };
  return chunkedNumbers({ shape, chunkShape, type: number, fill: fillOf(dataset), chunkAt });
}

export async function valuesOf(dataset: Dataset): Promise<ReadNumbers> {
  const { object, shape, type } = dataset;
  const number = type.number ?? unsupported('its array holds complex numbers or records. Save one real part of it');
  const layout = object.message('layout') ?? damaged('one of its arrays has no values');
  const [version = 0, kind] = layout.numbers(2, 1);
  if (version < 3) unsupported(`it is an HDF5 file of version 1.6 or older. ${repackAdvice}`);
  if (object.message('externalFiles') || !Object.values(layouts).includes(kind as number)) {
    unsupported(`its array is virtual, or lies in other files. ${repackAdvice}`);
  }
  if (kind === layouts.chunked) return chunkedValues(dataset, number, version, layout);
  if (kind === layouts.compact) {
    return numbersIn(inMemory('', layout.take(layout.number(2))), 0, sizeOf(shape), number, type.littleEndian);
  }
  const [address = 0, size = 0] = layout.numbers(2);
  if (address === nowhere) unsupported('its array was never written');
  checkWithin({ size }, 0, sizeOf(shape) * type.size);
  return numbersIn(object.file, address, sizeOf(shape), number, type.littleEndian);
}

export const allValuesOf = async (dataset: Dataset): Promise<Float64Array> =>
  Float64Array.from(await (await valuesOf(dataset))(0, sizeOf(dataset.shape)));
