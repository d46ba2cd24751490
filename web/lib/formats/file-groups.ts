// Finds, from their names alone, which files are the channels of one recording.
import { compareFileNames } from './natural-order.ts';

/** A file's name without its extension. */
export const stemOf = (name: string): string => name.replace(/(?<=.)(\.ome)?(\.zarr)?\.\w+$/i, '');

/** A file's name taken apart: `A_ch03.tif` is the channel `ch03` of the recording `A_*`. */
interface NameParts {
  recording: string;
  channel: string;
}

type Convention = (stem: string) => NameParts | undefined;

/** The files of one recording, in the order of its channels. It may lack some, or have too many. */
export interface NamedGroup {
  name: string;
  places: number[];
}

/** Runs of letters, runs of digits, and every other character by itself. */
const tokensOf = (stem: string): string[] => stem.match(/\p{L}+|\d+|./gu) ?? [];

const isNumber = (token = ''): boolean => /^\d+$/.test(token);
const isWord = (token = ''): boolean => /^\p{L}+$/u.test(token);
const sameText = (a = '', b = ''): boolean => a.toLowerCase() === b.toLowerCase();

/** The number of tokens that all the lists start with. */
function sharedStart(lists: string[][]): number {
  const [first = []] = lists;
  const differs = first.findIndex((token, i) => lists.some((list) => list[i] !== token));
  return differs < 0 ? first.length : differs;
}

/** What tells several names apart, and the tokens on either side of that: `ch00`, `ch01`, between `_` and the end. */
function differingParts(names: string[]): { parts: string[]; before?: string; after?: string } {
  const lists = names.map(tokensOf);
  const [first = []] = lists;
  let start = sharedStart(lists);
  const end = sharedStart(lists.map((list) => list.slice(start).reverse()));
  // A number keeps the word in front of it, so that the 1 of ch1 is not taken for the 1 of field1.
  if (isNumber(first[start]) && isWord(first[start - 1])) start--;
  return {
    parts: lists.map((list) => list.slice(start, list.length - end).join('')),
    before: first[start - 1],
    after: first[first.length - end],
  };
}

/** Names that hold one of the given channels. A bare number could be anything, so it must also have the given neighbours. */
function withChannels({ parts, before, after }: ReturnType<typeof differingParts>): Convention {
  const longestFirst = parts.filter((part) => part !== '').sort((a, b) => b.length - a.length);
  return (stem) => {
    const tokens = tokensOf(stem);
    for (const channel of longestFirst) {
      const { length } = tokensOf(channel);
      const isPlaced = (i: number) => !isNumber(channel) || (tokens[i - 1] === before && tokens[i + length] === after);
      const at = tokens.findLastIndex((_, i) => sameText(tokens.slice(i, i + length).join(''), channel) && isPlaced(i));
      if (at >= 0) return { channel, recording: tokens.toSpliced(at, length, '*').join('') };
    }
  };
}

function matching(channelPart: RegExp): Convention {
  return (stem) => {
    const channel = channelPart.exec(stem)?.[0];
    return channel === undefined ? undefined : { channel, recording: stem.replace(channelPart, '*') };
  };
}

/** The ways in which programs mark the channel in a file's name. */
const channelMarks = [
  /(?<![a-z])(ch|chan|channel|band)[-_ ]?\d+/i, // Leica, Opera and many scripts: A_ch01
  /^C\d+(?=-)/, // Fiji's Split Channels: C1-field2
  /(?<=_)w\d+[^_]*/, // MetaMorph: cell2_w1DAPI
  /(?<=[\d_])c\d+(?=$|_ORG|[a-z]\d)/, // Zeiss: image_z01c1
].map(matching);

/** Where a name may give the channel without marking it: its final number, its last word, and its first word. */
const unmarkedPlaces = [/\d+$/, /[^-_ ]+$/, /^[^-_ ]+/].map(matching);

type Member = NameParts & { place: number };

function groupsBy(convention: Convention, stems: Map<number, string>): Member[][] {
  const groups = new Map<string, Member[]>();
  for (const [place, stem] of stems) {
    const parts = convention(stem);
    if (parts) groups.set(parts.recording, [...(groups.get(parts.recording) ?? []), { ...parts, place }]);
  }
  return [...groups.values()];
}

/** The groups by the first unmarked place in which any names differ, if just `count` channels are named there. */
function unmarkedGroups(stems: Map<number, string>, count: number): Member[][] {
  for (const convention of unmarkedPlaces) {
    const groups = groupsBy(convention, stems).filter((group) => group.length > 1);
    // Going on to the next place would join the same channel of several recordings.
    if (groups.length > 0) return new Set(groups.flat().map(({ channel }) => channel)).size === count ? groups : [];
  }
  return [];
}

const nameOf = ({ recording }: NameParts): string => recording.replace(/[-_ ]\*|\*[-_ ]?/, '');

/**
 * Groups files, `count` to a recording. `example` names the channels of one recording, in order, by their files or
 * their labels. Files that belong with no others are groups of one.
 */
export function groupByName(fileNames: string[], count: number, example: string[]): NamedGroup[] {
  const stems = new Map(fileNames.map(stemOf).entries());
  const known = differingParts(example);
  const found: NamedGroup[] = [];
  function take(groups: Member[][], order: (a: string, b: string) => number): void {
    for (const group of groups) {
      const places = group.sort((a, b) => order(a.channel, b.channel)).map(({ place }) => place);
      // Two files for one channel cannot be told apart, so they are left to be groups of one.
      if (new Set(group.map(({ channel }) => channel)).size < group.length) continue;
      found.push({ name: nameOf(group[0] as Member), places });
      for (const place of places) stems.delete(place);
    }
  }
  if (example.length === count) {
    take(groupsBy(withChannels(known), stems), (a, b) => known.parts.indexOf(a) - known.parts.indexOf(b));
  }
  for (const mark of channelMarks) take(groupsBy(mark, stems), compareFileNames);
  take(unmarkedGroups(stems, count), compareFileNames);
  return [...found, ...[...stems].map(([place, name]) => ({ name, places: [place] }))];
}

/**
 * For each of the expected channels, its place among the labels. It is undefined if they are other channels.
 * What all the labels of a recording share, such as the file's name in `cell2_w1DAPI`, does not count.
 */
export function placesOfChannels(expected: string[], labels: string[]): number[] | undefined {
  const [wanted, given] = [differingParts(expected).parts, differingParts(labels).parts];
  const places = wanted.map((part) => given.indexOf(part));
  return places.includes(-1) || new Set(places).size !== labels.length ? undefined : places;
}
