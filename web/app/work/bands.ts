// Where the data's spectra lie: along the channels or, in a table with one mixture a channel, along the samples.
import type { Axis, Model, Signals } from '../../lib/index.ts';
import type { Input } from './input.ts';
import { product, sampleCount } from './layout.ts';
import type { Bands } from './priors/spectra-files.ts';

/** Whether the sources are the pure spectra, and the mixing holds the amounts. */
export const channelsAreMixtures = (model: Model | undefined): boolean => model?.spectraAlong === 'samples';

export function bandsOf({ description, channelNames }: Input, model: Model | undefined): Bands {
  if (!channelsAreMixtures(model)) return { count: channelNames.length, axis: description.channelAxis };
  return { count: product(description.shape ?? []), axis: description.axes?.[0] };
}

/** Up to `most` spectra, from all over a table whose channels are bands. Each becomes a channel. */
export function someSpectraOf(table: Signals, axis: Axis | undefined, most: number): Signals & { names: string[] } {
  const total = sampleCount(table);
  const count = Math.min(total, most);
  const samples = Array.from({ length: count }, (_, i) => Math.floor((i * total) / count));
  return {
    channels: samples.map((t) =>
      Float64Array.from(table.channels, (band) => (table.mask?.[t] === 0 ? Number.NaN : (band[t] as number))),
    ),
    names: samples.map((t) => table.axes?.[0]?.labels?.[t] || `Sample ${t + 1}`),
    axes: [axis ?? { name: 'band' }],
  };
}
