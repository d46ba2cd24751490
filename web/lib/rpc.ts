import { transferHandlers } from 'comlink';
import { coded, UnblendError } from './errors.ts';
import type { Failure, Progress } from './generated/types.ts';

/** What a worker may ask of the thread that started it, on behalf of the job that it is running. */
export interface Host {
  progress(progress: Progress): void;
  /** The compiled module, which outlives any worker. */
  module(): Promise<WebAssembly.Module>;
  /** Calls one of the job's own services. */
  service(name: string, ...args: unknown[]): unknown;
}

/** Makes errors keep their code between threads. Both ends call it first. */
export function carryErrorCodes(): void {
  const plain = transferHandlers.get('throw');
  if (!plain) return;
  transferHandlers.set('throw', {
    canHandle: plain.canHandle,
    serialize(thrown) {
      const { code, message, question } = coded(
        (thrown as { value: unknown }).value,
        'internal',
        'Unblend failed unexpectedly',
      );
      return [{ code, message, question }, []];
    },
    deserialize(failure) {
      const { code, message, question } = failure as Failure & Pick<UnblendError, 'question'>;
      throw new UnblendError(code, message, { question });
    },
  });
}
