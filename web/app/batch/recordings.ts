// Parts many files into the inputs that they make up, taking one input as the pattern.
import type { ReadOptions } from '../../lib/index.ts';
import { stemOf } from '../ui/format.ts';
import { inNaturalOrder, type Origin, originOf } from '../work/input.ts';

/** How one input was stored, which others from the same instrument will share. */
export interface Habits {
  filesEach: number;
  read: ReadOptions;
}

const isHeader = ({ name }: File): boolean => /\.hdr$/i.test(name);
const isTable = ({ name }: File): boolean => /\.(csv|tsv)$/i.test(name);

export function habitsOf({ files, read }: Origin): Habits {
  return { filesEach: Math.max(1, files.filter((file) => !isHeader(file)).length), read };
}

/** Takes the files in natural order, so many at a time. An ENVI header goes with its data. */
export function recordings(files: File[], { filesEach, read }: Habits): Origin[] {
  const data = inNaturalOrder(files.filter((file) => !isHeader(file)));
  const headersOf = ({ name }: File) =>
    files.filter((file) => isHeader(file) && [name, stemOf(name)].includes(stemOf(file.name)));
  if (data.length === 0) return files.map((file) => originOf([file]));
  return Array.from({ length: Math.ceil(data.length / filesEach) }, (_, i) => {
    const group = data.slice(i * filesEach, (i + 1) * filesEach);
    // Axes that were given for pictures mean nothing for a table of reference spectra.
    return originOf([...group, ...group.flatMap(headersOf)], group.some(isTable) ? { ...read, axes: undefined } : read);
  });
}
