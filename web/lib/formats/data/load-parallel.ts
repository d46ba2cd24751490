// Shares the loading of a large compressed input between workers, each of which unpacks some of its rows.
import { maxValues } from '../../input.ts';
import { inLanes } from '../../lanes.ts';
import { type Signals, sizeOf } from '../../signals.ts';
import { type OnFraction, signalsOf } from './load.ts';
import {
  type Block,
  type Description,
  geometryOf,
  paste,
  type Region,
  regionsCovering,
  type Source,
} from './source.ts';

export interface Plan {
  description: Description;
  regions: Region[];
}

/** About the values, over all channels, of one region. */
const regionValues = 2 ** 22;
/** The regions that are asked for at once: the most workers of a pool. */
const lanes = 8;

/** The regions to share out, or nothing if one worker would be as quick. */
export function planOf({ description, bandRows }: Source): Plan | undefined {
  const { planes, height, width } = geometryOf(description);
  const rowValues = width * description.channelCount;
  if (!bandRows || planes * height * rowValues > maxValues) return undefined;
  const regions = regionsCovering(0, planes, height, bandRows * Math.ceil(regionValues / rowValues / bandRows));
  return regions.length > 1 ? { description, regions } : undefined;
}

export async function readPlan(
  { description, regions }: Plan,
  read: Source['read'],
  report: OnFraction,
): Promise<Signals> {
  const { height, width } = geometryOf(description);
  const whole: Block = { channels: [] };
  let done = 0;
  await inLanes(regions, lanes, async (region) => {
    paste(whole, sizeOf(description.shape), await read(region), (region.plane * height + region.top) * width);
    report(++done / regions.length);
  });
  return signalsOf(description, whole);
}
