// The codecs that are WebAssembly. The calling thread imports their binaries, so that no worker's script carries them.
import { host } from '../../worker/host.ts';
import type { Chunk } from '../bytes/bytes.ts';
import type { CodecName } from '../bytes/handles.ts';
import { damaged, fetched } from '../bytes/refusals.ts';

/** What starts a module that Emscripten built. */
export type Factory<Codec> = (settings: { wasmBinary: Chunk; print(): void; printErr(): void }) => Promise<Codec>;

/** Gives a function that runs `work` on the codec. A failure may leave its memory broken, so it then starts afresh. */
export function codecRunner<Codec>(name: CodecName, factory: Factory<Codec>) {
  let started: Promise<Codec> | undefined;
  const start = async (): Promise<Codec> => {
    const base64 = (await fetched(host.service('codec', name))) as string;
    const wasmBinary = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
    return factory({ wasmBinary, print() {}, printErr() {} });
  };
  return async <Result>(work: (codec: Codec) => Result): Promise<Result> => {
    started ??= start();
    try {
      return work(await started);
    } catch (error) {
      started = undefined;
      throw error;
    }
  };
}

/** A decoder from one of Cornerstone's packages. */
export interface Decoder {
  getEncodedBuffer(length: number): Uint8Array;
  decode(): void;
  getDecodedBuffer(): Uint8Array;
  delete(): void;
}

/** Fills `pixels` with the start of what a new decoder makes of `packed`, and frees the decoder. */
export function decodeInto(pixels: Chunk, packed: Chunk, decoder: Decoder): void {
  decoder.getEncodedBuffer(packed.length).set(packed);
  decoder.decode();
  const decoded = decoder.getDecodedBuffer();
  if (decoded.length < pixels.length) damaged('its compressed data are broken');
  pixels.set(new Uint8Array(decoded.buffer, decoded.byteOffset, pixels.length));
  decoder.delete();
}
