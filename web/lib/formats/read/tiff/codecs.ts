// TIFF's compressions. The rare ones are loaded when a file needs them.

import type { Chunk } from '../../bytes/bytes.ts';
import { fetched, unsupported } from '../../bytes/refusals.ts';
import { deflateRatio, unpackZlib } from '../../codecs/inflate.ts';
import { unpackLzw } from '../../codecs/lzw.ts';
import { unpackPackBits } from '../../codecs/packbits.ts';
import type { JpegLayout } from './jpeg.ts';

export interface Codec {
  /** The most that its data can grow by. */
  ratio: number;
  /** Fills `bytes` with the start of a segment. Uncompressed data have no such function. */
  unpack?(packed: Chunk, bytes: Chunk, page: JpegLayout): void | Promise<void>;
}

export const compressions = { none: 1, jpeg: 7 };

const deflate: Codec = { ratio: deflateRatio, unpack: unpackZlib };
const zstd: Codec = {
  ratio: 2 ** 15,
  unpack: async (packed, bytes) => (await fetched(import('../../codecs/zstd.ts'))).unpackZstd(packed, bytes),
};

const codecs: Record<number, Codec> = {
  [compressions.none]: { ratio: 1 },
  5: { ratio: 2560, unpack: unpackLzw },
  [compressions.jpeg]: {
    ratio: 2048,
    unpack: async (packed, bytes, page) => (await fetched(import('./jpeg.ts'))).unpackJpeg(packed, bytes, page),
  },
  8: deflate,
  32773: { ratio: 64, unpack: unpackPackBits },
  32946: deflate,
  34926: zstd,
  50000: zstd,
  50013: deflate,
};

const otherCodecs: [name: string, ...codes: number[]][] = [
  ['CCITT fax', 2, 3, 4],
  ['old-style JPEG', 6],
  ['JPEG 2000', 33003, 33004, 33005, 34712],
  ['JPEG XR', 22610, 34934],
  ['JPEG XL', 50002, 52546],
  ['LERC', 34887],
  ['LZMA', 34925],
  ['PNG', 34933],
  ['WebP', 34927, 50001],
];

export function codecOf(compression: number): Codec {
  const name = otherCodecs.find((entry) => entry.includes(compression))?.[0] ?? `number ${compression}`;
  return (
    codecs[compression] ??
    unsupported(`its compression is ${name}. Save it with LZW, deflate or none, for instance with Fiji or GDAL`)
  );
}
