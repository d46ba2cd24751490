// The plain statistics of a rectangle of pixels.
import type { Signals } from '../../lib/index.ts';
import { pause } from '../ui/pause.ts';
import { planeSize } from '../work/layout.ts';
import type { Rectangle } from '../work/windows.ts';

export interface Statistics {
  count: number;
  mean: number;
  /** The standard deviation of a sample, as Fiji gives it. */
  deviation: number;
  least: number;
  most: number;
}

function statisticsOf(x: Signals, channel: number, { left, top, width, height }: Rectangle): Statistics {
  const [values = [], size] = [x.channels[channel], planeSize(x)];
  let [count, mean, squares, least, most] = [0, 0, 0, Infinity, -Infinity];
  // A colour picture's channel holds three planes.
  for (let plane = 0; plane < values.length; plane += size.width * size.height) {
    for (let y = top; y < top + height; y++) {
      const start = plane + y * size.width + left;
      for (let t = start; t < start + width; t++) {
        const value = values[t] as number;
        if (Number.isNaN(value) || x.mask?.[t] === 0) continue;
        // Welford's update, which a large offset does not spoil.
        const step = value - mean;
        mean += step / ++count;
        squares += step * (value - mean);
        if (value < least) least = value;
        if (value > most) most = value;
      }
    }
  }
  const deviation = count > 1 ? Math.sqrt(squares / (count - 1)) : Number.NaN;
  return { count, mean: count > 0 ? mean : Number.NaN, deviation, least, most };
}

/** One entry for each channel. Missing samples take no part. */
export async function statisticsIn(x: Signals, rectangle: Rectangle): Promise<Statistics[]> {
  const all: Statistics[] = [];
  for (const channel of x.channels.keys()) {
    await pause();
    all.push(statisticsOf(x, channel, rectangle));
  }
  return all;
}
