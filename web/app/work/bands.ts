// Where the data's spectra lie: along the channels or, in a table with one mixture a channel, along the samples.
import type { Model } from '../../lib/index.ts';
import type { Input } from './input.ts';
import { product } from './layout.ts';
import type { Bands } from './spectra-files.ts';

/** Whether the sources are the pure spectra, and the mixing holds the amounts. */
export const channelsAreMixtures = (model: Model | undefined): boolean => model?.spectraAlong === 'samples';

export function bandsOf({ description, channelNames }: Input, model: Model | undefined): Bands {
  if (!channelsAreMixtures(model)) return { count: channelNames.length, axis: description.channelAxis };
  return { count: product(description.shape ?? []), axis: description.axes?.[0] };
}
