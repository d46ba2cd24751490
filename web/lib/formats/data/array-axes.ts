// What the axes of a bare array most likely are. NumPy and MATLAB files do not say.

import type { ReadOptions } from '../read-options.ts';
import type { Dimension } from './metadata.ts';

export interface ArrayHints extends Pick<ReadOptions, 'channelsIn'> {
  /** MATLAB's users put y and x first. */
  format: 'npy' | 'mat' | 'hdf5';
  several: boolean;
}

/** An axis up to this long is more likely the channels than the side of a picture. */
export const fewChannels = 16;
/** Even in MATLAB, which puts y and x first, a leading axis up to this long is no side of a picture. */
const mostColours = 4;

function matrixAxes(rows: number, columns: number, { channelsIn, several }: ArrayHints): string[] {
  if (!channelsIn && Math.min(rows, columns) > fewChannels && (several || rows === columns)) return ['y', 'x'];
  return (channelsIn ? channelsIn === 'rows' : rows < columns) ? ['channel', 'sample'] : ['sample', 'channel'];
}

/** Bands come last, unless the first axis alone is short or, in NumPy, is the one least like the others in length. */
function cubeAxes([first, middle, last]: [number, number, number], { format, several }: ArrayHints): string[] {
  const unlike = (length: number): number => Math.abs(Math.log(length / middle));
  const short = first <= fewChannels && middle > fewChannels && last > fewChannels;
  const oddOneOut = first < Math.min(middle, last) ? unlike(first) > unlike(last) : middle === last && first !== last;
  const leads = short || (format !== 'mat' && oddOneOut && (last > fewChannels || first < last));
  return leads ? [several ? 'z' : 'channel', 'y', 'x'] : ['y', 'x', 'channel'];
}

/** Names the shortest of these axes the channels, and the others as the axes of a stack. */
function stackAxes(lengths: number[], withChannels: boolean): string[] {
  const longer = lengths.filter((length) => length > 1);
  const channel = withChannels ? lengths.indexOf(longer.length > 0 ? Math.min(...longer) : 1) : -1;
  let fromLast = lengths.length - Number(withChannels);
  return lengths.map((_, i) => {
    if (i === channel) return 'channel';
    fromLast--;
    return ['z', 'time'][fromLast] ?? `axis ${fromLast + 3}`;
  });
}

function namesOf(shape: number[], hints: ArrayHints): string[] {
  const [first = 1, second = 1, third = 1] = shape;
  if (shape.length <= 1) return ['sample'];
  if (shape.length === 2) return matrixAxes(first, second, hints);
  if (shape.length === 3) return cubeAxes([first, second, third], hints);
  if (hints.format === 'mat' && Math.min(first, second) > mostColours)
    return ['y', 'x', ...stackAxes(shape.slice(2), true)];
  const [height = 1, width = 1, last = 1] = shape.slice(-3);
  const endsWithFewChannels = last <= fewChannels && last < width;
  const endsWithBandsOfSquare = last > fewChannels && height > fewChannels && height === width && last !== width;
  if (endsWithFewChannels || endsWithBandsOfSquare) {
    return [...stackAxes(shape.slice(0, -3), false), 'y', 'x', 'channel'];
  }
  return [...stackAxes(shape.slice(0, -2), true), 'y', 'x'];
}

export const guessAxes = (shape: number[], hints: ArrayHints): Dimension[] =>
  namesOf(shape, hints).map((name, i) => ({ name, length: shape[i] ?? 1 }));
