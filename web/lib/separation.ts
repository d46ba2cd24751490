import { type Application, applicationOf, type Remix, remixedLabels, remixOf } from './application.ts';
import type { CallOptions } from './call-options.ts';
import { call, callWithOptions, onlyCallOptions, optionsOf, requestOf, send, toJson } from './client.ts';
import { UnblendError } from './errors.ts';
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
import { outputNames } from './output-names.ts';
import { copyToParcel, fillOwnBuffers, type Parcel } from './parcel.ts';
import { couldBeWhole, isSampled, needsHomography, partOf, type Sampled } from './sampling.ts';
import { laidOutLike, type Signals, type TypedArray } from './signals.ts';
import { applyTo } from './spread.ts';

export interface SeparateOptions extends ModelOptions, CallOptions {
  /** Fit only on the samples where this is not 0. The model is still applied to all. */
  within?: Uint8Array;
  /** Keep the model in IndexedDB, and reuse it for the same input and options. Off by default. */
  cache?: boolean;
  /** Let the call take the channels' memory, which may leave them empty, even if it fails. Off by default. */
  handOver?: boolean;
}

export interface Separation extends Fitted {
  sources: Signals;
}

export type { Sampled };

export interface RemixOptions extends Remix, CallOptions {}

/** Copies the recordings for a fit, and splits its options as `requestOf` does. */
function prepareFit(recordings: Signals[], options?: SeparateOptions): [Parcel[], request: string, call: CallOptions] {
  const { within, cache, handOver, ...rest } = optionsOf(options);
  if (within !== undefined && recordings.length > 1) {
    throw new UnblendError('bad-option', "The option 'within' is for one recording. Give each of several a mask.");
  }
  const inputs = recordings.map((mixed) => toInput(mixed, { within, cache, handOver }));
  const [request, own] = requestOf(rest);
  const canBeTaken = fillOwnBuffers(inputs.flatMap(({ channels }) => channels));
  return [inputs.map((input) => copyToParcel({ ...input, handOver: handOver && canBeTaken })), request, own];
}

function applyToCopy(application: Application, mixed: Signals, options?: CallOptions): Promise<TypedArray[]> {
  const own = onlyCallOptions(options);
  return applyTo(copyToParcel(toInput(mixed)), application, own);
}

/** Finds the sources of `mixed`. It is `fit` and then `apply`, with the samples copied once. */
export async function separate(mixed: Signals, options?: SeparateOptions): Promise<Separation> {
  const [inputs, request, own] = prepareFit([mixed], options);
  // A large input comes back from its fit, so that all the workers can apply the model to its pieces.
  // Any other is separated by the worker that fits it.
  const lent = inputs[0]?.pieceLength !== undefined;
  const reply = await send<Fitted>({ operation: lent ? 'fit' : 'separate', request, inputs, lent }, own);
  const { model } = reply.result;
  const [parcel] = reply.inputs;
  const channels = parcel ? await applyTo(parcel, applicationOf('apply', model), own) : reply.outputs.flat();
  return { sources: laidOutLike(mixed, channels, outputNames(model)), ...reply.result };
}

/** The part of `mixed` to fit on. Photographs and pages are read whole, since tiles of them cannot be aligned. */
async function partToFit(mixed: Sampled, options: SeparateOptions): Promise<Signals> {
  const { signal, onProgress, seed, corrections, kind, transfer, exclude, excludeRanges } = options;
  const part = await partOf(mixed, corrections, { signal, onProgress, seed });
  if (!mixed.read || !couldBeWhole(part, mixed)) return part;
  const guessed = await guessKind(part, { signal, kind, transfer, exclude, excludeRanges });
  return needsHomography(corrections, guessed, part) ? mixed.read({ signal, onProgress }) : part;
}

/** Finds the model of `mixed`, without computing the sources. Several recordings with the same channels share one. */
export async function fit(
  mixed: Signals | Sampled | (Signals | Sampled)[],
  options?: SeparateOptions,
): Promise<Fitted> {
  const recordings: Signals[] = [];
  for (const each of Array.isArray(mixed) ? mixed : [mixed]) {
    recordings.push(isSampled(each) ? await partToFit(each, optionsOf(options)) : each);
  }
  const [inputs, request, own] = prepareFit(recordings, options);
  return (await send<Fitted>({ operation: 'fit', request, inputs }, own)).result;
}

/** The kind that `fit` would take `mixed` for, with the same options. It takes a moment, and fits nothing. */
export async function guessKind(mixed: Signals | Sampled, options?: ModelOptions & CallOptions): Promise<Kind> {
  const { signal, onProgress, seed } = optionsOf(options);
  const signals = isSampled(mixed) ? await mixed.sample({ signal, onProgress, seed, rare: false }) : mixed;
  return (await callWithOptions<Kind>('guessKind', [toInput(signals)], options)).result;
}

/** The sources of `mixed` under a model, which may have been fitted on other data with the same channels. */
export async function apply(model: Model, mixed: Signals, options?: CallOptions): Promise<Signals> {
  return laidOutLike(mixed, await applyToCopy(applicationOf('apply', model), mixed, options), outputNames(model));
}

/** The channels of `mixed` again, in their own units: without some sources, or in another model's colours. */
export async function remix(model: Model, mixed: Signals, options?: RemixOptions): Promise<Signals> {
  const { drop, as, ...rest } = optionsOf(options);
  const channels = await applyToCopy(remixOf(model, { drop, as }), mixed, rest);
  const { names, channelAxis } = remixedLabels(mixed, as);
  const remixed = laidOutLike(mixed, channels, names);
  return channelAxis ? { ...remixed, channelAxis: structuredClone(channelAxis) } : remixed;
}

/** One channel: for each sample, the root mean square of what the model leaves unexplained. */
export async function residual(model: Model, mixed: Signals, options?: CallOptions): Promise<Signals> {
  return laidOutLike(mixed, await applyToCopy(applicationOf('residual', model), mixed, options), ['Residual']);
}

/** One channel, for a 'sum-to-one' model: the factor on each sample's fractions that gives back its channels. */
export async function brightness(model: Model, mixed: Signals, options?: CallOptions): Promise<Signals> {
  return laidOutLike(mixed, await applyToCopy(applicationOf('brightness', model), mixed, options), ['Brightness']);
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
  const signals = isSampled(mixed) ? await partOf(mixed, model?.corrections, { ...own, rare: false }) : mixed;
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
  await call('clearCache', '{}', [], {});
}
