import type { CallOptions } from '../call-options.ts';
import { call, onlyCallOptions, toJson } from '../client.ts';
import { UnblendError } from '../errors.ts';
import { example } from '../examples.ts';
import type { Geometry, MethodName, MixtureFacts, Outcome, Recipe } from '../generated/types.ts';
import { toInput } from '../input.ts';
import { laidOutLike, type Signals, type TypedArray } from '../signals.ts';

/** Runs one of the module's lab operations. */
export const callLab = <Result>(operation: string, request: object, options?: CallOptions, sources?: Signals) =>
  call<Result>(operation, toJson(request), sources ? [toInput(sources)] : [], onlyCallOptions(options));

/** Simulated sources. 'prints' and 'portraits' stand in for the pursuit paper's pictures. */
export type Sample = 'prints' | 'portraits' | 'pictures' | 'sounds';

export async function sample(name: Sample, options?: CallOptions): Promise<Signals> {
  if (name === 'pictures' || name === 'sounds') return (await example(name, options)).sources;
  if (name !== 'prints' && name !== 'portraits') {
    throw new UnblendError('bad-option', `There is no sample "${name}". Use prints, portraits, pictures or sounds.`);
  }
  const { result, outputs } = await callLab<number[]>(name, {}, options);
  return { channels: outputs.flat().map((picture) => new Uint8Array(picture)), shape: result };
}

const like = (sources: Signals | undefined, channels: TypedArray[]): Signals =>
  sources ? laidOutLike(sources, channels) : { channels };

export interface Mixture extends MixtureFacts {
  /** The sources, after the recipe's changes to them. */
  truth: Signals;
  mixed: Signals;
}

/** Follows a recipe, on the given sources or else on uniform ones. */
export async function mix(recipe: Recipe, sources?: Signals, options?: CallOptions): Promise<Mixture> {
  const { result, outputs } = await callLab<MixtureFacts>('mix', recipe, options, sources);
  const [truth = [], mixed = []] = outputs;
  return { ...result, truth: like(sources, truth), mixed: like(sources, mixed) };
}

export interface Trial extends Outcome {
  /** What the method found, in the truth's order and with its signs. It comes only if `show` was asked for. */
  found?: Signals;
}

/** Makes the mixture that `mix` would, in double precision, then runs a method on it and scores the result. */
export async function trial(
  request: Recipe & { method?: MethodName; show?: boolean },
  sources?: Signals,
  options?: CallOptions,
): Promise<Trial> {
  const { result, outputs } = await callLab<Outcome>('trial', request, options, sources);
  return outputs[0] ? { ...result, found: like(sources, outputs[0]) } : result;
}

/** Figure 1 of the pursuit paper. */
export const figure1 = {
  title: 'Figure 1: the mapping exposes the mixing columns',
  defaults: { samples: 600, correlation: 0, purity: 1, snr: 0, seed: 0 },
  async draw(recipe: Omit<Recipe, 'sources'>, options?: CallOptions): Promise<Geometry> {
    return (await callLab<Geometry>('geometry', { ...figure1.defaults, ...recipe, sources: 3 }, options)).result;
  },
};

/** The set-up of Figure 3 of the pursuit paper, for `mix` and `trial`. */
export const figure3: { title: string; sample: Sample; mixing: number[][]; methods: MethodName[] } = {
  title: 'Figure 3: four faces, by each method',
  sample: 'portraits',
  mixing: [
    [1.85, -0.48, -1.09, 0.81],
    [-1.48, -0.14, 2.28, 0.27],
    [2.06, 0.31, 0.23, 1.67],
    [-0.28, 0.41, 1.11, -1.47],
  ],
  methods: ['pp', 'wpsdica', 'tf', 'fippi', 'camns'],
};
