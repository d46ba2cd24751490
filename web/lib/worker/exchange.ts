import type { Parcel } from '../parcel.ts';
import type { TypedArray } from '../signals.ts';

export type Output = (Float32Array<ArrayBuffer> | Float64Array<ArrayBuffer>)[];

function at<T>(list: T[], index: number): T {
  const item = list[index];
  if (item === undefined) throw new RangeError(`the module asked for array ${index} of ${list.length}`);
  return item;
}

/** Up to `most` samples of a channel from `start` on: as many as lie together. */
function runOf(
  { arrays, channelCount, pieceLength }: Parcel,
  channel: number,
  start: number,
  most: number,
): TypedArray {
  if (!pieceLength) return at(arrays, channel).subarray(start, start + most);
  const piece = at(arrays, Math.floor(start / pieceLength));
  const length = piece.length / channelCount;
  const first = channel * length + (start % pieceLength);
  return piece.subarray(first, Math.min(first + most, (channel + 1) * length));
}

/** The arrays of the running call, and the functions through which wasm/arrays.go reaches them. */
export class Exchange {
  memory!: WebAssembly.Memory;
  #buffer = new ArrayBuffer(0);
  #inputs: Parcel[] = [];
  #outputs: Output[] = [];
  #room: Output = [];

  /** Offers `inputs` to the module, and returns the list that its outputs will join. The first may use `room`. */
  begin(inputs: Parcel[], room: Output = []): Output[] {
    this.#inputs = inputs;
    this.#outputs = [];
    this.#room = room;
    return this.#outputs;
  }

  /** Addresses arrive as signed 32-bit integers. */
  #view(address: number, count: number): Float64Array {
    // Growing the memory empties its old buffer.
    if (this.#buffer.byteLength === 0) this.#buffer = this.memory.buffer;
    return new Float64Array(this.#buffer, address >>> 0, count);
  }

  readonly imports = {
    read: (input: number, channel: number, start: number, address: number, count: number): void => {
      const view = this.#view(address, count);
      for (let done = 0; done < count; ) {
        const run = runOf(at(this.#inputs, input), channel, start + done, count - done);
        if (run.length === 0) throw new RangeError(`the module asked for sample ${start + done}, beyond the last`);
        view.set(run, done);
        done += run.length;
      }
    },
    readMask: (input: number, isWithin: number, address: number): void => {
      const { mask, within } = at(this.#inputs, input);
      new Uint8Array(this.memory.buffer, address >>> 0).set((isWithin ? within : mask) ?? []);
    },
    allocate: (channels: number, count: number, inPlace: number): number => {
      const { arrays: given = [], pieceLength } = this.#inputs[0] ?? {};
      const Type = given.some((array) => array instanceof Float64Array) ? Float64Array : Float32Array;
      const room = inPlace && !pieceLength ? given : this.#room.splice(0);
      const arrays = Array.from({ length: channels }, (_, c) => {
        const spare = room[c];
        return spare instanceof Type && spare.length === count ? spare : new Type(count);
      });
      return this.#outputs.push(arrays as Output) - 1;
    },
    write: (output: number, channel: number, start: number, address: number, count: number): void => {
      at(at(this.#outputs, output), channel).set(this.#view(address, count), start);
    },
  };
}
