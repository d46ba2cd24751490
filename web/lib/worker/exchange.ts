import type { Input } from '../input.ts';

export type Output = (Float32Array<ArrayBuffer> | Float64Array<ArrayBuffer>)[];

function at<T>(list: T[], index: number): T {
  const item = list[index];
  if (item === undefined) throw new RangeError(`the module asked for array ${index} of ${list.length}`);
  return item;
}

/** The arrays of the running call, and the functions through which wasm/arrays.go reaches them. */
export class Exchange {
  memory!: WebAssembly.Memory;
  #buffer = new ArrayBuffer(0);
  #inputs: Input[] = [];
  #outputs: Output[] = [];

  /** Offers `inputs` to the module, and returns the list that its outputs will join. */
  begin(inputs: Input[]): Output[] {
    this.#inputs = inputs;
    this.#outputs = [];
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
      this.#view(address, count).set(at(at(this.#inputs, input).channels, channel).subarray(start, start + count));
    },
    readMask: (input: number, isWithin: number, address: number): void => {
      const { mask, within } = at(this.#inputs, input);
      new Uint8Array(this.memory.buffer, address >>> 0).set((isWithin ? within : mask) ?? []);
    },
    allocate: (channels: number, count: number, inPlace: number): number => {
      const given = this.#inputs[0]?.channels ?? [];
      const Type = given.some((channel) => channel instanceof Float64Array) ? Float64Array : Float32Array;
      const arrays = Array.from({ length: channels }, (_, c) => {
        const spare = given[c];
        return inPlace && spare instanceof Type && spare.length === count ? spare : new Type(count);
      });
      return this.#outputs.push(arrays as Output) - 1;
    },
    write: (output: number, channel: number, start: number, address: number, count: number): void => {
      at(at(this.#outputs, output), channel).set(this.#view(address, count), start);
    },
  };
}
