// The files in a zip. Those that are stored are read in place, so they may be larger than memory.
import { type Bytes, type Chunk, checkWithin, joinBytes, longAt, textOf, viewOf } from '../bytes/bytes.ts';
import { checkUnpacked, damaged, unsupported } from '../bytes/refusals.ts';
import { isZarrHeader } from '../read/zarr/names.ts';
import { deflateRatio, inflateUpTo } from './inflate.ts';

const Mark = { local: 0x04034b50, entry: 0x02014b50, end: 0x06054b50, longEndLocator: 0x07064b50 };
const [stored, deflated] = [0, 8];
/** In place of a number that is in a 64-bit field. */
const elsewhere = 0xffffffff;

interface Entry {
  name: string;
  method: number;
  encrypted: boolean;
  checksum: number;
  size: number;
  packedSize: number;
  /** Where its local header starts. */
  offset: number;
}

async function directoryOf(zip: Bytes): Promise<Chunk> {
  const length = Math.min(zip.size, 2 ** 16 + 42);
  const tail = viewOf(await zip.read(zip.size - length, length));
  let end = length - 22;
  while (end >= 0 && tail.getUint32(end, true) !== Mark.end) end--;
  if (end < 0) damaged('its list of files is missing');
  if (end < 20 || tail.getUint32(end - 20, true) !== Mark.longEndLocator) {
    return zip.read(tail.getUint32(end + 16, true), tail.getUint32(end + 12, true));
  }
  const record = viewOf(await zip.read(longAt(tail, end - 12), 56));
  return zip.read(longAt(record, 48), longAt(record, 40));
}

function* entriesIn(directory: Chunk): Generator<Entry> {
  const view = viewOf(directory);
  const short = (at: number): number => view.getUint16(at, true);
  for (let at = 0; at < directory.length; ) {
    if (view.getUint32(at, true) !== Mark.entry) damaged('its list of files is broken');
    const nameEnd = at + 46 + short(at + 28);
    const extrasEnd = nameEnd + short(at + 30);
    let extra = nameEnd;
    while (extra < extrasEnd && short(extra) !== 1) extra += 4 + short(extra + 2);
    let longs = 0;
    const number = (field: number): number => {
      const value = view.getUint32(at + field, true);
      return value === elsewhere ? longAt(view, extra + 4 + 8 * longs++) : value;
    };
    yield {
      name: textOf(directory.subarray(at + 46, nameEnd)),
      method: short(at + 10),
      encrypted: (short(at + 8) & 1) === 1,
      checksum: view.getUint32(at + 16, true),
      size: number(24),
      packedSize: number(20),
      offset: number(42),
    };
    at = extrasEnd + short(at + 32);
  }
}

/** The first `length` bytes of an entry. As gzip, it goes through the platform's decoder, which checks its sum. */
function unpack(packed: Chunk, { checksum, size }: Entry, length: number): Promise<Chunk> {
  const trailer = new Uint8Array(length > size ? Uint32Array.of(checksum, size).buffer : new ArrayBuffer(0));
  return inflateUpTo(
    joinBytes([Uint8Array.of(31, 139, deflated, 0, 0, 0, 0, 0, 0, 255), packed, trailer]),
    length,
    'gzip',
  );
}

/** A read within this many bytes of the start does not unpack the whole entry. */
const headBytes = 4096;

/** Where an entry's data start, which only its local header tells. */
async function startOf(zip: Bytes, { name, offset }: Entry): Promise<number> {
  const local = viewOf(await zip.read(offset, 30));
  if (local.getUint32(0, true) !== Mark.local) damaged(`its list of files is wrong about ${name}`);
  return offset + 30 + local.getUint16(26, true) + local.getUint16(28, true);
}

function bytesOfEntry(zip: Bytes, entry: Entry): Bytes {
  const { name, method, size, packedSize } = entry;
  if (entry.encrypted || (method !== stored && method !== deflated)) {
    unsupported('it is encrypted, or packed by a rare method. Unpack it first');
  }
  checkWithin(zip, entry.offset, packedSize);
  if (size > packedSize * (method === stored ? 1 : deflateRatio)) {
    damaged(`its list of files is wrong about ${name}`);
  }
  let start: number | undefined;
  const readPacked = async (offset: number, length: number): Promise<Chunk> => {
    start ??= await startOf(zip, entry);
    return zip.read(start + offset, length);
  };
  let whole: Promise<Chunk> | undefined;
  const unpackUpTo = async (end: number, wantsAll: boolean): Promise<Chunk> => {
    if (!whole && end <= headBytes && packedSize > 4 * headBytes)
      return unpack(await readPacked(0, 4 * headBytes), entry, end);
    checkUnpacked(Math.ceil(size / 4));
    const unpacking = whole ?? readPacked(0, packedSize).then((packed) => unpack(packed, entry, size + 1));
    // An entry that is read in one go is not kept, so a zip of many may be larger than memory.
    if (!wantsAll) whole = unpacking;
    return unpacking;
  };
  return {
    name,
    size,
    async read(offset, length) {
      checkWithin({ size }, offset, length);
      if (method === stored) return readPacked(offset, length);
      const part = (await unpackUpTo(offset + length, length === size)).slice(offset, offset + length);
      return part.length === length ? part : damaged('its compressed data end early');
    },
  };
}

/** The files, without folders and what an operating system has hidden among them. */
export async function unzip(zip: Bytes): Promise<Bytes[]> {
  const files: Bytes[] = [];
  for (const entry of entriesIn(await directoryOf(zip))) {
    const isHidden = /\/$|(^|\/)(\.|__MACOSX\/|Thumbs\.db$)/.test(entry.name) && !isZarrHeader(entry.name);
    if (!isHidden) files.push(bytesOfEntry(zip, entry));
  }
  return files.length > 0 ? files : unsupported('it is an empty zip');
}
