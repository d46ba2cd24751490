// What the readers of microscopes' files share: from axes and channels to a Stack.
import { sizeOf } from '../../signals.ts';
import { damaged } from '../bytes/refusals.ts';
import type { Dimension, Metadata } from './metadata.ts';
import { type Context, checkChannelCount, lengthsOf, relabel, type Stack } from './stack.ts';
import { spacing, tidy } from './units.ts';

export interface Channel {
  name?: string;
  /** Of the emitted light, in nanometres. 0 or NaN stands for unknown. */
  wavelength?: number;
  /** Whether it records transmitted light, which is no mixture of dyes. */
  transmitted?: boolean;
}

export interface MicroscopeImage extends Pick<Stack, 'read' | 'bandRows'> {
  /** All its axes, with y and x last. */
  axes: Dimension[];
  /** Describes an entry of the axes named 'channel'. */
  channelAt(index: number): Channel;
  metadata: Metadata;
}

export const inMicrometres = (step: unknown): Pick<Dimension, 'step' | 'unit'> =>
  spacing(tidy(Math.abs(Number(step))), 'µm');

export const colourAxis = (samples: number): Dimension[] => (samples === 3 ? [{ name: 'colour', length: 3 }] : []);

/** A fit knows transmitted light by the channel's name, so the name is made to say it. */
export function channelNames(channels: Channel[]): string[] | undefined {
  const hasDyes = channels.some(({ transmitted }) => !transmitted);
  if (!channels.some(({ name, transmitted }) => name || (transmitted && hasDyes))) return undefined;
  return channels.map(({ name, transmitted }, c) => {
    const known = name || `Channel ${c + 1}`;
    return transmitted && hasDyes && !/\btrans\b/i.test(known) ? `${known} (trans)` : known;
  });
}

export function checkAxes(axes: Dimension[]): void {
  if (!axes.every(({ length }) => Number.isSafeInteger(length) && length > 0)) {
    damaged('its header describes no possible picture');
  }
}

export function microscopeStack(image: MicroscopeImage, context: Context): Stack {
  const { axes, channelAt, read, bandRows } = image;
  checkAxes(axes);
  const count = sizeOf(lengthsOf(axes.filter(({ name }) => name === 'channel')));
  checkChannelCount(count);
  const colour = axes.some(({ name }) => name === 'colour');
  const channels = colour && count === 1 ? [] : Array.from({ length: count }, (_, c) => channelAt(c));
  const wavelengths = channels.map(({ wavelength = 0 }) => (wavelength > 0 ? tidy(wavelength) : null));
  const values = wavelengths.filter((value) => value !== null);
  const partly = values.length > 0 && values.length < count;
  const stack: Stack = {
    layers: axes.slice(0, -2).filter(({ length }) => length > 1),
    plane: axes.slice(-2),
    names: channelNames(channels),
    channelAxis: values.length === count ? { name: 'wavelength', unit: 'nm', values } : undefined,
    bandRows,
    metadata: { ...image.metadata, colour, ...(partly && { wavelengths }) },
    read,
  };
  return relabel(stack, context.axes);
}
