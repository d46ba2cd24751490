import { transfer } from 'comlink';
import type { TypedArray } from './signals.ts';

const buffersOf = (arrays: TypedArray[]): ArrayBuffer[] => [
  ...new Set(arrays.map(({ buffer }) => buffer as ArrayBuffer)),
];

/** Marks `message` so that these arrays in it move to the other thread, and are not copied. */
export const moving = <T>(message: T, arrays: TypedArray[]): T => transfer(message, buffersOf(arrays));

/**
 * Frees the arrays now, where the platform can. A collector is slow to notice them, since a thread that handles
 * little but large arrays makes almost no other garbage.
 */
export function release(arrays: TypedArray[]): void {
  for (const buffer of buffersOf(arrays)) (buffer as { transfer?(length: number): unknown }).transfer?.(0);
}
