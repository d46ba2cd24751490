import { addressOf, compiledModule } from './assets.ts';
import { moving } from './buffers.ts';
import type { CallOptions } from './call-options.ts';
import { coded, UnblendError } from './errors.ts';
import type { ErrorCode } from './generated/types.ts';
import type { Input } from './input.ts';
import { copyToParcel } from './parcel.ts';
import { Pool } from './pool.ts';
import type { ComputeApi } from './worker/compute.ts';
import type { Order, Reply } from './worker/engine.ts';

const pool = /* @__PURE__ */ new Pool<ComputeApi>(
  async () => addressOf('worker') ?? (await import('./generated/embedded-compute.ts')).default,
);

/** JSON that refuses what JSON.stringify would silently drop or turn into null. */
export function toJson(value: unknown, code: ErrorCode = 'bad-option'): string {
  try {
    return JSON.stringify(value ?? {}, (key, item: unknown) => {
      if (ArrayBuffer.isView(item)) return Array.from(item as Float64Array);
      if (item === null || typeof item === 'function' || (typeof item === 'number' && !Number.isFinite(item))) {
        const where = /^\d+$/.test(key) ? 'An entry of an array' : `'${key}'`;
        throw new UnblendError(code, `${where} cannot be ${typeof item === 'function' ? 'a function' : item}.`);
      }
      return item;
    });
  } catch (cause) {
    throw coded(cause, code, 'Options and models must be plain data');
  }
}

const unknownOption = (name: string): UnblendError =>
  new UnblendError('bad-option', `There is an unknown option "${name}". Check its spelling.`);

/** Checks that a call's options are an object. */
export function optionsOf<Options extends object>(options: Options | undefined): Partial<Options> {
  if (options !== undefined && (typeof options !== 'object' || options === null || Array.isArray(options))) {
    throw new UnblendError('bad-option', 'The options must be an object.');
  }
  return options ?? {};
}

/** Checks the options of a call that takes none of its own. */
export function onlyCallOptions(options: CallOptions | undefined): CallOptions {
  const { signal, onProgress, ...rest } = optionsOf(options);
  const [unknown] = Object.keys(rest);
  if (unknown) throw unknownOption(unknown);
  return { signal, onProgress };
}

/** Has a worker carry out `order`, whose arrays move to it. */
export function send<Result>(order: Order, options: CallOptions): Promise<Reply<Result>> {
  // Compiling overlaps the worker's start. The worker asks for the result, and so meets any failure.
  compiledModule().catch(() => {});
  const arrays = [...order.inputs.flatMap((input) => input.arrays), ...(order.room ?? [])];
  const watched = options.onProgress !== undefined;
  return pool.run((worker) => worker.call(moving(order, arrays), watched) as Promise<Reply<Result>>, options);
}

/**
 * Runs an operation of the Go module in a worker, with `request` as JSON.
 * The inputs are copied before it returns, so the caller may change its own at once.
 */
export const call = <Result>(
  operation: string,
  request: string,
  inputs: Input[],
  options: CallOptions,
): Promise<Reply<Result>> => send({ operation, request, inputs: inputs.map(copyToParcel) }, options);

/** Splits a caller's options into the request for Go, which checks them, and those that every call takes. */
export function requestOf(options: CallOptions | undefined): [request: string, call: CallOptions] {
  const { signal, onProgress, ...request } = optionsOf(options);
  // Go's JSON decoder ignores case, and would take these for real options.
  const capitalised = Object.keys(request).find((name) => /^[A-Z]/.test(name));
  if (capitalised) throw unknownOption(capitalised);
  return [toJson(request), { signal, onProgress }];
}

/** As `call`, for an operation whose request is the caller's options. */
export function callWithOptions<Result>(
  operation: string,
  inputs: Input[],
  options: CallOptions | undefined,
): Promise<Reply<Result>> {
  const [request, own] = requestOf(options);
  return call(operation, request, inputs, own);
}
