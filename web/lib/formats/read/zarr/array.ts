// One array of Zarr 2 or 3: a JSON header, and a file for each chunk or for each shard of chunks.
import { sizeOf } from '../../../signals.ts';
import { type Bytes, type Chunk, readWhole } from '../../bytes/bytes.ts';
import { isNumberType, type NumberType, toNumbers, widthOf } from '../../bytes/numbers.ts';
import { damaged, unsupported } from '../../bytes/refusals.ts';
import { unpackBlosc } from '../../codecs/blosc.ts';
import { inflateUpTo, unpackZlib } from '../../codecs/inflate.ts';
import { unpackLz4 } from '../../codecs/lz.ts';
import { unpackedBy } from '../../codecs/unpack.ts';
import { unpackZstd } from '../../codecs/zstd.ts';
import { chunkedNumbers, gridOf, indexOf, permuted, type ReadChunked, transposed } from '../../data/chunked.ts';
import { keepingRecent } from '../../data/recent.ts';

/** The files of a Zarr, by their paths within it. */
export type Store = Map<string, Bytes>;

interface Named<Configuration> {
  name: string;
  configuration?: Configuration;
}

type Codec = Named<{
  endian?: string;
  order?: number[];
  chunk_shape?: number[];
  codecs?: Codec[];
  index_codecs?: Codec[];
  index_location?: string;
}>;

interface Header3 {
  shape: number[];
  data_type: string;
  fill_value: number | string | null;
  chunk_grid: Named<{ chunk_shape: number[] }>;
  chunk_key_encoding: Named<{ separator?: string }>;
  codecs: Codec[];
}

interface Header2 extends Pick<Header3, 'shape' | 'fill_value'> {
  chunks: number[];
  dtype: string;
  order: string;
  dimension_separator?: string;
  compressor: { id: string } | null;
  filters: { id: string }[] | null;
}

export interface ZarrArray {
  shape: number[];
  /** Reads it as if its axes were in `order`. */
  open(order: number[]): { read: ReadChunked; bits: number; chunkShape: number[] };
}

const advice = 'Save it again with Blosc, Zstandard or gzip alone';
const checksumBytes = 4;

export async function jsonAt<Content>(store: Store, path: string): Promise<Content | undefined> {
  const file = store.get(path);
  return file && JSON.parse(new TextDecoder().decode(await readWhole(file)));
}

/** The header of version 2 in the terms of version 3. */
function upgraded({ shape, fill_value, chunks, dtype, order, filters, compressor, ...rest }: Header2): Header3 {
  const kind = { u: 'uint', i: 'int', f: 'float' }[dtype[1] as string];
  return {
    shape,
    fill_value,
    data_type: kind ? `${kind}${8 * Number(dtype.slice(2))}` : dtype,
    chunk_grid: { name: 'regular', configuration: { chunk_shape: chunks } },
    chunk_key_encoding: { name: 'v2', configuration: { separator: rest.dimension_separator } },
    codecs: [
      ...(order === 'F' ? [{ name: 'transpose', configuration: { order: [...shape.keys()].reverse() } }] : []),
      { name: 'bytes', configuration: { endian: dtype[0] === '>' ? 'big' : 'little' } },
      ...[...(filters ?? []), ...(compressor ? [compressor] : [])].map(({ id }) => ({ name: id })),
    ],
  };
}

function numberTypeOf(name: string): NumberType {
  const [, kind = '', bits] = /^(uint|int|float)(\d+)$/.exec(name) ?? [];
  const type = `${kind[0]}${Number(bits) / 8}`;
  return isNumberType(type) ? type : unsupported(`it is a Zarr of the type ${name}. Save it as integers or floats`);
}

const unpackers: Record<string, (packed: Chunk, length: number) => Promise<Chunk>> = {
  blosc: unpackedBy(unpackBlosc),
  zstd: unpackedBy(unpackZstd),
  zlib: unpackedBy(unpackZlib),
  // The block comes after its length.
  lz4: unpackedBy((packed, bytes) => unpackLz4(packed.subarray(4), bytes)),
  gzip: (packed, length) => inflateUpTo(packed, length + 1, 'gzip'),
  crc32c: async (packed) => packed.subarray(0, -checksumBytes),
};

/** A function that turns stored bytes into `count` numbers, in their stored order. */
function decoderOf(codecs: Codec[], type: NumberType, count: number) {
  const steps = codecs
    .map(({ name }) => name.replace(/^numcodecs\./, ''))
    .filter((name) => name !== 'bytes' && name !== 'transpose')
    .map((name) => unpackers[name] ?? unsupported(`it is a Zarr with the codec "${name}". ${advice}`));
  const littleEndian = codecs.find(({ name }) => name === 'bytes')?.configuration?.endian !== 'big';
  return async (stored: Chunk) => {
    let bytes = stored;
    for (const step of steps.toReversed()) bytes = await step(bytes, count * widthOf(type));
    return toNumbers(bytes, type, littleEndian);
  };
}

/** The array's axes in the order in which a chunk stores them. */
function storedOrderOf(codecs: Codec[], rank: number): number[] {
  const plain = [...Array(rank).keys()];
  const orders = codecs.flatMap(({ name, configuration }) =>
    name === 'transpose' ? [configuration?.order ?? []] : [],
  );
  if (orders.some((order) => `${order.toSorted((a, b) => a - b)}` !== `${plain}`)) {
    damaged('its chunks have no possible order of axes');
  }
  return orders.reduce(permuted, plain);
}

type FileAt = (place: number[]) => Bytes | undefined;

/** Finds a chunk in its shard, whose index has an offset and a length for each. `grid` counts a shard's chunks. */
function shardReader(fileAt: FileAt, { configuration = {} }: Codec, grid: number[]) {
  const { index_codecs: codecs = [], index_location: location } = configuration;
  const indexBytes =
    2 * widthOf('u8') * sizeOf(grid) + (codecs.some(({ name }) => name === 'crc32c') ? checksumBytes : 0);
  const decode = decoderOf(codecs, 'u8', 2 * sizeOf(grid));
  const indexIn = keepingRecent(async (shard: Bytes) =>
    decode(await shard.read(location === 'start' ? 0 : shard.size - indexBytes, indexBytes)),
  );
  return async (place: number[]): Promise<Chunk | undefined> => {
    const shard = fileAt(place.map((at, i) => Math.floor(at / (grid[i] as number))));
    if (!shard) return undefined;
    const within = place.map((at, i) => at % (grid[i] as number));
    const [offset = 0, length = 0] = (await indexIn(shard)).subarray(2 * indexOf(within, grid));
    const neverWritten = 2 ** 64;
    return offset === neverWritten ? undefined : shard.read(offset, length);
  };
}

function openArray(store: Store, folder: string, header: Header3, order: number[]): ReturnType<ZarrArray['open']> {
  const { shape, chunk_grid: chunkGrid, chunk_key_encoding: keys, codecs } = header;
  const type = numberTypeOf(header.data_type);
  const fileShape = chunkGrid.configuration?.chunk_shape ?? unsupported('it is a Zarr with chunks of several sizes');
  const [prefix, separator] = keys.name === 'v2' ? [[], '.'] : [['c'], '/'];
  const fileAt: FileAt = (place) => {
    const joinedBy = (mark: string) => store.get(folder + [...prefix, ...place].join(mark));
    // Early versions of bioformats2raw put the chunks in folders without saying so.
    return joinedBy(keys.configuration?.separator ?? separator) ?? joinedBy('/');
  };
  const sharding = codecs.length === 1 && codecs[0]?.name === 'sharding_indexed' ? codecs[0] : undefined;
  const chunkShape = sharding?.configuration?.chunk_shape ?? fileShape;
  const chunkCodecs = sharding?.configuration?.codecs ?? codecs;
  const decode = decoderOf(chunkCodecs, type, sizeOf(chunkShape));
  const storedOrder = storedOrderOf(chunkCodecs, shape.length);
  const turn = order.map((axis) => storedOrder.indexOf(axis));
  const wholeFileAt = (place: number[]): Promise<Chunk> | undefined => {
    const file = fileAt(place);
    return file && readWhole(file);
  };
  const storedAt = sharding ? shardReader(fileAt, sharding, gridOf(fileShape, chunkShape)) : wholeFileAt;
  const chunkAt = async (place: number[]) => {
    const stored = await storedAt(shape.map((_, axis) => place[order.indexOf(axis)] as number));
    return stored && transposed(await decode(stored), permuted(chunkShape, storedOrder), turn);
  };
  const fill = Number(header.fill_value);
  const array = { shape: permuted(shape, order), chunkShape: permuted(chunkShape, order), type, fill, chunkAt };
  return { read: chunkedNumbers(array), bits: 8 * widthOf(type), chunkShape: array.chunkShape };
}

/** The array in `folder`, which ends with a slash. */
export async function arrayIn(store: Store, folder: string): Promise<ZarrArray> {
  const old = await jsonAt<Header2>(store, `${folder}.zarray`);
  const header = old ? upgraded(old) : await jsonAt<Header3>(store, `${folder}zarr.json`);
  if (!header) damaged(`its array ${folder} is missing`);
  return { shape: header.shape, open: (order) => openArray(store, folder, header, order) };
}
