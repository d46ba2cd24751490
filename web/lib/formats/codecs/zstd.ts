// Zstandard, by the reference decoder as the package zstddec compiles it. Only its WebAssembly is used, since its
// script fetches a data: URL, which the page's content security policy forbids.
import type { Chunk } from '../bytes/bytes.ts';
import { damaged, refuse } from '../bytes/refusals.ts';
import { codecRunner } from './webassembly.ts';

/** Zstandard's own functions. Each number is an address or a size. */
interface Zstd {
  memory: WebAssembly.Memory;
  malloc(size: number): number;
  free(address: number): void;
  ZSTD_createDCtx(): number;
  ZSTD_freeDCtx(context: number): void;
  /** Negative on an error. */
  ZSTD_decompressStream(context: number, output: number, input: number): number;
}

const run = codecRunner('zstd', async ({ wasmBinary }) => {
  const imports = { env: { emscripten_notify_memory_growth() {} } };
  return (await WebAssembly.instantiate(wasmBinary, imports)).instance.exports as unknown as Zstd;
});

/** The decoder's record of a buffer has three 32-bit words: its address, its size, and the place reached in it. */
const [recordBytes, placeOffset] = [12, 8];

/** Fills `bytes` with the start of what `packed` holds. */
export const unpackZstd = (packed: Chunk, bytes: Chunk): Promise<void> =>
  run((zstd) => {
    const input = zstd.malloc(2 * recordBytes + packed.length + bytes.length) >>> 0;
    if (input === 0) refuse('too-large', 'one of its compressed blocks is too large to unpack');
    const [output, from] = [input + recordBytes, input + 2 * recordBytes];
    const to = from + packed.length;
    new Uint32Array(zstd.memory.buffer, input).set([from, packed.length, 0, to, bytes.length, 0]);
    new Uint8Array(zstd.memory.buffer).set(packed, from);
    const reached = (record: number): number => new DataView(zstd.memory.buffer).getUint32(record + placeOffset, true);
    const context = zstd.ZSTD_createDCtx();
    // A call ends with its frame, and there may be several.
    while (reached(output) < bytes.length) {
      if (reached(input) === packed.length) damaged('its compressed data end early');
      if (zstd.ZSTD_decompressStream(context, output, input) < 0) damaged('its compressed data are broken');
    }
    bytes.set(new Uint8Array(zstd.memory.buffer, to, bytes.length));
    zstd.ZSTD_freeDCtx(context);
    zstd.free(input);
  });
