import type { Endpoint } from 'comlink';

/** A running worker, in a browser or in Node. */
export interface Thread {
  endpoint: Endpoint;
  /** Says whether the thread has work, and so must keep the process alive. */
  setBusy(busy: boolean): void;
  end(): void;
}

/** All that differs between a browser and Node. */
export interface Platform {
  cores(): number;
  /** Starts a worker from a module's address, or from the text of a script. */
  start(script: URL | string, onDeath: (cause: unknown) => void): Thread;
  compile(address: URL): Promise<WebAssembly.Module>;
}
