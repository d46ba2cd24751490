// Blosc 1, the usual compression of Zarr: blocks that are shuffled, and then packed by another codec.
import { type Chunk, viewOf } from '../bytes/bytes.ts';
import { damaged, unsupported } from '../bytes/refusals.ts';
import { unpackZlib } from './inflate.ts';
import { unpackBloscLz, unpackLz4 } from './lz.ts';
import { unshuffleBits, unshuffleBytes } from './shuffle.ts';
import { unpackZstd } from './zstd.ts';

const flags = { byteShuffle: 1, plainCopy: 2, bitShuffle: 4, unsplit: 16 };
const headBytes = 16;
/** A block is split into one part for each byte of a number only within these limits. */
const [widestSplit, fewestSplit] = [16, 128];

const codecs: Record<number, (packed: Chunk, bytes: Chunk) => void | Promise<void>> = {
  0: unpackBloscLz,
  1: unpackLz4,
  3: unpackZlib,
  4: unpackZstd,
};

export async function unpackBlosc(packed: Chunk, bytes: Chunk): Promise<void> {
  const view = viewOf(packed);
  const [how, width, blockBytes] = [view.getUint8(2), view.getUint8(3), view.getUint32(8, true)];
  const fits = view.getUint32(4, true) === bytes.length && view.getUint32(12, true) <= packed.length;
  if (!fits || width === 0 || blockBytes === 0) damaged('one of its chunks has the wrong size');
  if (how & flags.plainCopy) return bytes.set(packed.subarray(headBytes, headBytes + bytes.length));
  const unpack = codecs[how >> 5] ?? unsupported('its compression is Snappy. Save it with LZ4 or Zstandard');
  const splits = !(how & flags.unsplit) && width <= widestSplit && blockBytes / width >= fewestSplit;
  for (let start = 0; start < bytes.length; start += blockBytes) {
    const block = bytes.subarray(start, start + blockBytes);
    const partBytes = splits && block.length === blockBytes ? blockBytes / width : block.length;
    let at = view.getUint32(headBytes + (4 * start) / blockBytes, true);
    for (let filled = 0; filled < block.length; filled += partBytes) {
      const part = packed.subarray(at + 4, at + 4 + view.getUint32(at, true));
      if (part.length === partBytes) block.set(part, filled);
      else await unpack(part, block.subarray(filled, filled + partBytes));
      at += 4 + part.length;
    }
    if (how & flags.byteShuffle) block.set(unshuffleBytes(block, width));
    else if (how & flags.bitShuffle) block.set(unshuffleBits(block, width));
  }
}
