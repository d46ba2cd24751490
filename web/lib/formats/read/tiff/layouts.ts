// Arrays that were saved as they are, so that the file's pages are not the planes of the picture.

import type { TypedArray } from '../../../signals.ts';
import { ambiguous } from '../../bytes/refusals.ts';
import type { Dimension } from '../../data/metadata.ts';
import { deinterleave } from '../../data/pixels.ts';
import { concatenate } from '../../data/source.ts';
import {
  type Context,
  checkChannelCount,
  lengthsOf,
  type Piece,
  pictureAxes,
  relabel,
  type Stack,
} from '../../data/stack.ts';
import type { Answer } from '../../read-options.ts';
import { planeCount, type Series } from './series.ts';

/** Each page is one row of the picture, and each of its rows one pixel. */
function withChannelsLast(stack: Stack): Stack {
  const height = (stack.layers.at(-1) as Dimension).length;
  const [width = 0, channels = 0] = lengthsOf(stack.plane);
  checkChannelCount(channels);
  const layersOf = async (plane: number, top: number, rows: number): Promise<TypedArray[]> => {
    const pages = Array.from({ length: rows }, (_, row) => plane * height + top + row);
    const pieces = await stack.read(pages, 0, width);
    return deinterleave(
      concatenate(pieces.map(({ values }) => ({ channels: [values] }))).channels[0] as TypedArray,
      channels,
    );
  };
  return {
    ...stack,
    layers: [...stack.layers.slice(0, -1), { name: 'channel', length: channels }],
    plane: pictureAxes(height, width),
    bandRows: stack.bandRows && 1,
    async read(layers, top, rows) {
      const planes = new Map<number, TypedArray[]>();
      const planeOf = (layer: number): number => Math.floor(layer / channels);
      for (const plane of new Set(layers.map(planeOf))) planes.set(plane, await layersOf(plane, top, rows));
      return layers.map((layer) => ({ values: planes.get(planeOf(layer))?.[layer % channels] as TypedArray }));
    },
  };
}

/** Each row of a page is a plane that is one pixel wide. The stack's last layers already count those rows. */
function withOneColumn(stack: Stack): Stack {
  const [planes = 1, height = 1] = lengthsOf(stack.plane);
  return {
    ...stack,
    plane: pictureAxes(height, 1),
    bandRows: undefined,
    async read(layers, top, rows) {
      const pieces: Piece[] = [];
      for (const layer of layers) pieces.push(...(await stack.read([Math.floor(layer / planes)], layer % planes, 1)));
      return pieces.map(({ values }) => ({ values: values.slice(top, top + rows) }));
    },
  };
}

/** The summed sizes of the steps along the first, the middle and the last axis of a cube, from two neighbouring pages. */
function roughnesses(page: TypedArray, next: TypedArray, columns: number): [number, number, number] {
  const sums: [number, number, number] = [0, 0, 0];
  for (let t = columns; t < page.length; t++) {
    if (t % columns === 0) continue;
    const stepTo = (other: number | undefined): number => Math.abs((other as number) - (page[t] as number)) || 0;
    sums[0] += stepTo(next[t]);
    sums[1] += stepTo(page[t - columns]);
    sums[2] += stepTo(page[t - 1]);
  }
  return sums;
}

/** An axis is clearly the more like another if the ratio of their roughnesses is nearer to 1 by this factor. */
const clearlyCloser = 1.5;
/** Pages are surely the channels, or probably so, if both sides of a page are this many times as long as their count. */
const [surelyFewPages, probablyFewPages] = [4, 2];

/**
 * Whether a cube's channels are its last axis. Its middle axis is a side of the picture either way, and the other
 * side is about as rough as that. Where the values do not tell, few pages are channels, and otherwise the user is asked.
 */
async function findChannelsLast(stack: Stack, several: boolean): Promise<boolean> {
  const [pages = 0, rows = 0, columns = 0] = lengthsOf([...stack.layers, ...stack.plane]);
  if (several || surelyFewPages * pages < Math.min(rows, columns)) return false;
  const pieces = await stack.read([pages >> 1, (pages >> 1) + 1], 0, rows);
  const [page, next] = pieces.map(({ values }) => values) as [TypedArray, TypedArray];
  const [first, middle, last] = roughnesses(page, next, columns);
  const [firstGap = 0, lastGap = 0] = [first, last].map((each) => Math.abs(Math.log(each / middle)));
  if (Math.abs(firstGap - lastGap) > Math.log(clearlyCloser)) return firstGap < lastGap;
  if (probablyFewPages * pages < Math.min(rows, columns)) return false;
  ambiguous(
    `it holds an array of ${pages} × ${rows} × ${columns} values, and does not say which axis is the channels`,
    { label: `${pages} channels of ${rows} × ${columns} pixels`, options: { axes: ['channel', 'y', 'x'] } },
    { label: `${columns} channels of ${pages} × ${rows} pixels`, options: { axes: ['y', 'x', 'channel'] } },
  );
}

/** The most channels that a question offers to split the pages into. */
const mostOfferedChannels = 16;

function askAboutPages(pages: number): never {
  const counts = Array.from({ length: Math.min(pages - 1, mostOfferedChannels) }, (_, i) => i + 1);
  const splits = counts
    .filter((count) => count > 1 && pages % count === 0)
    .flatMap((length): Answer[] => {
      const [channel, words] = [{ name: 'channel', length }, `${length} channels at ${pages / length} depths`];
      return [
        { label: `${words}, taking turns`, options: { axes: ['z', channel, 'y', 'x'] } },
        { label: `${words}, one after another`, options: { axes: [channel, 'z', 'y', 'x'] } },
      ];
    });
  ambiguous(
    `the order of its ${pages} pages is described in a companion file. Join the two with bfconvert, or say how they are arranged`,
    ...splits,
    { label: `${pages} channels`, options: { axes: ['channel', 'y', 'x'] } },
  );
}

/** Applies the option `axes`, which overrules the series' layout. Either way, `fileAxes` has the array's own order. */
export async function arranged(stack: Stack, series: Series, { axes: given, several }: Context): Promise<Stack> {
  if (series.layout === 'one-column') return relabel(withOneColumn(stack), given);
  if (series.describedElsewhere && !given && !several && planeCount(series) > 1) askAboutPages(planeCount(series));
  const names = given?.map((axis) => (typeof axis === 'string' ? axis : axis.name));
  const last = names
    ? names.length === stack.layers.length + 2 && `${names.slice(-3)}` === 'y,x,channel'
    : series.layout === 'channels-last' || (series.channelsInDoubt && (await findChannelsLast(stack, several)));
  if (!last) return relabel(stack, given);
  const turned = relabel(
    withChannelsLast(stack),
    given && [...given.slice(0, -3), ...given.slice(-1), ...given.slice(-3, -1)],
  );
  const fileAxes = [...turned.layers.slice(0, -1), ...turned.plane, ...turned.layers.slice(-1)];
  return { ...turned, metadata: { ...turned.metadata, fileAxes } };
}
