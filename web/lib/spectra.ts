import type { CallOptions } from './call-options.ts';
import { call, onlyCallOptions, optionsOf, toJson } from './client.ts';
import type { Identification, KnownSource, Model } from './generated/types.ts';

/** A model's mixing columns as spectra, with the channels that it leaves out. */
async function spectraOf(model: Model): Promise<{ found: KnownSource[]; exclude: number[] }> {
  await call('check', toJson(model, 'bad-model'), [], {});
  const { mixing, weights = [], channelAxis } = model;
  const columnOf = (j: number): number[] => mixing.map((row) => row[j] as number);
  return {
    found: (mixing[0] ?? []).map((_, j) => ({ column: columnOf(j), positions: channelAxis?.values })),
    exclude: weights.flatMap((weight, channel) => (weight === 0 ? [channel] : [])),
  };
}

/** Matches found spectra, or a model's mixing columns, against a library on any grid. It gives one entry for each. */
export async function identify(
  found: Model | KnownSource[],
  library: KnownSource[],
  options?: CallOptions,
): Promise<Identification[]> {
  const own = onlyCallOptions(options);
  const spectra = Array.isArray(found) ? { found } : await spectraOf(found);
  return (await call<Identification[]>('identify', toJson({ ...spectra, library }, 'bad-input'), [], own)).result;
}

/** Resamples spectra from their own `positions` onto the channels' `positions`, as the option `known` does. */
export async function resample(
  spectra: KnownSource[],
  positions: number[],
  options?: CallOptions & {
    /** Channels that the spectra need not reach. They get 0 if they do not. */
    exclude?: number[];
  },
): Promise<KnownSource[]> {
  const { exclude, ...rest } = optionsOf(options);
  const request = toJson({ spectra, positions, exclude }, 'bad-input');
  return (await call<KnownSource[] | undefined>('resample', request, [], onlyCallOptions(rest))).result ?? [];
}
