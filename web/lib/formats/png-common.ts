// What reading and writing PNG share.
import type { Place } from './planes.ts';

export const scaleKeyword = 'Unblend';

/** What Unblend records in a tEXt chunk, as JSON. A value is `offset + scale × stored`. */
export interface PngScale {
  version: 1;
  offset: number;
  scale: number;
  /** 'srgb' if the stored numbers have to be made linear first. */
  transfer: 'linear' | 'srgb';
  name?: string;
  place?: Place;
}

/** The sRGB curve and its inverse, from 0 to 1. */
export const toSrgb = (light: number): number =>
  light <= 0.0031308 ? 12.92 * light : 1.055 * light ** (1 / 2.4) - 0.055;
export const fromSrgb = (level: number): number =>
  level <= 0.04045 ? level / 12.92 : ((level + 0.055) / 1.055) ** 2.4;

const crcTable = /* @__PURE__ */ (() => {
  const table = new Int32Array(1024);
  for (let i = 0; i < 1024; i++) {
    let crc = i < 256 ? i : (table[i - 256] as number);
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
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
