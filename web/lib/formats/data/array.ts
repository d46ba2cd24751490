// From an array of a NumPy or MATLAB file to a Stack.

import { sizeOf } from '../../signals.ts';
import { refuse, unsupported } from '../bytes/refusals.ts';
import { type ArrayHints, fewChannels, guessAxes } from './array-axes.ts';
import { dimensionOf } from './axis.ts';
import { bandRowsOf } from './chunked.ts';
import type { Dimension } from './metadata.ts';
import { type Context, overrideAxes, type Stack } from './stack.ts';
import { type ReadNumbers, stridedStack } from './strided.ts';

export interface StoredArray {
  format: ArrayHints['format'];
  shape: number[];
  firstFastest: boolean;
  bits: number;
  read: ReadNumbers;
  /** Where it is stored in compressed chunks. */
  chunkShape?: number[];
  /** Where the file says what they are. */
  axes?: Dimension[];
}

/** Makes the first channel of a matrix the axis of the others. */
async function withAxisColumn(stack: Stack): Promise<Stack> {
  const [channels, samples] = [stack.layers[0], stack.plane[0] as Dimension];
  if (stack.layers.length + stack.plane.length !== 2 || !channels || channels.length < 2) {
    refuse('bad-option', "the option 'axisColumn' needs a matrix of two channels or more");
  }
  const [axis] = await stack.read([0], 0, samples.length);
  return {
    ...stack,
    layers: [{ ...channels, length: channels.length - 1 }],
    plane: [dimensionOf({ name: 'position' }, Float64Array.from(axis?.values ?? []))],
    read: (layers, top, rows) =>
      stack.read(
        layers.map((layer) => layer + 1),
        top,
        rows,
      ),
  };
}

export async function stackOfArray(array: StoredArray, context: Context): Promise<Stack> {
  const { format, shape, firstFastest, bits, read, chunkShape } = array;
  if (sizeOf(shape) === 0) unsupported('its array is empty');
  const known = context.channelsIn ? undefined : array.axes;
  const fileAxes = overrideAxes(known ?? guessAxes(shape, { ...context, format }), context.axes);
  const list = fileAxes.map(({ name, length }) => `${name} (${length})`).join(', ');
  const clear = fileAxes.some(
    ({ name, length }) => name === 'channel' && length <= fewChannels && length === Math.min(...shape),
  );
  const guessed = shape.length > 1 && !(known || context.axes || context.channelsIn || (clear && shape.length < 4));
  const notes = guessed && { notes: [`The file does not name its axes. They are taken as ${list}.`] };
  const bandRows = chunkShape?.length === fileAxes.length ? bandRowsOf(fileAxes, chunkShape) : undefined;
  const stack = {
    ...stridedStack(read, fileAxes, firstFastest),
    bandRows,
    metadata: { format, bits, fileAxes, ...notes },
  };
  return context.axisColumn ? withAxisColumn(stack) : stack;
}
