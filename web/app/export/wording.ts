// How the methods paragraph writes numbers and channels.
import { listed } from '../ui/format.ts';
import { numberRanges } from '../ui/number-ranges.ts';
import type { Input } from '../work/input.ts';
import { fewChannels } from '../work/mixing-columns.ts';

/** One that is not a string is left out. */
export type Sentence = string | false | undefined;

const figures = new Intl.NumberFormat('en', { maximumSignificantDigits: 5, useGrouping: false });

/** One number a channel, to five figures. Longer lists are left to the model file. */
export const perChannel = (values: number[]): string =>
  values.length > fewChannels
    ? 'as in the model file'
    : `(${values.map((value) => figures.format(value + 0)).join(', ')})`;

export const channelsNamed = ({ channelNames }: Input, channels: number[]): string =>
  channels.length > fewChannels
    ? `the channels ${numberRanges(channels)}`
    : listed(channels.map((c) => channelNames[c] ?? ''));
