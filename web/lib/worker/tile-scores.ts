import { geometryOf, oneAhead, type Region, regionsCovering } from '../formats/data/source.ts';
import type { TileScorer } from '../formats/data/tiles.ts';
import { copyOf, toInput } from '../input.ts';
import { isImage } from '../signals.ts';
import { compute } from './helpers.ts';

/** About how many values are read and scored at a time. */
const regionValues = 2 ** 22;

/** Reads all of the source, and has algo/outlier score its tiles, in `lanes` regions at a time. */
export async function scoreTiles(
  lanes: number,
  ...[source, { rows, columns }, subsample, tell]: Parameters<TileScorer>
): Promise<number[]> {
  const copy = { ...subsample, channels: subsample.channels.map(copyOf) };
  const { result: detector } = await compute<{ Bands: unknown }>('learnOutliers', '{}', [toInput(copy)]);
  if (!detector.Bands) return [];
  const request = JSON.stringify({ detector, rows, columns });
  const { description } = source;
  const { planes, height, width } = geometryOf(description);
  // Go is told whether this is an image by the names of the axes. A series has rows of one sample.
  const axes = (isImage(description) ? ['plane', 'y', 'x'] : ['plane', 'sample', 'one']).map((name) => ({ name }));
  // Regions hold whole tiles, so their scores follow one another in the order of the tiles.
  const regionRows = rows * Math.ceil(regionValues / (rows * width * description.channelCount));
  const regions = regionsCovering(0, planes, height, regionRows);
  async function score(region: Region): Promise<number[]> {
    const block = { ...(await source.read(region)), shape: [region.planes, region.rows, width], axes };
    return (await compute<number[]>('scoreTiles', request, [toInput(block)])).result;
  }
  const scores: number[][] = [];
  for await (const ofRegion of oneAhead(regions, score, lanes)) {
    scores.push(ofRegion);
    tell(scores.length / regions.length);
  }
  return scores.flat();
}
