// Puts pictures that Unblend wrote as one file a plane back into their stacks.
import { sizeOf } from '../../signals.ts';
import type { Dimension } from './metadata.ts';
import { lengthsOf, type Piece, type Place, type Stack } from './stack.ts';

function stacked(planes: Stack[], axes: Dimension[]): Stack {
  const first = planes[0] as Stack;
  const perPlane = sizeOf(lengthsOf(first.layers));
  const layers = [...axes, ...first.layers];
  return {
    ...first,
    layers,
    metadata: { ...first.metadata, fileAxes: [...layers, ...first.plane] },
    async read(wanted, top, rows) {
      const pieces: Piece[] = [];
      for (const layer of wanted) {
        pieces.push(...(await (planes[Math.floor(layer / perPlane)] as Stack).read([layer % perPlane], top, rows)));
      }
      return pieces;
    },
  };
}

/** One entry for each channel, if the entries are all the planes of their channels. Otherwise the entries. */
export function joinPlanes<Entry extends { stack: Stack }>(entries: Entry[]): Entry[] {
  const axes = entries[0]?.stack.place?.stack;
  const layoutOf = ({ stack }: Entry): string => JSON.stringify([stack.place?.stack, stack.layers, stack.plane]);
  if (!axes || new Set(entries.map(layoutOf)).size > 1) return entries;
  const placeOf = ({ stack }: Entry): Place => stack.place as Place;
  const channels = [...new Set(entries.map((entry) => placeOf(entry).channel))]
    .sort((a, b) => a - b)
    .map((channel) =>
      entries.filter((entry) => placeOf(entry).channel === channel).sort((a, b) => placeOf(a).plane - placeOf(b).plane),
    );
  const isWhole = (planes: Entry[]): boolean =>
    planes.length === sizeOf(lengthsOf(axes)) && planes.every((entry, i) => placeOf(entry).plane === i);
  if (!channels.every(isWhole)) return entries;
  return channels.map((planes) => ({
    ...(planes[0] as Entry),
    stack: stacked(
      planes.map(({ stack }) => stack),
      axes,
    ),
  }));
}
