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
  /** Whether it codes pictures rather than bytes. It then gives RGB for YCbCr, and has no predictor. */
  pictorial?: boolean;
  /** Fills `bytes` with the start of a segment. Uncompressed data have no such function. */
  unpack?(packed: Chunk, bytes: Chunk, page: JpegLayout): void | Promise<void>;
}

export const compressions = { none: 1, jpeg: 7 };

/** Even a module that is loaded takes a good part of a tile's time to import again. */
function importedOnce<Module>(load: () => Promise<Module>): () => Promise<Module> {
  let loaded: Module | undefined;
  return async () => {
    loaded ??= await fetched(load());
    return loaded;
  };
}

const zstdModule = importedOnce(() => import('../../codecs/zstd.ts'));
const jpegModule = importedOnce(() => import('./jpeg.ts'));
const jpeg2000Module = importedOnce(() => import('./jpeg-2000.ts'));

const deflate: Codec = { ratio: deflateRatio, unpack: unpackZlib };
const zstd: Codec = {
  ratio: 2 ** 15,
  unpack: async (packed, bytes) => (await zstdModule()).unpackZstd(packed, bytes),
};

const jpeg2000 = (yCbCr: boolean): Codec => ({
  ratio: 2 ** 16,
  pictorial: true,
  unpack: async (packed, bytes, page) => (await jpeg2000Module()).unpackJpeg2000(packed, bytes, page, yCbCr),
});

const codecs: Record<number, Codec> = {
  [compressions.none]: { ratio: 1 },
  5: { ratio: 2560, unpack: unpackLzw },
  [compressions.jpeg]: {
    ratio: 2048,
    pictorial: true,
    unpack: async (packed, bytes, page) => (await jpegModule()).unpackJpeg(packed, bytes, page),
  },
  8: deflate,
  32773: { ratio: 64, unpack: unpackPackBits },
  32946: deflate,
  33003: jpeg2000(true),
  33004: jpeg2000(false),
  33005: jpeg2000(false),
  34712: jpeg2000(false),
  34926: zstd,
  50000: zstd,
  50013: deflate,
};

const otherCodecs: [name: string, ...codes: number[]][] = [
  ['CCITT fax', 2, 3, 4],
  ['old-style JPEG', 6],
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
