// Arrays of y, x and channels that were saved as they are, so that each row of the picture became a page.
import type { TypedArray } from '../../../signals.ts';
import type { Dimension } from '../../data/metadata.ts';
import { deinterleave } from '../../data/pixels.ts';
import { concatenate } from '../../data/source.ts';
import { type Context, checkChannelCount, lengthsOf, pictureAxes, relabel, type Stack } from '../../data/stack.ts';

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

/** Applies the option `axes`, which overrules `channelsLast`. Either way, `fileAxes` has the array's own order. */
export function arranged(stack: Stack, channelsLast: boolean, given: Context['axes']): Stack {
  const names = given?.map((axis) => (typeof axis === 'string' ? axis : axis.name));
  const last = names
    ? names.length === stack.layers.length + 2 && `${names.slice(-3)}` === 'y,x,channel'
    : channelsLast;
  if (!last) return relabel(stack, given);
  const turned = relabel(
    withChannelsLast(stack),
    given && [...given.slice(0, -3), ...given.slice(-1), ...given.slice(-3, -1)],
  );
  const fileAxes = [...turned.layers.slice(0, -1), ...turned.plane, ...turned.layers.slice(-1)];
  return { ...turned, metadata: { ...turned.metadata, fileAxes } };
}
