// Arrays that Python's tifffile wrote. The first page of each gives its shape, and perhaps letters for its axes.

import { sizeOf } from '../../../signals.ts';
import { damaged } from '../../bytes/refusals.ts';
import { fewChannels } from '../../data/array-axes.ts';
import type { Dimension } from '../../data/metadata.ts';
import type { Directory } from './directory.ts';
import { planeCount, type Series, unexplained } from './series.ts';

interface Shaped {
  shape: number[];
  letters: string;
  /** Whether only the first page has a directory. */
  truncated: boolean;
}

const axisNames: Record<string, string> = {
  C: 'channel',
  E: 'channel',
  S: 'channel',
  Z: 'z',
  T: 'time',
  R: 'position',
  M: 'tile',
};

async function shapedOf(directory: Directory): Promise<Shaped | undefined> {
  const description = await directory.text('description');
  const list = /^(?:shape=\(|\{.*?"shape": ?\[)([\d, ]+)/.exec(description)?.[1];
  if (!list) return undefined;
  const shape = (list.match(/\d+/g) ?? []).map(Number);
  const letters = /"axes": ?"(\w+)"/.exec(description)?.[1]?.toUpperCase() ?? '';
  return {
    shape,
    letters: letters.length === shape.length ? letters : '',
    truncated: /"truncated": ?true/.test(description),
  };
}

/** Names the axes that have no letter. Unless something else is the channels, the shortest of them is. */
function named(axes: Dimension[], channelsElsewhere: boolean): Pick<Series, 'axes' | 'notes'> {
  const open = axes.filter(({ name, length }) => name === '' && length > 1);
  const hasChannels = channelsElsewhere || axes.some(({ name }) => name === 'channel');
  const shortest = hasChannels ? undefined : open.toReversed().sort((a, b) => a.length - b.length)[0];
  const spare = ['time', 'z'].filter((name) => !axes.some((axis) => axis.name === name));
  const nameOf = (axis: Dimension): string =>
    axis === shortest || open.length === 1 ? 'page' : (open.includes(axis) && spare.pop()) || 'position';
  const guess = `The file does not name its axes. The one of length ${shortest?.length} is taken for the channels.`;
  return {
    axes: axes
      .toReversed()
      .map((axis) => ({ ...axis, name: axis.name || nameOf(axis) }))
      .reverse(),
    notes: shortest && open.length > 1 ? [guess] : [],
  };
}

/** Whether the last axes are y, x and channels: by their letters, or else because pages so narrow are no pictures. */
function hasChannelsLast({ shape, letters }: Shaped): boolean {
  if (letters) return /YX[CES]$/.test(letters);
  const [last = 0, columns = 0, rows = 0] = shape.toReversed();
  const side = Math.min(rows, columns);
  return last > 1 && side >= fewChannels && (2 * last < side || (rows === columns && last !== rows));
}

/** Whether the last axes are channels, y and an x of length 1, rather than y, x and one channel. */
function isOneColumn({ shape, letters }: Shaped): boolean {
  const [last = 0, rows = 0, planes = 0] = shape.toReversed();
  if (last !== 1 || planes < 2) return false;
  return letters ? letters.endsWith('YX') : planes <= fewChannels && rows > fewChannels;
}

async function seriesOf(directories: Directory[], shaped: Shaped): Promise<Series> {
  const first = directories[0] as Directory;
  const samples = await first.number('samples', 1);
  const pageSize = (await first.number('width')) * (await first.number('height')) * samples;
  const { shape, letters } = shaped;
  const leading = shape.findIndex((_, i) => sizeOf(shape.slice(i)) === pageSize);
  const axes = shape.slice(0, leading).map((length, i) => ({ name: axisNames[letters.charAt(i)] ?? '', length }));
  const count = planeCount({ axes });
  if (leading < 0 || count < directories.length) return unexplained(directories);
  if (count > directories.length && !shaped.truncated) {
    damaged(`its description counts ${count} planes, and it holds ${directories.length}`);
  }
  if (samples === 1 && leading === shape.length - 3 && isOneColumn(shaped)) {
    const planes = { name: axisNames[letters.charAt(leading)] ?? '', length: shape[leading] as number };
    return { directories, ...named([...axes, planes], false), layout: 'one-column' };
  }
  const pagesAreLastTwo = samples === 1 && leading === shape.length - 2;
  if (pagesAreLastTwo && hasChannelsLast(shaped)) {
    const guess = `The file does not name its axes. The last, of length ${shape.at(-1)}, is taken for the channels.`;
    const rows = { name: 'y', length: shape.at(-3) as number };
    const outer = named(axes.slice(0, -1), true).axes;
    return { directories, axes: [...outer, rows], layout: 'channels-last', notes: letters ? [] : [guess] };
  }
  const isCube = pagesAreLastTwo && !letters && shape.length === 3 && Math.min(...shape) > fewChannels;
  return {
    directories,
    ...named(axes, samples > 1),
    measured: /[CE]/.test(letters.slice(leading)),
    channelsInDoubt: isCube && shape[1] !== shape[2],
  };
}

/** The arrays among pages of one size, or none if tifffile did not write them, or wrote each page by itself. */
export async function shapedSeries(directories: Directory[]): Promise<Series[]> {
  const arrays: { directories: Directory[]; shaped: Shaped }[] = [];
  for (const directory of directories) {
    const shaped = await shapedOf(directory);
    if (shaped) arrays.push({ directories: [], shaped });
    if (arrays.length === 0) return [];
    arrays.at(-1)?.directories.push(directory);
  }
  if (arrays.length > 1 && arrays.length === directories.length && !arrays[0]?.shaped.truncated) return [];
  return Promise.all(arrays.map((array) => seriesOf(array.directories, array.shaped)));
}
