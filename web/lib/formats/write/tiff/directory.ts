// Lays out one directory of a little-endian TIFF file.
import { bytesOf, type Chunk, joinBytes, utf8, viewOf } from '../../bytes/bytes.ts';
import { type FieldType, fieldTypes, type Tag, tags } from '../../read/tiff/tags.ts';

export type Field = [tag: Tag, type: FieldType, value: ArrayLike<number> | string];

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

function encoded([tag, type, value]: Field): { tag: number; type: number; count: number; bytes: Chunk } {
  const values = typeof value === 'string' ? utf8(`${value}\0`) : value;
  const array =
    type === 'rational' ? Uint32Array.from(Array.from(values).flatMap(fractionOf)) : new arrays[type](values);
  return { tag: tags[tag], type: fieldTypes[type], count: values.length, bytes: bytesOf(array) };
}

/** A directory that starts at `offset`, followed by its longer values. Its length is a multiple of 8. */
export function directoryBytes(fields: Field[], offset: number, next: number): Chunk {
  const entries = fields.map(encoded).sort((a, b) => a.tag - b.tag);
  const padded = (length: number): number => 8 * Math.ceil(length / 8);
  const table = new Uint8Array(padded(6 + 12 * entries.length));
  const view = viewOf(table);
  const parts = [table];
  let end = offset + table.length;
  view.setUint16(0, entries.length, true);
  for (const [i, { tag, type, count, bytes }] of entries.entries()) {
    const at = 2 + 12 * i;
    view.setUint16(at, tag, true);
    view.setUint16(at + 2, type, true);
    view.setUint32(at + 4, count, true);
    if (bytes.length <= 4) table.set(bytes, at + 8);
    else {
      view.setUint32(at + 8, end, true);
      parts.push(bytes, new Uint8Array(padded(bytes.length) - bytes.length));
      end += padded(bytes.length);
    }
  }
  view.setUint32(2 + 12 * entries.length, next, true);
  return joinBytes(parts);
}
