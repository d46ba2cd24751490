import { readFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import nodeEndpoint from 'comlink/dist/esm/node-adapter.mjs';
import type { Platform } from './platform.ts';

const prelude = "globalThis.unblendPort = require('node:worker_threads').parentPort;";

export const platform: Platform = {
  cores: availableParallelism,
  start(script, onDeath) {
    const body = typeof script === 'string' ? script : `import(${JSON.stringify(script.href)})`;
    // The process's own flags, such as --input-type, must not apply to this script.
    const worker = new Worker(prelude + body, { eval: true, execArgv: [] });
    worker.on('error', onDeath).on('exit', (status) => onDeath(`it exited with status ${status}`));
    return {
      endpoint: nodeEndpoint(worker),
      setBusy: (busy) => (busy ? worker.ref() : worker.unref()),
      end: () => void worker.terminate(),
    };
  },
  compile: async (address) => WebAssembly.compile(await readFile(address)),
};
