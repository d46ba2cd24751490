import { platform } from '#platform';
import { coded, UnblendError } from './errors.ts';

/** Where to find the files of `unblend/assets/`, for a content security policy that forbids `blob:` workers. */
export interface Addresses {
  /** The address of `compute.js`. */
  worker?: URL | string;
  /** The address of `files.js`, which reads and writes files. It imports the scripts beside it. */
  filesWorker?: URL | string;
  /** The address of `unblend.wasm`. */
  module?: URL | string;
}

const addresses: Partial<Record<keyof Addresses, URL>> = {};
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
    try {
      addresses[name] = address === undefined ? undefined : new URL(address, globalThis.document?.baseURI);
    } catch (cause) {
      throw coded(cause, 'bad-option', `The option '${name}' must be an address`);
    }
  }
}

export const addressOf = (name: keyof Addresses): URL | undefined => addresses[name];

async function compileEmbedded(): Promise<WebAssembly.Module> {
  const text = atob((await import('./generated/embedded-module.ts')).default);
  const packed = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) packed[i] = text.charCodeAt(i);
  const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream('gzip'));
  return WebAssembly.compile(await new Response(unpacked).arrayBuffer());
}

/** The compiled module. It is kept, so that a new worker starts quickly; a failure is not. */
export function compiledModule(): Promise<WebAssembly.Module> {
  compiled ??= (addresses.module ? platform.compile(addresses.module) : compileEmbedded()).catch((cause) => {
    compiled = undefined;
    throw coded(cause, 'worker-failed', 'The WebAssembly module could not be loaded');
  });
  return compiled;
}
