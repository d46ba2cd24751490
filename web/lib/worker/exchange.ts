import type { Parcel } from '../parcel.ts';
import type { TypedArray } from '../signals.ts';

export type Output = (Float32Array<ArrayBuffer> | Float64Array<ArrayBuffer>)[];

function at<T>(list: T[], index: number): T {
  const item = list[index];
  if (item === undefined) throw new RangeError(`the module asked for array ${index} of ${list.length}`);
  return item;
}

/** The module's memory as each `numberType` of wasm/arrays.go. */
type Views = [Float64Array, Float32Array, Uint16Array];

const viewsOf = (buffer: ArrayBuffer): Views => [
  new Float64Array(buffer),
  new Float32Array(buffer),
  new Uint16Array(buffer),
];

/** Up to this many values, a loop is quicker than `subarray` and `set`. */
const mostLoopedValues = 48;

function copyRun(to: TypedArray, place: number, from: TypedArray, first: number, count: number): void {
  if (count > mostLoopedValues) to.set(from.subarray(first, first + count), place);
  else for (let i = 0; i < count; i++) to[place + i] = from[first + i] as number;
}

/** The arrays of the running call, and the functions through which wasm/arrays.go reaches them. */
export class Exchange {
  memory!: WebAssembly.Memory;
  #views = viewsOf(new ArrayBuffer(0));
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

  #view(type: number): TypedArray {
    // Growing the memory empties the old views.
    if (this.#views[0].length === 0) this.#views = viewsOf(this.memory.buffer);
    return at<TypedArray>(this.#views, type);
  }

  /** Addresses arrive as signed 32-bit integers, and `>>> 0` makes them unsigned. */
  readonly imports = {
    read: (input: number, channel: number, start: number, type: number, address: number, count: number): void => {
      const { arrays, channelCount, count: total, pieceLength } = at(this.#inputs, input);
      const end = start + count;
      if (end > total) throw new RangeError(`the module asked for sample ${end - 1}, beyond the last`);
      const view = this.#view(type);
      const place = (address >>> 0) / view.BYTES_PER_ELEMENT;
      if (!pieceLength) {
        copyRun(view, place, at(arrays, channel), start, count);
        return;
      }
      for (let next = start; next < end; ) {
        const piece = at(arrays, Math.floor(next / pieceLength));
        const [length, inPiece] = [piece.length / channelCount, next % pieceLength];
        const run = Math.min(end - next, length - inPiece);
        copyRun(view, place + next - start, piece, channel * length + inPiece, run);
        next += run;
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
      const first = (address >>> 0) / Float64Array.BYTES_PER_ELEMENT;
      at(at(this.#outputs, output), channel).set(this.#view(0).subarray(first, first + count), start);
    },
  };
}
