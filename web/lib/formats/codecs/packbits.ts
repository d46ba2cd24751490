// PackBits run-length coding (TIFF 6.0, section 9).
import type { Chunk } from '../bytes/bytes.ts';
import { damaged } from '../bytes/refusals.ts';

export function unpackPackBits(packed: Chunk, bytes: Chunk): void {
  for (let from = 0, at = 0; at < bytes.length; ) {
    const header = packed[from++] ?? damaged('its compressed data end early');
    if (header < 128) {
      const end = Math.min(at + header + 1, bytes.length);
      if (from + end - at > packed.length) damaged('its compressed data end early');
      while (at < end) bytes[at++] = packed[from++] as number;
    } else if (header > 128) {
      bytes.fill(packed[from++] ?? damaged('its compressed data end early'), at, at + 257 - header);
      at += 257 - header;
    }
  }
}
