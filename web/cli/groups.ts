// Which files are the channels of one recording, by their names. The page's batches follow the same rules.
import { basename, dirname, resolve } from 'node:path';
import { groupByName, stemOf } from '../lib/formats/file-groups.ts';
import { UnblendError } from '../lib/index.ts';

/** The files of one recording. */
export interface Group {
  /** What its output is named after. */
  name: string;
  input: string[];
  /** Whether the names have put the files in the order of their channels. If not, the library sorts them. */
  ordered?: boolean;
  /** Why they are not a whole recording. */
  error?: unknown;
}

export const groupOf = (input: string[]): Group => ({ name: stemOf(basename(input[0] ?? '')), input });

/** For files whose names join none of them to another. */
const namingAdvice =
  "Mark the channel in each name, as in A_ch1, or give each recording's files a command with --output.";

/** Groups the files of each folder, `count` to a recording. `channels` are the names that a model expects. */
export function groupsOf(paths: string[], count: number, channels: string[] = []): Group[] {
  if (count === 1) return paths.map((path) => groupOf([path]));
  const folders = new Map<string, string[]>();
  for (const path of paths) {
    const folder = resolve(dirname(path));
    if (!folders.has(folder)) folders.set(folder, []);
    folders.get(folder)?.push(path);
  }
  return [...folders].flatMap(([folder, files]) => {
    const names = files.map((file) => basename(file));
    const groups = groupByName(names, count, channels);
    const advice = groups.length > 1 && groups.length === files.length ? ` ${namingAdvice}` : '';
    return groups.map(({ name, places }): Group => {
      const input = places.map((place) => files[place] as string);
      const fault = `A recording has ${count} files, and the names put ${input.length} in this one.${advice}`;
      const error = input.length === count ? undefined : new UnblendError('bad-input', fault);
      // Files such as well7/ch1.tif and well7/ch2.tif have no name but their folder's.
      return { name: name || basename(folder), input, ordered: true, error };
    });
  });
}

/** Beyond this many files to a recording, only names that mark their channel, as `ch01` does, are seen to repeat. */
const mostUnmarkedChannels = 64;

/** All the files as the channels of one recording, unless their names say that they are of several. */
export function soleGroup(paths: string[], channels?: string[]): Group {
  const [first, ...others] = groupsOf(paths, paths.length, channels);
  if (first && others.length === 0) return first;
  for (let count = 2; count < Math.min(paths.length, mostUnmarkedChannels); count++) {
    const part = groupsOf(paths, count).find(({ input }) => input.length > 1 && input.length < paths.length);
    if (!part) continue;
    throw new UnblendError(
      'bad-input',
      `By their names, ${part.input.length} of these ${paths.length} files are the recording ${part.name}, and the rest are not. ` +
        `Add --files-each ${part.input.length} for several recordings, or --join if all are the channels of one.`,
    );
  }
  return groupOf(paths);
}
