// Applies the value by which a file marks its missing samples.
import type { TypedArray } from '../../signals.ts';
import { type Block, geometryOf, regionsCovering, type Source } from './source.ts';

/** The values, over all channels, that are read at once in looking for a channel's first valid sample. */
const scanValues = 2 ** 22;

/** A no-data value of at least this size stands for a type's extreme, and matches values within this share of it. */
const roundedFloat = { leastSize: 1e30, share: 1e-3 };
const roundedInteger = { leastSize: 1e9, share: 5e-6, digits: 6 };

function toleranceOf(noData: number): number {
  const size = Math.abs(noData);
  if (size === Infinity) return 0;
  if (size >= roundedFloat.leastSize) return roundedFloat.share * size;
  const looksRounded = size >= roundedInteger.leastSize && Number(size.toPrecision(roundedInteger.digits)) === size;
  return looksRounded ? roundedInteger.share * size : 0;
}

/**
 * The stored values that a header's no-data value stands for. Headers round the extremes of a type: the lowest
 * float32 is written -3.40282e+38 or -3.4e38, and the lowest int32 -2.14748e+09.
 */
function rangeOf(noData: number, channel: TypedArray): [low: number, high: number] {
  const tolerance = toleranceOf(noData);
  if (tolerance > 0) return [noData - tolerance, noData + tolerance];
  const value = channel instanceof Float32Array ? Math.fround(noData) : noData;
  return [value, value];
}

function isAllNoData(channel: TypedArray, noData: number): boolean {
  const [low, high] = rangeOf(noData, channel);
  for (let t = 0; t < channel.length; t++)
    if ((channel[t] as number) < low || (channel[t] as number) > high) return false;
  return true;
}

/** The channels that hold no valid sample anywhere. It reads only until every channel has shown one. */
async function findEmptyChannels(source: Source, noData: number): Promise<Set<number>> {
  const { channelCount } = source.description;
  const { planes, height, width } = geometryOf(source.description);
  const regions = regionsCovering(0, planes, height, Math.ceil(scanValues / (width * channelCount)));
  // A scene's margins are often missing in every band, so the search starts in the middle.
  const middle = regions.length >> 1;
  const empty = new Set(Array(channelCount).keys());
  for (const region of [...regions.slice(middle), ...regions.slice(0, middle)]) {
    const { channels } = await source.read(region);
    for (const c of empty) if (!isAllNoData(channels[c] as TypedArray, noData)) empty.delete(c);
    if (empty.size === 0) break;
  }
  return empty;
}

/** A 0 is also an ordinary value, so it masks a sample only where all channels have it. Any other value needs one. */
function maskOf({ mask: given }: Block, channels: TypedArray[], noData: number): Uint8Array | undefined {
  const count = channels[0]?.length;
  if (count === undefined) return given;
  const hits = new Uint16Array(count);
  for (const channel of channels) {
    const [low, high] = rangeOf(noData, channel);
    for (let t = 0; t < count; t++)
      if ((channel[t] as number) >= low && (channel[t] as number) <= high) (hits[t] as number)++;
  }
  const enough = noData === 0 ? channels.length : 1;
  const mask = given ?? new Uint8Array(count).fill(1);
  for (let t = 0; t < count; t++) if ((hits[t] as number) >= enough) mask[t] = 0;
  return mask;
}

/** Masks the samples that have the no-data value. A channel of nothing else masks none: it becomes NaN, which a fit leaves out. */
export function withNoData(source: Source, noData: number | undefined): Source {
  if (noData === undefined || Number.isNaN(noData)) return source;
  let emptyChannels: Promise<Set<number>> | undefined;
  return {
    ...source,
    async read(region) {
      const block = await source.read(region);
      if (block.channels.some((channel) => isAllNoData(channel, noData)))
        emptyChannels ??= findEmptyChannels(source, noData);
      const empty = (await emptyChannels) ?? new Set();
      const mask = maskOf(
        block,
        block.channels.filter((_, c) => !empty.has(c)),
        noData,
      );
      const channels = block.channels.map((channel, c) =>
        empty.has(c) ? new Float32Array(channel.length).fill(Number.NaN) : channel,
      );
      return { channels, mask };
    },
  };
}
