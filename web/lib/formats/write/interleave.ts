import type { TypedArray } from '../../signals.ts';
import { copier } from '../bytes/numbers.ts';
import { arrayLike } from '../data/source.ts';

/** Channels of one type as one array, in which they take turns at runs of `run` samples. */
export function interleaved(channels: TypedArray[], run = 1): TypedArray {
  const first = channels[0] as TypedArray;
  const whole = arrayLike(first, first.length * channels.length);
  for (const [c, channel] of channels.entries()) {
    if (run === 1) copier(whole, channel, 1, channels.length)(c, 0, channel.length);
    else
      for (let t = 0; t < channel.length; t += run)
        whole.set(channel.subarray(t, t + run), t * channels.length + c * run);
  }
  return whole;
}
