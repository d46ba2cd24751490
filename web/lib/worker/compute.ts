import { transfer } from 'comlink';
import type { Progress } from '../generated/types.ts';
import type { Input } from '../input.ts';
import { callModule, type Reply } from './engine.ts';
import { host, serve } from './host.ts';

const api = {
  async call(operation: string, request: string, inputs: Input[], watched: boolean): Promise<Reply<unknown>> {
    const onProgress = watched ? (progress: Progress): void => void host.progress(progress) : undefined;
    const reply = await callModule(operation, request, inputs, onProgress);
    return transfer(
      reply,
      reply.outputs.flat().map((channel) => channel.buffer),
    );
  },
};

export type ComputeApi = typeof api;

serve(api);
