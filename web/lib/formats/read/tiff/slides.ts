// The TIFF files of slide scanners, and the levels of pyramids.
import { damaged } from '../../bytes/refusals.ts';
import { textIn } from '../../codecs/xml.ts';
import { spacing } from '../../data/units.ts';
import type { Directory } from './directory.ts';
import { type Series, subfileTypes } from './series.ts';

export interface Level {
  /** One for each of the series' own. */
  directories: Directory[];
  height: number;
  width: number;
}

/** Aperio SVS: the tiled pages are the levels. The others are a thumbnail, the label and a photograph of the slide. */
export function aperioSeries(directories: Directory[], description: string): Series {
  const step = spacing(/\|\s*MPP\s*=\s*([\d.]+)/.exec(description)?.[1], 'µm');
  return {
    directories: directories.slice(0, 1),
    reduced: directories.slice(1).filter((directory) => directory.count('tileWidth') > 0),
    axes: [],
    plane: [step, step],
    dialect: 'svs',
  };
}

/** Akoya QPTIFF: each page has XML that says what it is, and each channel has a page at each level. */
export async function akoyaSeries(directories: Directory[]): Promise<Series> {
  const pages: { directory: Directory; xml: string }[] = [];
  for (const directory of directories) pages.push({ directory, xml: await directory.text('description') });
  const ofType = (type: string) => pages.filter(({ xml }) => textIn(xml, 'ImageType') === type);
  const full = ofType('FullResolution');
  if (full.length === 0) damaged('it has no page at full resolution');
  // Filters and objectives have names too, which come after the channel's own.
  const names = full.map(({ xml }) => textIn(xml.replace(/<Responsivity>.*<\/Responsivity>/s, ''), 'Name'));
  const markers = full.map(({ xml }) => textIn(xml, 'Biomarker')).map((text) => textIn(text, 'Name') || text);
  return {
    directories: full.map(({ directory }) => directory),
    reduced: ofType('ReducedResolution').map(({ directory }) => directory),
    axes: [{ name: 'channel', length: full.length }],
    names: full.length > 1 && !names.includes('') ? names.map((name, c) => markers[c] || name) : undefined,
    dialect: 'qptiff',
  };
}

/** The pages that say they are a smaller copy, and are tiled, as a mere thumbnail is not. */
export async function reducedPagesOf(directories: Directory[]): Promise<Directory[]> {
  const reduced: Directory[] = [];
  for (const directory of directories) {
    if (directory.count('tileWidth') > 0 && (await directory.number('subfileType')) === subfileTypes.reduced)
      reduced.push(directory);
  }
  return reduced;
}

/** Whether `group` is a smaller copy of the tiled pages `main`, in a pyramid that does not mark its levels. */
export async function isUnmarkedLevel(group: Directory[], main: Directory[]): Promise<boolean> {
  const [small, full] = [group[0] as Directory, main[0] as Directory];
  if (group.length !== main.length || !small.count('tileWidth') || !full.count('tileWidth')) return false;
  for (const tag of ['samples', 'bits', 'sampleFormat'] as const) {
    if ((await small.number(tag)) !== (await full.number(tag))) return false;
  }
  const reduction = Math.round((await full.number('width')) / (await small.number('width')));
  const isRounded = async (side: 'width' | 'height') =>
    Math.abs((await full.number(side)) / reduction - (await small.number(side))) <= 1;
  return reduction > 1 && (await isRounded('width')) && (await isRounded('height'));
}

/** The levels of a series, largest first. The lower ones are the pages' own subdirectories, or later pages. */
export async function levelsOf({ directories, reduced = [] }: Series): Promise<Level[]> {
  const lower = [...reduced];
  for (const directory of directories) lower.push(...(await directory.subdirectories()));
  const levelAt = async (directory: Directory): Promise<Level> => ({
    directories: [],
    height: await directory.number('height'),
    width: await directory.number('width'),
  });
  const full = { ...(await levelAt(directories[0] as Directory)), directories };
  const byWidth = new Map<number, Level>();
  for (const directory of lower) {
    const level = await levelAt(directory);
    if (!byWidth.has(level.width)) byWidth.set(level.width, level);
    byWidth.get(level.width)?.directories.push(directory);
  }
  const isWhole = (level: Level): boolean =>
    level.width < full.width && level.directories.length === directories.length;
  return [full, ...[...byWidth.values()].filter(isWhole).sort((a, b) => b.width - a.width)];
}
