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
