// Finds out which convention a TIFF file follows, and so what its images are.
import { unsupported } from '../../bytes/refusals.ts';
import { wholeSlide } from '../unsupported.ts';
import type { Directory } from './directory.ts';
import { imagejSeries } from './imagej.ts';
import { lsmSeries } from './lsm.ts';
import { omeSeries } from './ome.ts';
import { groupsOf, type Series, subfileTypes, unexplained } from './series.ts';
import { shapedSeries } from './shaped.ts';
import { akoyaSeries, aperioSeries, isUnmarkedLevel, reducedPagesOf } from './slides.ts';

/** Refuses the formats that are TIFF only on the outside, whose pages would give a preview or a jumble. */
export async function refuseOtherFormats(first: Directory): Promise<void> {
  const description = await first.text('description');
  const tiled = first.count('tileWidth') > 0;
  const slide =
    first.count('hamamatsu') > 0 ||
    (tiled && /<iScan\b/.test(await first.text('xmp'))) ||
    /<scn\b|DPUfsImport/.test(description);
  if (slide) unsupported(wholeSlide);
  const preview = first.count('subdirectories') > 0 && (await first.number('subfileType')) === subfileTypes.reduced;
  if (preview || first.count('dngVersion') > 0) {
    unsupported("it is a camera's raw file. Develop it to a linear 16-bit TIFF, for instance with dcraw -4 -T");
  }
}

/** Pages of one size that no description of the whole file explains. */
async function plainSeries(directories: Directory[]): Promise<Series[]> {
  const first = directories[0] as Directory;
  const metaMorphPlanes = first.count('metaMorphPlanes');
  if (directories.length === 1 && metaMorphPlanes > 1) {
    return [{ directories, axes: [{ name: 'page', length: metaMorphPlanes }] }];
  }
  const scanImage = /\.channels?Save = (\[[\d;, ]+\]|\d+)/.exec(
    (await first.text('software')) + (await first.text('description')),
  );
  const channels = scanImage?.[1]?.match(/\d+/g)?.length;
  if (channels && directories.length % channels === 0) {
    const frames = { name: 'frame', length: directories.length / channels };
    return [{ directories, axes: [frames, { name: 'channel', length: channels }] }];
  }
  const shaped = await shapedSeries(directories);
  return shaped.length > 0 ? shaped : [unexplained(directories)];
}

export async function seriesIn(directories: Directory[]): Promise<Series[]> {
  const first = directories[0] as Directory;
  const description = await first.text('description');
  const ome = /<(\w+:)?OME[\s>]/.test(description) ? await omeSeries(directories, description) : [];
  if (ome.length > 0) return ome;
  if (description.startsWith('Aperio') && first.count('tileWidth') > 0) return [aperioSeries(directories, description)];
  if (description.includes('<PerkinElmer-QPI-ImageDescription')) return [await akoyaSeries(directories)];
  const [main = [], ...others] = await groupsOf(directories);
  if (first.count('lsm') > 0) return [await lsmSeries(main, first)];
  const described = /^(ImageJ|SCIFIO)=/.test(description) && main[0] === first;
  const series = described ? [await imagejSeries(main, description)] : await plainSeries(main);
  if (/<(\w+:)?BinaryOnly\s/.test(description)) for (const each of series) each.describedElsewhere = true;
  const unmarked: Directory[] = [];
  for (const group of others) {
    if (series.length === 1 && (await isUnmarkedLevel(group, main))) unmarked.push(...group);
    else series.push(...(await plainSeries(group)));
  }
  const reduced = series.length === 1 ? await reducedPagesOf(directories) : [];
  return series.map((each, i) => ({ ...each, reduced: i === 0 ? [...reduced, ...unmarked] : [] }));
}
