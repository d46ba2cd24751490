import { geometryOf, oneAhead, type Region, regionsCovering } from '../formats/data/source.ts';
import type { TileScorer } from '../formats/data/tiles.ts';
import { toInput } from '../input.ts';
import { isImage } from '../signals.ts';
import { callModule } from './engine.ts';

/** About how many values are read and scored at a time. */
const regionValues = 2 ** 22;

/** Reads all of the source, and has algo/outlier score its tiles. */
export const scoreTiles: TileScorer = async (source, { rows, columns }, subsample, tell) => {
  const { result: detector } = await callModule('learnOutliers', '{}', [toInput(subsample)]);
  const request = JSON.stringify({ detector, rows, columns });
  const { description } = source;
  const { planes, height, width } = geometryOf(description);
  // Go is told whether this is an image by the names of the axes. A series has rows of one sample.
  const axes = (isImage(description) ? ['plane', 'y', 'x'] : ['plane', 'sample', 'one']).map((name) => ({ name }));
  // Regions hold whole tiles, so their scores follow one another in the order of the tiles.
  const regionRows = rows * Math.ceil(regionValues / (rows * width * description.channelCount));
  const regions = regionsCovering(0, planes, height, regionRows);
  const read = async (region: Region) => ({
    ...(await source.read(region)),
    shape: [region.planes, region.rows, width],
    axes,
  });
  const scores: number[][] = [];
  for await (const block of oneAhead(regions, read)) {
    scores.push((await callModule<number[]>('scoreTiles', request, [toInput(block)])).result);
    tell(scores.length / regions.length);
  }
  return scores.flat();
};
