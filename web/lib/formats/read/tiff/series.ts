// A file's pages as images, each a stack along some axes.
import { type Axis, sizeOf } from '../../../signals.ts';
import type { Dimension, Metadata } from '../../data/metadata.ts';
import { lengthsOf } from '../../data/stack.ts';
import type { Directory } from './directory.ts';
import type { Page } from './page.ts';

/** One image of a file, as one of TIFF's dialects describes it. */
export interface Series {
  /** In the order of `axes`. */
  directories: Directory[];
  name?: string;
  /** Later pages that are its smaller copies. */
  reduced?: Directory[];
  /** What the pages run along, slowest first. With one directory, the other planes follow its samples. */
  axes: Dimension[];
  /** The spacing along y and x. */
  plane?: Omit<Axis, 'name'>[];
  names?: string[];
  channelAxis?: Axis;
  dialect?: Metadata['dialect'];
  /** Whether the samples of a pixel are measurements, even if the page calls them colours and alpha. */
  measured?: boolean;
  /**
   * Where the pages are not the picture's planes. 'channels-last': the array ends with y, x and channels, so a page is
   * one row of the picture. 'one-column': it ends with an axis of length 1, so a page's rows are the planes.
   */
  layout?: 'channels-last' | 'one-column';
  /** Whether the array's shape alone leaves it open if the channels are its first or its last axis. */
  channelsInDoubt?: boolean;
  /** Whether the file's axes are described in a companion file. */
  describedElsewhere?: boolean;
  /** Which depths and times of a larger recording it holds, where that is spread over files. */
  portion?: string;
  notes?: string[];
}

export const planeCount = ({ axes }: Pick<Series, 'axes'>): number => sizeOf(lengthsOf(axes));

export const unexplained = (directories: Directory[]): Series => ({
  directories,
  axes: [{ name: 'page', length: directories.length }],
});

/** What pages must share to be planes of one stack. */
export const kindOf = ({ width, height, samples, type }: Page): string => `${width} ${height} ${samples} ${type}`;

/** The bits of the tag `subfileType`. */
export const subfileTypes = { reduced: 1, mask: 4 };
/** What the tag `oldSubfileType` has for a smaller copy. */
const oldReduced = 2;

/** Whether a page is a thumbnail, a lower level of a pyramid or another page's mask. */
async function isAuxiliary(directory: Directory): Promise<boolean> {
  const flags = (await directory.number('subfileType')) & (subfileTypes.reduced | subfileTypes.mask);
  return flags !== 0 || (await directory.number('oldSubfileType')) === oldReduced;
}

/** The pages in groups of one size and type. Auxiliary ones are left out, unless there are no others. */
export async function groupsOf(directories: Directory[]): Promise<Directory[][]> {
  const groups = new Map<string, Directory[]>();
  const main: Directory[] = [];
  for (const directory of directories) if (!(await isAuxiliary(directory))) main.push(directory);
  for (const directory of main.length > 0 ? main : directories) {
    const sizes = [await directory.number('width'), await directory.number('height')];
    const type = [await directory.number('bits', 1), await directory.number('sampleFormat', 1)];
    const key = `${sizes} ${await directory.number('samples', 1)} ${type}`;
    const group = groups.get(key) ?? [];
    group.push(directory);
    groups.set(key, group);
  }
  return [...groups.values()];
}
