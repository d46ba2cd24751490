// The files in a zip. Those that are stored are read in place, so they may be larger than memory.
import { type Bytes, bytesOf, type Chunk, checkWithin, joinBytes, longAt, textOf, viewOf } from '../bytes/bytes.ts';
import { checkUnpackedBytes, damaged, unsupported } from '../bytes/refusals.ts';
import { isZarrHeader } from '../read/zarr/names.ts';
import { deflateRatio, inflateUpTo } from './inflate.ts';

const marks = { local: 0x04034b50, entry: 0x02014b50, end: 0x06054b50, longEndLocator: 0x07064b50 };
const [stored, deflated] = [0, 8];

/** Where each kind of record keeps its fields (APPNOTE.TXT, 4.3). `end` is the length of its fixed part. */
const localPlaces = { nameLength: 26, extrasLength: 28, end: 30 };
const entryPlaces = {
  flags: 8,
  method: 10,
  checksum: 16,
  packedSize: 20,
  size: 24,
  nameLength: 28,
  extrasLength: 30,
  commentLength: 32,
  offset: 42,
  end: 46,
};
const endPlaces = { directorySize: 12, directoryOffset: 16, end: 22 };
const locatorPlaces = { longEndOffset: 8, end: 20 };
const longEndPlaces = { directorySize: 40, directoryOffset: 48, end: 56 };

/** A comment of up to this many bytes may follow the last record. */
const longestComment = 2 ** 16;
const encryptedFlag = 1;
/** A 32-bit field with this value is repeated in 64 bits, in the entry's extra field of the type `longNumbers`. */
const [tooLong, longNumbers] = [0xffffffff, 1];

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
  const length = Math.min(zip.size, locatorPlaces.end + endPlaces.end + longestComment);
  const tail = viewOf(await zip.read(zip.size - length, length));
  const word = (at: number): number => tail.getUint32(at, true);
  let end = length - endPlaces.end;
  while (end >= 0 && word(end) !== marks.end) end--;
  if (end < 0) damaged('its list of files is missing');
  const locator = end - locatorPlaces.end;
  if (locator < 0 || word(locator) !== marks.longEndLocator) {
    return zip.read(word(end + endPlaces.directoryOffset), word(end + endPlaces.directorySize));
  }
  const record = viewOf(await zip.read(longAt(tail, locator + locatorPlaces.longEndOffset), longEndPlaces.end));
  return zip.read(longAt(record, longEndPlaces.directoryOffset), longAt(record, longEndPlaces.directorySize));
}

function* entriesIn(directory: Chunk): Generator<Entry> {
  const view = viewOf(directory);
  const short = (at: number): number => view.getUint16(at, true);
  for (let at = 0; at < directory.length; ) {
    if (view.getUint32(at, true) !== marks.entry) damaged('its list of files is broken');
    const nameEnd = at + entryPlaces.end + short(at + entryPlaces.nameLength);
    const extrasEnd = nameEnd + short(at + entryPlaces.extrasLength);
    // Each extra field has a type and a length of two bytes each, and then its content.
    let extra = nameEnd;
    while (extra < extrasEnd && short(extra) !== longNumbers) extra += 4 + short(extra + 2);
    let longsRead = 0;
    const number = (field: number): number => {
      const value = view.getUint32(at + field, true);
      return value === tooLong ? longAt(view, extra + 4 + 8 * longsRead++) : value;
    };
    yield {
      name: textOf(directory.subarray(at + entryPlaces.end, nameEnd)),
      method: short(at + entryPlaces.method),
      encrypted: (short(at + entryPlaces.flags) & encryptedFlag) !== 0,
      checksum: view.getUint32(at + entryPlaces.checksum, true),
      // The 64-bit numbers come in this order.
      size: number(entryPlaces.size),
      packedSize: number(entryPlaces.packedSize),
      offset: number(entryPlaces.offset),
    };
    at = extrasEnd + short(at + entryPlaces.commentLength);
  }
}

/** A gzip header with no name and no time (RFC 1952). */
const gzipHeader = Uint8Array.of(0x1f, 0x8b, deflated, 0, 0, 0, 0, 0, 0, 0xff);

/** The first `length` bytes of an entry. It is wrapped as gzip, so that the platform's decoder compares its checksum. */
function unpack(packed: Chunk, { checksum, size }: Entry, length: number): Promise<Chunk> {
  const trailer = length > size ? [bytesOf(Uint32Array.of(checksum, size))] : [];
  return inflateUpTo(joinBytes([gzipHeader, packed, ...trailer]), length, 'gzip');
}

/** A read within this many bytes of the start does not unpack the whole entry. */
const headBytes = 4096;
/** Packed bytes that are sure to hold that much. */
const packedHeadBytes = 4 * headBytes;

/** Where an entry's data start, which only its local header tells. */
async function startOf(zip: Bytes, { name, offset }: Entry): Promise<number> {
  const local = viewOf(await zip.read(offset, localPlaces.end));
  if (local.getUint32(0, true) !== marks.local) damaged(`its list of files is wrong about ${name}`);
  const lengthAt = (at: number): number => local.getUint16(at, true);
  return offset + localPlaces.end + lengthAt(localPlaces.nameLength) + lengthAt(localPlaces.extrasLength);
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
    if (!whole && end <= headBytes && packedSize > packedHeadBytes) {
      return unpack(await readPacked(0, packedHeadBytes), entry, end);
    }
    checkUnpackedBytes(size);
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
