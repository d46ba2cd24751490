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

export interface Configuration extends Addresses {
  /** The most workers that compute at once, and the most that read or write. By default it is one a core, up to 8. */
  workers?: number;
}

/** Each worker keeps its own memory, and a browser's tab has only a few gigabytes. */
const mostWorkersByDefault = 8;

const addresses: Partial<Record<keyof Addresses, URL>> = {};
let loadModule: ModuleLoader | undefined;
let workers: number | undefined;
let compiled: Promise<WebAssembly.Module> | undefined;

function setAddress(name: keyof Addresses, address: URL | string | undefined): void {
  try {
    addresses[name] = address === undefined ? undefined : new URL(address, globalThis.document?.baseURI);
  } catch (cause) {
    throw coded(cause, 'bad-option', `The option '${name}' must be an address`);
  }
}

/**
 * Sets how many workers may start from now on, and makes them load their code from files that you serve.
 * Without addresses the library uses copies embedded in its own modules, which needs no bundler set-up.
 */
export function configure(given: Configuration): void {
  for (const [name, value] of Object.entries(given)) {
    switch (name) {
      case 'worker':
      case 'filesWorker':
        setAddress(name, value);
        break;
      case 'module':
        loadModule = typeof value === 'function' ? value : undefined;
        setAddress(name, loadModule ? undefined : value);
        break;
      case 'workers':
        if (value !== undefined && !(Number.isInteger(value) && value > 0)) {
          throw new UnblendError('bad-option', "The option 'workers' must be a whole number from 1.");
        }
        workers = value;
        break;
      default:
        throw new UnblendError(
          'bad-option',
          `There is an unknown option "${name}". Use worker, filesWorker, module or workers.`,
        );
    }
  }
}

export const addressOf = (name: keyof Addresses): URL | undefined => addresses[name];

/** The most workers that a pool may have. */
export const workerLimit = (): number => workers ?? Math.min(platform.cores() || 1, mostWorkersByDefault);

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
