// The CRC-32 of PNG chunks and zip entries.

const polynomial = 0xedb88320;

/** Four tables of 256 entries ("slicing by four"). Table k has the remainder of a byte that k zero bytes follow. */
const crcTable = /* @__PURE__ */ (() => {
  const table = new Int32Array(1024);
  for (let i = 0; i < 1024; i++) {
    let crc = i < 256 ? i : (table[i - 256] as number);
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? polynomial : 0);
    table[i] = crc;
  }
  return table;
})();

/** The checksum of a chunk, taken four bytes at a time. */
export function crc32(bytes: Uint8Array): number {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const table = crcTable;
  let [crc, at] = [-1, 0];
  for (const end = bytes.length - 3; at < end; at += 4) {
    crc ^= view.getInt32(at, true);
    crc =
      (table[768 + (crc & 255)] as number) ^
      (table[512 + ((crc >>> 8) & 255)] as number) ^
      (table[256 + ((crc >>> 16) & 255)] as number) ^
      (table[crc >>> 24] as number);
  }
  for (; at < bytes.length; at++) crc = (crc >>> 8) ^ (table[(crc ^ view.getUint8(at)) & 255] as number);
  return ~crc >>> 0;
}
