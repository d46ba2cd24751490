import { UnblendError } from './errors.ts';
import type { Progress } from './generated/types.ts';

/** Options that every call takes. */
export interface CallOptions {
  /** Aborting it rejects the call at once, with the code 'cancelled'. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** Functions on the calling thread that a job's worker may call through `host.service`. */
export type Services = Record<string, (...args: never[]) => unknown>;

export function checkCallOptions({ signal, onProgress }: CallOptions): CallOptions {
  if (signal !== undefined && typeof signal?.addEventListener !== 'function') {
    throw new UnblendError('bad-option', "The option 'signal' must be an AbortSignal.");
  }
  if (onProgress !== undefined && typeof onProgress !== 'function') {
    throw new UnblendError('bad-option', "The option 'onProgress' must be a function.");
  }
  return { signal, onProgress };
}

class Listeners extends Set<() => void> {
  /** The newest are called first: their jobs may be queued, and would start on the workers that the others free. */
  readonly callAll = (): void => {
    for (const listener of [...this].reverse()) listener();
  };
}

const listenersOf = /* @__PURE__ */ new WeakMap<AbortSignal, Listeners>();

/**
 * Calls `listener` when `signal` aborts, until the returned function is called. All the jobs of a call share one
 * event listener, since Node warns of more than ten.
 */
export function onAbort(signal: AbortSignal, listener: () => void): () => void {
  const listeners = listenersOf.get(signal) ?? new Listeners();
  listenersOf.set(signal, listeners.add(listener));
  signal.addEventListener('abort', listeners.callAll);
  return () => {
    listeners.delete(listener);
    if (listeners.size === 0) signal.removeEventListener('abort', listeners.callAll);
  };
}
