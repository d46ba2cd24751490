// Blosc 1, the usual compression of Zarr: blocks that are shuffled, and then packed by another codec.
import { type Chunk, viewOf } from '../bytes/bytes.ts';
import { damaged, unsupported } from '../bytes/refusals.ts';
import { unpackZlib } from './inflate.ts';
import { unpackBloscLz, unpackLz4 } from './lz.ts';
import { unshuffleBits, unshuffleBytes } from './shuffle.ts';
import type { Unpack } from './unpack.ts';
import { unpackZstd } from './zstd.ts';

const flags = { byteShuffle: 1, plainCopy: 2, bitShuffle: 4, unsplit: 16 };
/** Where the header keeps its fields. The offset of each block follows them. */
const places = { flags: 2, width: 3, unpackedBytes: 4, blockBytes: 8, packedBytes: 12, end: 16 };
/** The codec's number is in the flags from this bit on. */
const codecBit = 5;
/** A block is split into one part for each byte of a number only within these limits. */
const [widestSplit, fewestSplit] = [16, 128];

const codecs: Record<number, Unpack> = {
  0: unpackBloscLz,
  1: unpackLz4,
  3: unpackZlib,
  4: unpackZstd,
};

export async function unpackBlosc(packed: Chunk, bytes: Chunk): Promise<void> {
  const view = viewOf(packed);
  const [used, width] = [view.getUint8(places.flags), view.getUint8(places.width)];
  const word = (at: number): number => view.getUint32(at, true);
  const blockBytes = word(places.blockBytes);
  const fits = word(places.unpackedBytes) === bytes.length && word(places.packedBytes) <= packed.length;
  if (!fits || width === 0 || blockBytes === 0) damaged('one of its chunks has the wrong size');
  if (used & flags.plainCopy) return bytes.set(packed.subarray(places.end, places.end + bytes.length));
  const unpack = codecs[used >> codecBit] ?? unsupported('its compression is Snappy. Save it with LZ4 or Zstandard');
  const splits = !(used & flags.unsplit) && width <= widestSplit && blockBytes / width >= fewestSplit;
  const shuffled = used & flags.byteShuffle ? new Uint8Array(Math.min(blockBytes, bytes.length)) : undefined;
  for (let start = 0; start < bytes.length; start += blockBytes) {
    const result = bytes.subarray(start, start + blockBytes);
    const block = shuffled?.subarray(0, result.length) ?? result;
    const partBytes = splits && block.length === blockBytes ? blockBytes / width : block.length;
    // Each part comes after its length, and is stored as it is where packing would not shorten it.
    let at = word(places.end + (4 * start) / blockBytes);
    for (let filled = 0; filled < block.length; filled += partBytes) {
      const part = packed.subarray(at + 4, at + 4 + word(at));
      if (part.length === partBytes) block.set(part, filled);
      else await unpack(part, block.subarray(filled, filled + partBytes));
      at += 4 + part.length;
    }
    if (shuffled) unshuffleBytes(block, width, result);
    else if (used & flags.bitShuffle) result.set(unshuffleBits(block, width));
  }
}
