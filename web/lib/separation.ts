import type { CallOptions } from './call-options.ts';
import { call, callWithOptions, onlyCallOptions, optionsOf, toJson } from './client.ts';
import type { SampleOptions } from './formats/options.ts';
import type {
  Fitted,
  Kind,
  KnownSource,
  Model,
  ModelOptions,
  Quality,
  ReferenceOptions,
  Score,
} from './generated/types.ts';
import { toInput } from './input.ts';
import { laidOutLike, type Signals, type TypedArray } from './signals.ts';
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
  sample(options: CallOptions & SampleOptions): Promise<Signals>;
}

function fitting(operation: string, mixed: Signals, options?: SeparateOptions): Promise<Reply<Fitted>> {
  const { within, cache, ...rest } = optionsOf(options);
  return callWithOptions(operation, [toInput(mixed, { within, cache })], rest);
}

async function applying(operation: string, model: Model, mixed: Signals, options?: CallOptions): Promise<TypedArray[]> {
  const { outputs } = await call(operation, toJson(model, 'bad-model'), [toInput(mixed)], onlyCallOptions(options));
  return outputs.flat();
}

const isSampled = (x: Signals | Sampled): x is Sampled => typeof (x as Sampled)?.sample === 'function';

/** Finds the sources of `mixed`. It is `fit` and then `apply`, with the samples copied once. */
export async function separate(mixed: Signals, options?: SeparateOptions): Promise<Separation> {
  const { result, outputs } = await fitting('separate', mixed, options);
  return { sources: laidOutLike(mixed, outputs.flat(), result.model.sources), ...result };
}

/** Finds the model of `mixed`, without computing the sources. */
export async function fit(mixed: Signals | Sampled, options?: SeparateOptions): Promise<Fitted> {
  const { signal, onProgress, seed, corrections } = optionsOf(options);
  const wholeRows = Boolean(corrections?.length);
  const signals = isSampled(mixed) ? await mixed.sample({ signal, onProgress, seed, wholeRows }) : mixed;
  return (await fitting('fit', signals, options)).result;
}

/** The kind that `fit` would take `mixed` for, with the same options. It takes a moment, and fits nothing. */
export async function guessKind(mixed: Signals | Sampled, options?: ModelOptions & CallOptions): Promise<Kind> {
  const { signal, onProgress, seed } = optionsOf(options);
  const signals = isSampled(mixed) ? await mixed.sample({ signal, onProgress, seed, rare: false }) : mixed;
  return (await callWithOptions<Kind>('guessKind', [toInput(signals)], options)).result;
}

/** The sources of `mixed` under a model, which may have been fitted on other data with the same channels. */
export async function apply(model: Model, mixed: Signals, options?: CallOptions): Promise<Signals> {
  return laidOutLike(mixed, await applying('apply', model, mixed, options), model.sources);
}

/** One channel: for each sample, the root mean square of what the model leaves unexplained. */
export async function residual(model: Model, mixed: Signals, options?: CallOptions): Promise<Signals> {
  return laidOutLike(mixed, await applying('residual', model, mixed, options), ['Residual']);
}

/** One channel, for a 'sum-to-one' model: the factor on each sample's fractions that gives back its channels. */
export async function brightness(model: Model, mixed: Signals, options?: CallOptions): Promise<Signals> {
  return laidOutLike(mixed, await applying('brightness', model, mixed, options), ['Brightness']);
}

/** How well a model suits `mixed`, such as one file of a batch. */
export async function quality(
  model: Model,
  mixed: Signals | Sampled,
  options?: CallOptions & {
    /** The model's quality on the data that it was fitted on, to compare with. */
    usual?: Omit<Quality, 'warnings'>;
  },
): Promise<Quality> {
  const { usual, ...rest } = optionsOf(options);
  const own = onlyCallOptions(rest);
  const request = `{"model":${toJson(model, 'bad-model')},"usual":${usual ? toJson(usual) : null}}`;
  const wholeRows = Boolean(model?.corrections?.length);
  const signals = isSampled(mixed) ? await mixed.sample({ ...own, rare: false, wholeRows }) : mixed;
  return (await call<Quality>('quality', request, [toInput(signals)], own)).result;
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
