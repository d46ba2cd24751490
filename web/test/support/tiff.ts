/** A little-endian TIFF of one 16-bit grey page, made by hand from strips that are already compressed. */
export function tiffOf(
  width: number,
  height: number,
  rowsPerStrip: number,
  compression: number,
  strips: Uint8Array[],
): Blob {
  const longs = (values: number[]): Uint32Array => Uint32Array.from(values);
  const count = strips.length;
  const listsAt = 8 + 2 + 8 * 12 + 4;
  let end = listsAt + 8 * count;
  const lengths = strips.map(({ length }) => length);
  const offsets = lengths.map((length) => {
    end += length;
    return end - length;
  });
  const entry = (tag: number, value: number, values = 1): Uint32Array => longs([tag + (4 << 16), values, value]);
  return new Blob([
    'II*\0',
    longs([8]),
    Uint16Array.of(8),
    entry(256, width),
    entry(257, height),
    entry(258, 16),
    entry(259, compression),
    entry(262, 1),
    entry(273, count > 1 ? listsAt : offsets[0], count),
    entry(278, rowsPerStrip),
    entry(279, count > 1 ? listsAt + 4 * count : lengths[0], count),
    longs([0, ...offsets, ...lengths]),
    ...strips,
  ]);
}

/** TIFF's LZW, by the plain algorithm of its specification. */
export function lzw(bytes: Uint8Array): Uint8Array {
  const table = new Map<number, number>();
  let bits = (256).toString(2);
  const put = (code: number): void => {
    bits += code.toString(2).padStart((258 + table.size).toString(2).length, '0');
  };
  let prefix = bytes[0];
  for (const byte of bytes.subarray(1)) {
    const known = table.get(prefix * 256 + byte);
    if (known === undefined) {
      put(prefix);
      table.set(prefix * 256 + byte, 258 + table.size);
      if (table.size === 4094 - 258) {
        put(256);
        table.clear();
      }
    }
    prefix = known ?? byte;
  }
  put(prefix);
  return Uint8Array.from(bits.match(/.{1,8}/g) ?? [], (byte) => Number.parseInt(byte.padEnd(8, '0'), 2));
}
