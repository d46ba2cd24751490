// Microsoft's compound file [MS-CFB]: streams that are chains of sectors. They are read in place.
import { type Bytes, checkWithin, joinBytes, longAt, readWhole, utf16, viewOf } from '../../bytes/bytes.ts';
import { damaged } from '../../bytes/refusals.ts';

/** Numbers from this one on mark the end of a chain, or a sector that is in none. */
const firstMark = 0xfffffffa;
const [headerBytes, entryBytes, smallSectorBytes] = [512, 128, 64];
const streamType = 2;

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
  const size = 2 ** header.getUint16(30, true);
  const count = header.getUint32(44, true);
  if ((size !== 512 && size !== 4096) || count * size > file.size) damaged('its header is broken');
  const places = [...wordsOf(await file.read(76, headerBytes - 76))];
  for (let sector = header.getUint32(68, true); places.length < count; sector = places.pop() as number) {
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
  const directory = await chained(48);
  const view = viewOf(directory);
  const entryStream = (sectors: Sectors, at: number, size?: number): Bytes =>
    streamOf(sectors, chainFrom(sectors, view.getUint32(at + 116, true)), size);
  // Short streams lie in small sectors, within the stream of the first entry.
  const small = { file: entryStream(large, 0), start: 0, size: smallSectorBytes, next: wordsOf(await chained(60)) };
  const streams = new Map<string, () => Bytes>();
  for (let at = entryBytes; at < directory.length; at += entryBytes) {
    if (directory[at + 66] !== streamType) continue;
    const name = utf16(directory.subarray(at, at + 64)).split('\0', 1)[0] as string;
    const size = large.size === 512 ? view.getUint32(at + 120, true) : longAt(view, at + 120);
    streams.set(name, () => entryStream(size < header.getUint32(56, true) ? small : large, at, size));
  }
  return streams;
}
