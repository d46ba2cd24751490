import { gunzipBase64 } from '#gunzip';
import { platform } from '#platform';
import { coded, UnblendError } from './errors.ts';

type ModuleLoader = () => Promise<WebAssembly.Module>;

/** Where to find the files of `unblend/assets/`, for a content security policy that forbids `blob:` workers. */
export interface Addresses {
  /** The address of `compute.js`. */
  worker?: URL | string;
  /** The address of `files.js`, which reads and writes files. It imports the scripts beside it. */
  filesWorker?: URL | string;
  /** The address of `unblend.wasm`, or a function that loads and compiles it. That is called again after a failure. */
  module?: URL | string | ModuleLoader;
}

const addresses: Partial<Record<keyof Addresses, URL>> = {};
let loadModule: ModuleLoader | undefined;
let compiled: Promise<WebAssembly.Module> | undefined;

/**
 * Makes workers that start from now on load their code from files that you serve.
 * Without it the library uses copies embedded in its own modules, which needs no bundler set-up.
 */
export function configure(given: Addresses): void {
  for (const [name, address] of Object.entries(given)) {
    if (name !== 'worker' && name !== 'filesWorker' && name !== 'module') {
      throw new UnblendError('bad-option', `There is an unknown option "${name}". Use worker, filesWorker or module.`);
    }
    if (name === 'module') {
      loadModule = typeof address === 'function' ? address : undefined;
      if (loadModule) continue;
    }
    try {
      addresses[name] = address === undefined ? undefined : new URL(address, globalThis.document?.baseURI);
    } catch (cause) {
      throw coded(cause, 'bad-option', `The option '${name}' must be an address`);
    }
  }
}

export const addressOf = (name: keyof Addresses): URL | undefined => addresses[name];

async function compile(): Promise<WebAssembly.Module> {
  if (loadModule) return loadModule();
  if (addresses.module) return platform.compile(addresses.module);
  const embedded = await import('./generated/embedded-module.ts');
  return WebAssembly.compile(await gunzipBase64(embedded.default));
}

/** The compiled module. It is kept, so that a new worker starts quickly; a failure is not. */
export function compiledModule(): Promise<WebAssembly.Module> {
  compiled ??= compile().catch((cause) => {
    compiled = undefined;
    throw coded(cause, 'worker-failed', 'The WebAssembly module could not be loaded');
  });
  return compiled;
}
