import { type Endpoint, expose, type Remote, wrap } from 'comlink';
import { carryErrorCodes, type Host } from '../rpc.ts';

carryErrorCodes();

/** In Node, platform-node.ts leaves the thread's port here. In a browser the global scope is the port. */
const port = (globalThis as { unblendPort?: Endpoint }).unblendPort ?? (globalThis as unknown as Endpoint);

/** The thread that started this worker. */
export const host: Remote<Host> = wrap<Host>(port);

/** Makes `api` what the pool's jobs call. */
export function serve(api: object): void {
  expose(api, port);
}
