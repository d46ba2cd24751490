import { availableParallelism, totalmem } from 'node:os';
import { configure } from '../lib/index.ts';

/** About the most that one recording takes while it is streamed. */
const bytesForEachJob = 2 ** 30;

/** Lets the library use so many cores, by default all that there is memory for, and returns their number. */
export function useCores(asked: number | undefined): number {
  // A job runner or a container may allow less than the machine has.
  const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  const workers = asked ?? Math.max(1, Math.min(availableParallelism(), Math.floor(memory / bytesForEachJob)));
  configure({ workers });
  return workers;
}
