import { coded, UnblendError } from '../errors.ts';
import Go from '../generated/go-runtime.js';
import type { Failure, Progress } from '../generated/types.ts';
import type { Parcel } from '../parcel.ts';
import { digestOf } from './digest.ts';
import { Exchange, type Output } from './exchange.ts';
import { host } from './host.ts';

/** One call of the Go module. */
export interface Order {
  operation: string;
  /** JSON. */
  request: string;
  inputs: Parcel[];
  /** Whether the inputs are to come back with the reply. */
  lent?: boolean;
  /** Arrays that the output may use, if they have its type and length. */
  room?: Output;
}

export interface Reply<Result> {
  result: Result;
  /** The sets of channels that the operation sent, in order. */
  outputs: Output[];
  /** The inputs that were lent. */
  inputs: Parcel[];
}

/** Defined by wasm/bridge.go. */
declare const unblendCall: (
  operation: string,
  request: string,
  inputs: string,
  onProgress: ((stage: string, fraction: number) => void) | undefined,
  onReply: (reply: string) => void,
) => void;

const exchange = new Exchange();
let started: Promise<void> | undefined;
let onExit: ((cause: Error) => void) | undefined;

async function start(): Promise<void> {
  // Go's runtime logs its fatal errors, and in Node that would go to the program's own output.
  console.log = console.error;
  const go = new Go();
  const instance = await WebAssembly.instantiate(await host.module(), {
    ...go.importObject,
    unblend: exchange.imports,
  });
  exchange.memory = instance.exports.mem as WebAssembly.Memory;
  go.exit = () => onExit?.(new Error('it most likely ran out of memory'));
  void go.run(instance);
}

async function describe(input: Parcel): Promise<object> {
  return {
    ...input.description,
    channels: input.channelCount,
    count: input.count,
    isPiece: input.isPiece,
    masked: input.mask !== undefined,
    within: input.within !== undefined,
    digest: input.cache ? await digestOf(input) : '',
  };
}

/** Runs one operation of the Go module in this worker. Calls must not overlap. */
export async function callModule<Result>(
  { operation, request, inputs, room }: Order,
  onProgress?: (progress: Progress) => void,
): Promise<Omit<Reply<Result>, 'inputs'>> {
  const descriptions = JSON.stringify(await Promise.all(inputs.map(describe)));
  const tell = onProgress && ((stage: string, fraction: number): void => onProgress({ stage, fraction }));
  const outputs = exchange.begin(inputs, room);
  let text: string;
  try {
    started ??= start();
    await started;
    text = await new Promise<string>((resolve, reject) => {
      onExit = reject;
      unblendCall(operation, request, descriptions, tell, resolve);
    });
  } catch (cause) {
    throw coded(cause, 'worker-failed', 'The worker stopped. Try a smaller input');
  } finally {
    exchange.begin([]);
  }
  const { result, error } = JSON.parse(text) as { result: Result; error?: Failure };
  if (error) throw new UnblendError(error.code, error.message);
  return { result, outputs };
}
