// The filters, such as compression, that an HDF5 dataset's chunks have passed through.
import type { Chunk } from '../../bytes/bytes.ts';
import { fetched, unsupported } from '../../bytes/refusals.ts';
import { inflateUpTo } from '../../codecs/inflate.ts';
import { unpackLzf } from '../../codecs/lz.ts';
import { unshuffleBytes } from '../../codecs/shuffle.ts';
import { type Unpack, unpackedBy } from '../../codecs/unpack.ts';
import { checksumBytes, repackAdvice } from './fields.ts';
import type { Hdf5Object } from './objects.ts';

/** Undoes a filter on a chunk that has `length` bytes in the end, of which each number has `width`. */
type Undo = (bytes: Chunk, length: number, width: number) => Chunk | Promise<Chunk>;

const onFirstNeed = (load: () => Promise<Unpack>): Undo =>
  unpackedBy(async (packed, bytes) => (await fetched(load()))(packed, bytes));

/** By their registered numbers: deflate, shuffle, Fletcher's checksum, LZF, Blosc and Zstandard. */
const filters: Record<number, Undo> = {
  1: (bytes, length) => inflateUpTo(bytes, length + checksumBytes + 1),
  2: (bytes, _, width) => unshuffleBytes(bytes, width),
  3: (bytes) => bytes.subarray(0, -checksumBytes),
  32000: unpackedBy(unpackLzf),
  32001: onFirstNeed(async () => (await import('../../codecs/blosc.ts')).unpackBlosc),
  32015: onFirstNeed(async () => (await import('../../codecs/zstd.ts')).unpackZstd),
};

const otherFilters: Record<number, string> = {
  4: 'SZIP',
  5: 'N-bit',
  6: 'scale-offset',
  307: 'bzip2',
  32004: 'LZ4',
  32008: 'bitshuffle',
  32026: 'Blosc2',
};

/** The filters from this number on are not HDF5's own, and carry their names. */
const firstNamedFilter = 256;

/** Each filter has a number, perhaps the length of a name, flags, a count of settings, the name, and the settings. */
export function filtersOf(object: Hdf5Object): Undo[] {
  const fields = object.message('filters');
  if (!fields) return [];
  const [version, count = 0] = fields.numbers(2, 1);
  fields.skip(version === 1 ? 6 : 0);
  return Array.from({ length: count }, () => {
    const id = fields.number(2);
    const nameBytes = version === 1 || id >= firstNamedFilter ? fields.number(2) : 0;
    const values = fields.skip(2).number(2);
    fields.skip(nameBytes).take(4 * values, version === 1 ? 8 : 1);
    const name = otherFilters[id] ?? `number ${id}`;
    return filters[id] ?? unsupported(`it is an HDF5 file with the filter ${name}. ${repackAdvice}`);
  });
}
