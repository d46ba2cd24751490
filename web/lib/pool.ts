import { expose, type Remote, wrap } from 'comlink';
import { platform } from '#platform';
import { compiledModule, workerLimit } from './assets.ts';
import { type CallOptions, checkCallOptions, onAbort, type Services } from './call-options.ts';
import { cancelled, coded, type UnblendError } from './errors.ts';
import type { Thread } from './platform.ts';
import { carryErrorCodes, type Host } from './rpc.ts';

interface Job<Api> extends CallOptions {
  task(worker: Remote<Api>): Promise<unknown>;
  services: Services;
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

interface Slot<Api> {
  started: Promise<Remote<Api>>;
  thread?: Thread;
  job?: Job<Api>;
}

/**
 * Runs jobs on up to `workerLimit` workers, each started when first needed.
 *
 * Busy Go sees no message, so a running job is cancelled by ending its worker. Jobs wait here, not in the
 * workers, so that this costs no other job.
 */
export class Pool<Api> {
  readonly #script: () => Promise<URL | string>;
  readonly #slots = new Set<Slot<Api>>();
  readonly #waiting = new Set<Job<Api>>();

  constructor(script: () => Promise<URL | string>) {
    this.#script = script;
  }

  async run<T>(task: (worker: Remote<Api>) => Promise<T>, options: CallOptions, services: Services = {}): Promise<T> {
    const { signal, onProgress } = checkCallOptions(options);
    let stopListening: (() => void) | undefined;
    try {
      return await new Promise<T>((resolve, reject) => {
        const job: Job<Api> = { task, services, onProgress, resolve, reject };
        const cancel = (): void => this.#abandon(job, cancelled(signal?.reason));
        if (signal?.aborted) return cancel();
        stopListening = signal && onAbort(signal, cancel);
        this.#waiting.add(job);
        this.#dispatch();
      });
    } finally {
      stopListening?.();
    }
  }

  #dispatch(): void {
    for (const job of this.#waiting) {
      const idle = [...this.#slots].filter((each) => !each.job);
      if (this.#slots.size - idle.length >= workerLimit()) return;
      const slot = idle[0] ?? this.#addSlot();
      this.#waiting.delete(job);
      void this.#work(slot, job);
    }
  }

  async #work(slot: Slot<Api>, job: Job<Api>): Promise<void> {
    slot.job = job;
    try {
      const worker = await slot.started;
      slot.thread?.setBusy(true);
      job.resolve(await job.task(worker));
    } catch (cause) {
      const error = coded(cause, 'worker-failed', 'The worker could not be used');
      job.reject(error);
      if (error.code === 'worker-failed' || error.code === 'internal') this.#remove(slot);
    }
    slot.job = undefined;
    slot.thread?.setBusy(false);
    this.#dispatch();
  }

  #addSlot(): Slot<Api> {
    const start = (script: URL | string): Remote<Api> => {
      if (!this.#slots.has(slot)) throw new Error('its job was cancelled');
      carryErrorCodes();
      slot.thread = platform.start(script, (cause) => {
        slot.job?.reject(coded(cause, 'worker-failed', 'The worker stopped'));
        this.#remove(slot);
      });
      expose(this.#hostFor(slot), slot.thread.endpoint);
      return wrap<Api>(slot.thread.endpoint);
    };
    const slot: Slot<Api> = { started: this.#script().then(start) };
    this.#slots.add(slot);
    return slot;
  }

  #hostFor(slot: Slot<Api>): Host {
    return {
      module: compiledModule,
      progress: (progress) => {
        const { job } = slot;
        try {
          job?.onProgress?.(progress);
        } catch (cause) {
          if (job) this.#abandon(job, coded(cause, 'cancelled', 'The call was cancelled, because onProgress threw'));
        }
      },
      service: (name, ...args) => slot.job?.services[name]?.(...(args as never[])),
    };
  }

  #abandon(job: Job<Api>, error: UnblendError): void {
    job.reject(error);
    this.#waiting.delete(job);
    for (const slot of this.#slots) if (slot.job === job) this.#remove(slot);
  }

  #remove(slot: Slot<Api>): void {
    if (!this.#slots.delete(slot)) return;
    slot.job = undefined;
    slot.thread?.end();
    this.#dispatch();
  }
}
