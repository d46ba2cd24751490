// What the axes of a bare array most likely are. NumPy and MATLAB files do not say.

import type { ReadOptions } from '../read-options.ts';
import type { Dimension } from './metadata.ts';

export interface Habits extends Pick<ReadOptions, 'channelsIn'> {
  /** MATLAB's users put y and x first. */
  format: 'npy' | 'mat';
  several: boolean;
}

/** An axis up to this long is rather the channels than the side of a picture. */
const few = 16;

function matrixAxes(rows: number, columns: number, { channelsIn, several }: Habits): string[] {
  if (!channelsIn && Math.min(rows, columns) > few && (several || rows === columns)) return ['y', 'x'];
  return (channelsIn ? channelsIn === 'rows' : rows < columns) ? ['channel', 'sample'] : ['sample', 'channel'];
}

function cubeAxes([first, middle, last]: [number, number, number], { format, several }: Habits): string[] {
  const unlike = (length: number): number => Math.abs(Math.log(length / middle));
  const short = first <= few && middle > few && last > few;
  const oddOneOut = first < Math.min(middle, last) ? unlike(first) > unlike(last) : middle === last && first !== last;
  const leads = short || (format === 'npy' && oddOneOut && (last > few || first < last));
  return leads ? [several ? 'z' : 'channel', 'y', 'x'] : ['y', 'x', 'channel'];
}

/** Names the shortest of these axes the channels, and the others as the axes of a stack. */
function stackAxes(lengths: number[], withChannels: boolean): string[] {
  const longer = lengths.filter((length) => length > 1);
  const channel = withChannels ? lengths.indexOf(longer.length > 0 ? Math.min(...longer) : 1) : -1;
  let left = lengths.length - Number(withChannels);
  return lengths.map((_, i) => (i === channel ? 'channel' : (['z', 'time'][--left] ?? `axis ${left + 3}`)));
}

function namesOf(shape: number[], habits: Habits): string[] {
  const [first = 1, second = 1, third = 1] = shape;
  if (shape.length <= 1) return ['sample'];
  if (shape.length === 2) return matrixAxes(first, second, habits);
  if (shape.length === 3) return cubeAxes([first, second, third], habits);
  if (habits.format === 'mat' && Math.min(first, second) > 4) return ['y', 'x', ...stackAxes(shape.slice(2), true)];
  const [height = 1, width = 1, last = 1] = shape.slice(-3);
  if (last <= few ? last < width : height === width && last !== width && height > few) {
    return [...stackAxes(shape.slice(0, -3), false), 'y', 'x', 'channel'];
  }
  return [...stackAxes(shape.slice(0, -2), true), 'y', 'x'];
}

export const guessAxes = (shape: number[], habits: Habits): Dimension[] =>
  namesOf(shape, habits).map((name, i) => ({ name, length: shape[i] ?? 1 }));
