// Microsoft's compound file [MS-CFB]: streams that are chains of sectors. They are read in place.
import { type Bytes, checkWithin, joinBytes, longAt, readWhole, utf16, viewOf } from '../../bytes/bytes.ts';
import { damaged } from '../../bytes/refusals.ts';

/** Numbers from this one on mark the end of a chain, or a sector that is in none. */
const firstMark = 0xfffffffa;
const [headerBytes, entryBytes, smallSectorBytes] = [512, 128, 64];
const streamType = 2;
/** The sizes of a sector in versions 3 and 4 of the format. */
const sectorBytes = { old: 512, new: 4096 };
/** Where the header keeps its fields. A table gives each sector's successor, and `tableSectors` lists where it lies. */
const headerPlaces = {
  sectorShift: 30,
  tableSectorCount: 44,
  directory: 48,
  smallStreamLimit: 56,
  smallTable: 60,
  moreTableSectors: 68,
  tableSectors: 76,
};
/** The same for an entry of the directory, which starts with its name. */
const entryPlaces = { nameEnd: 64, type: 66, firstSector: 116, size: 120 };

const wordsOf = (bytes: Uint8Array): Uint32Array => new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);

/** Sectors of one size, and the table that gives each one's successor. */
interface Sectors {
  file: Bytes;
  /** Where sector 0 starts. */
  start: number;
  size: number;
  next: Uint32Array;
}

function chainFrom({ next }: Sectors, first: number): number[] {
  const chain: number[] = [];
  for (let sector = first; sector < firstMark; sector = next[sector] as number) {
    if (sector >= next.length || chain.push(sector) > next.length) damaged('its table of sectors is broken');
  }
  return chain;
}

/** Without `size`, the stream is all of its chain. */
function streamOf(sectors: Sectors, chain: number[], size = chain.length * sectors.size): Bytes {
  if (size > chain.length * sectors.size) damaged('one of its parts is shorter than it says');
  return {
    name: '',
    size,
    async read(offset, length) {
      checkWithin({ size }, offset, length);
      const runs: { start: number; end: number }[] = [];
      for (let at = offset; at < offset + length; ) {
        const within = at % sectors.size;
        const start = sectors.start + (chain[Math.floor(at / sectors.size)] as number) * sectors.size + within;
        const count = Math.min(sectors.size - within, offset + length - at);
        const last = runs.at(-1);
        if (last?.end === start) last.end += count;
        else runs.push({ start, end: start + count });
        at += count;
      }
      return joinBytes(await Promise.all(runs.map(({ start, end }) => sectors.file.read(start, end - start))));
    },
  };
}

/** The header lists the first sectors of the table, and a chain of further lists gives the rest. */
async function sectorsOf(file: Bytes, header: DataView): Promise<Sectors> {
  const size = 2 ** header.getUint16(headerPlaces.sectorShift, true);
  const count = header.getUint32(headerPlaces.tableSectorCount, true);
  if (!Object.values(sectorBytes).includes(size) || count * size > file.size) damaged('its header is broken');
  const places = [...wordsOf(await file.read(headerPlaces.tableSectors, headerBytes - headerPlaces.tableSectors))];
  for (
    let sector = header.getUint32(headerPlaces.moreTableSectors, true);
    places.length < count;
    sector = places.pop() as number
  ) {
    places.push(...wordsOf(await file.read((sector + 1) * size, size)));
  }
  const sectors = { file, start: size, size, next: new Uint32Array(0) };
  return { ...sectors, next: wordsOf(await readWhole(streamOf(sectors, places.slice(0, count)))) };
}

/** The means to open each stream, by its name without its folder. */
export async function streamsOf(file: Bytes): Promise<Map<string, () => Bytes>> {
  const header = viewOf(await file.read(0, headerBytes));
  const large = await sectorsOf(file, header);
  const chained = (at: number) => readWhole(streamOf(large, chainFrom(large, header.getUint32(at, true))));
  const directory = await chained(headerPlaces.directory);
  const view = viewOf(directory);
  const entryStream = (sectors: Sectors, at: number, size?: number): Bytes =>
    streamOf(sectors, chainFrom(sectors, view.getUint32(at + entryPlaces.firstSector, true)), size);
  // Short streams lie in small sectors, within the stream of the first entry.
  const small = {
    file: entryStream(large, 0),
    start: 0,
    size: smallSectorBytes,
    next: wordsOf(await chained(headerPlaces.smallTable)),
  };
  const streams = new Map<string, () => Bytes>();
  for (let at = entryBytes; at < directory.length; at += entryBytes) {
    if (directory[at + entryPlaces.type] !== streamType) continue;
    const name = utf16(directory.subarray(at, at + entryPlaces.nameEnd)).split('\0', 1)[0] as string;
    const sizeAt = at + entryPlaces.size;
    const size = large.size === sectorBytes.old ? view.getUint32(sizeAt, true) : longAt(view, sizeAt);
    const isSmall = size < header.getUint32(headerPlaces.smallStreamLimit, true);
    streams.set(name, () => entryStream(isSmall ? small : large, at, size));
  }
  return streams;
}
