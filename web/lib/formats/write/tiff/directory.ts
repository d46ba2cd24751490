// Lays out the header and the directories of a little-endian TIFF or BigTIFF file.
import { bytesOf, type Chunk, joinBytes, utf8, viewOf } from '../../bytes/bytes.ts';
import { type FieldType, fieldTypes, type Tag, tags } from '../../read/tiff/tags.ts';

/** Values that are written later in the file than their directory. */
interface Elsewhere {
  offset: number;
  count: number;
}

export type Field = [tag: Tag, type: FieldType, value: ArrayLike<number> | string | Elsewhere];

/** The values of the tag SampleFormat. */
export const sampleFormats = { unsigned: 1, float: 3 };

const arrays = { byte: Uint8Array, text: Uint8Array, short: Uint16Array, long: Uint32Array, double: Float64Array };

/** A fraction of 32-bit integers that is as near to `value` as they allow: a convergent of its continued fraction. */
function fractionOf(value: number): number[] {
  let [above, below, aboveBefore, belowBefore] = [1, 0, 0, 1];
  for (let rest = value; above / below !== value; rest = 1 / (rest % 1)) {
    const next = [Math.floor(rest) * above + aboveBefore, Math.floor(rest) * below + belowBefore] as const;
    if (!next.every((term) => term < 2 ** 31)) break;
    [above, below, aboveBefore, belowBefore] = [...next, above, below];
  }
  return [above, below];
}

function arrayOf(type: FieldType, values: ArrayLike<number>): ArrayBufferView {
  if (type === 'rational') return Uint32Array.from(Array.from(values).flatMap(fractionOf));
  return type === 'long8' ? BigUint64Array.from(Array.from(values, BigInt)) : new arrays[type](values);
}

/** 'II' for little-endian, the version (42, or 43 and the size of an offset), and the offset of the first directory. */
export const headerBytes = (big: boolean): Chunk =>
  big
    ? Uint8Array.of(0x49, 0x49, 43, 0, 8, 0, 0, 0, 16, 0, 0, 0, 0, 0, 0, 0)
    : Uint8Array.of(0x49, 0x49, 42, 0, 8, 0, 0, 0);

/** A directory that starts at `offset`, followed by its longer values. Its length is a multiple of 8. */
export function directoryBytes(fields: Field[], offset: number, next: number, big = false): Chunk {
  const [countSize, fieldSize] = big ? [8, 8] : [2, 4];
  const entrySize = 4 + 2 * fieldSize;
  const padded = (length: number): number => 8 * Math.ceil(length / 8);
  const table = new Uint8Array(padded(countSize + entrySize * fields.length + fieldSize));
  const view = viewOf(table);
  const setField = (at: number, value: number): void =>
    big ? view.setBigUint64(at, BigInt(value), true) : view.setUint32(at, value, true);
  const parts = [table];
  let end = offset + table.length;
  view.setUint16(0, fields.length, true);
  for (const [i, [tag, type, value]] of fields.toSorted(([a], [b]) => tags[a] - tags[b]).entries()) {
    const at = countSize + entrySize * i;
    const valueAt = at + 4 + fieldSize;
    const values = typeof value === 'string' ? utf8(`${value}\0`) : value;
    view.setUint16(at, tags[tag], true);
    view.setUint16(at + 2, fieldTypes[type], true);
    if ('offset' in values) {
      setField(at + 4, values.count);
      setField(valueAt, values.offset);
      continue;
    }
    const bytes = bytesOf(arrayOf(type, values));
    setField(at + 4, values.length);
    if (bytes.length <= fieldSize) table.set(bytes, valueAt);
    else {
      setField(valueAt, end);
      parts.push(bytes, new Uint8Array(padded(bytes.length) - bytes.length));
      end += padded(bytes.length);
    }
  }
  setField(countSize + entrySize * fields.length, next);
  return joinBytes(parts);
}
