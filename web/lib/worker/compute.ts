import { moving, release } from '../buffers.ts';
import type { Progress } from '../generated/types.ts';
import { callModule, type Order, type Reply } from './engine.ts';
import { host, serve } from './host.ts';

const api = {
  async call(order: Order, watched: boolean): Promise<Reply<unknown>> {
    const onProgress = watched ? (progress: Progress): void => void host.progress(progress) : undefined;
    const { result, outputs } = await callModule(order, onProgress);
    const inputs = order.lent ? order.inputs : [];
    const returned = [...outputs.flat(), ...inputs.flatMap(({ arrays }) => arrays)];
    const kept = new Set(returned.map(({ buffer }) => buffer));
    release(order.inputs.flatMap(({ arrays }) => arrays).filter(({ buffer }) => !kept.has(buffer)));
    return moving({ result, outputs, inputs }, returned);
  },
};

export type ComputeApi = typeof api;

serve(api);
