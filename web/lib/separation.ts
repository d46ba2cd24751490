import type { CallOptions } from './call-options.ts';
import { call, callWithOptions, onlyCallOptions, optionsOf, toJson } from './client.ts';
import type { Fitted, KnownSource, Model, ModelOptions, ReferenceOptions, Score } from './generated/types.ts';
import { toInput } from './input.ts';
import { laidOutLike, type Signals } from './signals.ts';
import type { Reply } from './worker/engine.ts';

export interface SeparateOptions extends ModelOptions, CallOptions {
  /** Fit only on the samples where this is not 0. The model is still applied to all. */
  within?: Uint8Array;
  /** Keep the model in IndexedDB, and reuse it for the same input and options. Off by default. */
  cache?: boolean;
}

export interface Separation extends Fitted {
  sources: Signals;
}

/** Data too large for memory, which can give a part of itself to fit on. A Dataset is one. */
export interface Sampled {
  sample(options: CallOptions & { seed?: number }): Promise<Signals>;
}

function fitting(operation: string, mixed: Signals, options?: SeparateOptions): Promise<Reply<Fitted>> {
  const { within, cache, ...rest } = optionsOf(options);
  return callWithOptions(operation, [toInput(mixed, { within, cache })], rest);
}

async function applying(operation: string, model: Model, mixed: Signals, options?: CallOptions): Promise<Signals> {
  const { outputs } = await call(operation, toJson(model, 'bad-model'), [toInput(mixed)], onlyCallOptions(options));
  return laidOutLike(mixed, outputs.flat(), operation === 'apply' ? model.sources : ['Residual']);
}

/** Finds the sources of `mixed`. It is `fit` and then `apply`, with the samples copied once. */
export async function separate(mixed: Signals, options?: SeparateOptions): Promise<Separation> {
  const { result, outputs } = await fitting('separate', mixed, options);
  return { sources: laidOutLike(mixed, outputs.flat(), result.model.sources), ...result };
}

/** Finds the model of `mixed`, without computing the sources. */
export async function fit(mixed: Signals | Sampled, options?: SeparateOptions): Promise<Fitted> {
  const { signal, onProgress, seed } = optionsOf(options);
  const isSampled = (x: Signals | Sampled): x is Sampled => typeof (x as Sampled)?.sample === 'function';
  const signals = isSampled(mixed) ? await mixed.sample({ signal, onProgress, seed }) : mixed;
  return (await fitting('fit', signals, options)).result;
}

/** The sources of `mixed` under a model, which may have been fitted on other data with the same channels. */
export function apply(model: Model, mixed: Signals, options?: CallOptions): Promise<Signals> {
  return applying('apply', model, mixed, options);
}

/** One channel: for each sample, the root mean square of what the model leaves unexplained. */
export function residual(model: Model, mixed: Signals, options?: CallOptions): Promise<Signals> {
  return applying('residual', model, mixed, options);
}

/** Measures one source's mixing column, for the option `known`, from a single-dye control, a spectrum or a region. */
export async function reference(
  control: Signals,
  options?: ReferenceOptions &
    CallOptions & {
      /** Not 0 where the source is alone. Without it, all of `control` must hold only that source. */
      within?: Uint8Array;
    },
): Promise<KnownSource> {
  const { within, ...rest } = optionsOf(options);
  return (await callWithOptions<KnownSource>('reference', [toInput(control, { within })], rest)).result;
}

/** Compares estimated sources with true ones, whatever their order, sign and scale. */
export async function score(
  truth: Signals,
  estimate: Signals,
  options?: CallOptions & {
    /** Remove each source's mean first. */
    centred?: boolean;
  },
): Promise<Score> {
  return (await callWithOptions<Score>('score', [toInput(truth), toInput(estimate)], options)).result;
}

/** Empties the store that the option `cache` fills. */
export async function clearCache(): Promise<void> {
  await call('forget', '{}', [], {});
}
