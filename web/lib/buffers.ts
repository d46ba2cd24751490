import { transfer } from 'comlink';
import type { TypedArray } from './signals.ts';

const buffersOf = (arrays: TypedArray[]): ArrayBuffer[] => [
  ...new Set(arrays.map(({ buffer }) => buffer as ArrayBuffer)),
];

/** Marks `message` so that these arrays in it move to the other thread, and are not copied. */
export const moving = <T>(message: T, arrays: TypedArray[]): T => transfer(message, buffersOf(arrays));

/**
 * Frees the arrays now, by moving them into a message that no one receives. A collector is slow to notice them, and
 * each thread would keep up to 100 MB. `ArrayBuffer.transfer(0)` will not do: Chromium then keeps what came in a message.
 */
export function release(arrays: TypedArray[]): void {
  if (arrays.length === 0) return;
  const { port1, port2 } = new MessageChannel();
  port1.postMessage(null, buffersOf(arrays));
  port2.close();
  port1.close();
}
