// Arrays that Python's tifffile wrote. The first page of each gives its shape, and perhaps letters for its axes.
import { sizeOf } from '../../../signals.ts';
import { damaged } from '../../bytes/refusals.ts';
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
  return last > 1 && side >= 16 && (2 * last < side || (rows === columns && last !== rows));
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
  if (samples === 1 && leading === shape.length - 2 && hasChannelsLast(shaped)) {
    const guess = `The file does not name its axes. The last, of length ${shape.at(-1)}, is taken for the channels.`;
    const rows = { name: 'y', length: shape.at(-3) as number };
    return {
      directories,
      axes: [...named(axes.slice(0, -1), true).axes, rows],
      channelsLast: true,
      notes: letters ? [] : [guess],
    };
  }
  const ordinaryPicture = (await first.number('bits')) === 8 && (await first.number('planar')) !== 2;
  return {
    directories,
    ...named(axes, samples > 1),
    measured: /[CE]/.test(letters.slice(leading)),
    alphaByDefault: !letters && !ordinaryPicture,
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
