// TIFF's container: a chain of directories, each a set of tags. EXIF uses it too.
import { type Bytes, type Chunk, readHead, signatureOf, textOf, viewOf } from '../../bytes/bytes.ts';
import { type NumberType, toNumbers, widthOf } from '../../bytes/numbers.ts';
import { damaged } from '../../bytes/refusals.ts';
import { fieldTypes, type Tag, tags } from './tags.ts';

interface Entry {
  type: number;
  count: number;
  /** The value if it fits here, and otherwise its offset. */
  field: Chunk;
}

const storedTypes: Record<number, NumberType> = {
  [fieldTypes.byte]: 'u1',
  [fieldTypes.text]: 'u1',
  [fieldTypes.short]: 'u2',
  [fieldTypes.long]: 'u4',
  [fieldTypes.rational]: 'u4',
  6: 'i1',
  7: 'u1',
  8: 'i2',
  9: 'i4',
  11: 'f4',
  [fieldTypes.double]: 'f8',
  13: 'u4',
  [fieldTypes.long8]: 'u8',
  17: 'i8',
  18: 'u8',
};

/** BigTIFF has this number after its mark of byte order, where TIFF has 42. */
const bigTiffVersion = 43;

const knownTags = new Set<number>(Object.values(tags));

/** An unsigned number of two, four or eight bytes. */
const unsigned = (bytes: Chunk, littleEndian: boolean): number =>
  toNumbers(bytes.slice(), `u${bytes.length}` as NumberType, littleEndian)[0] as number;

/** The tags of one page. Their values are read when they are asked for. */
export class Directory {
  readonly file: Bytes;
  readonly littleEndian: boolean;
  readonly #fieldSize: number;
  readonly #entries = new Map<number, Entry>();

  /** `fieldSize` is 4, or 8 in BigTIFF. */
  constructor(file: Bytes, littleEndian: boolean, entries: Chunk, fieldSize: number) {
    this.file = file;
    this.littleEndian = littleEndian;
    this.#fieldSize = fieldSize;
    const view = viewOf(entries);
    for (let at = 0; at < entries.length; at += 4 + 2 * fieldSize) {
      const [tag, type] = [view.getUint16(at, littleEndian), view.getUint16(at + 2, littleEndian)];
      if (!knownTags.has(tag) || this.#entries.has(tag)) continue;
      const fieldAt = at + 4 + fieldSize;
      const count = unsigned(entries.subarray(at + 4, fieldAt), littleEndian);
      this.#entries.set(tag, { type, count, field: entries.subarray(fieldAt, fieldAt + fieldSize) });
    }
  }

  /** The number of values that a tag has: 0 where it is absent. */
  count(tag: Tag): number {
    return this.#entries.get(tags[tag])?.count ?? 0;
  }

  async bytes(tag: Tag): Promise<Chunk> {
    const entry = this.#entries.get(tags[tag]);
    if (!entry) return new Uint8Array(0);
    const stored = storedTypes[entry.type] ?? damaged(`its tag ${tags[tag]} has an unknown type`);
    const length = entry.count * widthOf(stored) * (entry.type === fieldTypes.rational ? 2 : 1);
    if (length <= entry.field.length) return entry.field.slice(0, length);
    return this.file.read(unsigned(entry.field, this.littleEndian), length);
  }

  async numbers(tag: Tag): Promise<number[]> {
    const type = this.#entries.get(tags[tag])?.type;
    if (type === undefined) return [];
    const values = [...toNumbers(await this.bytes(tag), storedTypes[type] as NumberType, this.littleEndian)];
    if (type !== fieldTypes.rational) return values;
    return Array.from(
      { length: values.length / 2 },
      (_, i) => (values[2 * i] as number) / (values[2 * i + 1] as number),
    );
  }

  async number(tag: Tag, otherwise = 0): Promise<number> {
    return (await this.numbers(tag))[0] ?? otherwise;
  }

  /** The directories that hang from this one, such as the lower levels of its pyramid. */
  async subdirectories(): Promise<Directory[]> {
    const found: Directory[] = [];
    for (const offset of await this.numbers('subdirectories')) {
      if (offset > 0) found.push((await directoryAt(this.file, offset, this.littleEndian, this.#fieldSize)).directory);
    }
    return found;
  }

  async text(tag: Tag): Promise<string> {
    return textOf(await this.bytes(tag)).split('\0', 1)[0] as string;
  }
}

/** The directory at an offset, and the offset of the next. */
async function directoryAt(
  file: Bytes,
  at: number,
  littleEndian: boolean,
  fieldSize: number,
): Promise<{ directory: Directory; next: number }> {
  const countSize = fieldSize === 8 ? 8 : 2;
  const length = unsigned(await file.read(at, countSize), littleEndian) * (4 + 2 * fieldSize);
  const bytes = await file.read(at + countSize, length + fieldSize);
  const directory = new Directory(file, littleEndian, bytes.subarray(0, length), fieldSize);
  return { directory, next: unsigned(bytes.subarray(length), littleEndian) };
}

export async function* directoriesOf(file: Bytes): AsyncGenerator<Directory> {
  const head = await readHead(file, 16);
  const littleEndian = signatureOf(head, 0, 2) === 'II';
  const big = viewOf(head).getUint16(2, littleEndian) === bigTiffVersion;
  const fieldSize = big ? 8 : 4;
  const seen = new Set<number>();
  for (let at = unsigned(await file.read(fieldSize, fieldSize), littleEndian); at !== 0; ) {
    if (seen.has(at)) damaged('its pages form a loop');
    seen.add(at);
    const { directory, next } = await directoryAt(file, at, littleEndian, fieldSize);
    yield directory;
    at = next;
  }
}
