// Channels that a microscope's program exported in their display colours, one RGB picture each.
import type { TypedArray } from '../../signals.ts';
import type { Bytes } from '../bytes/bytes.ts';
import { withFileName } from '../bytes/refusals.ts';
import { isColourPicture, lengthsOf, type Stack } from './stack.ts';

/** About the pixels that are looked at, in rows from the middle of a picture. */
const sampledPixels = 2 ** 20;
/** A pure colour, such as green or magenta, has a component under this share of its strongest. No photograph does. */
const pureShare = 0.1;
/** The share of a pure colour's energy that JPEG's loss or a white scale bar may put into other colours. */
const strayShare = 0.05;
/** The mean squared error of three components that were rounded to whole numbers is below this. */
const roundingError = 0.5;

function dot(a: TypedArray, b: TypedArray): number {
  let sum = 0;
  for (let t = 0; t < a.length; t++) sum += (a[t] as number) * (b[t] as number);
  return sum;
}

/** Which of red, green and blue is strongest, if the other two are only multiples of it. */
async function strongestOfTint({ layers, plane, read }: Stack): Promise<number | undefined> {
  if (layers.at(-1)?.name !== 'colour' || layers.at(-1)?.length !== 3) return undefined;
  const [height = 1, width = 1] = lengthsOf(plane);
  const rows = Math.min(height, Math.ceil(sampledPixels / width));
  const red = 3 * (layers.slice(0, -1).reduce((count, { length }) => count * length, 1) >> 1);
  const colours = (await read([red, red + 1, red + 2], (height - rows) >> 1, rows)).map(({ values }) => values);
  const energies = colours.map((colour) => dot(colour, colour));
  const energy = Math.max(...energies);
  const strongest = energies.indexOf(energy);
  if (energy === 0) return strongest;
  const slopes = colours.map((colour) => dot(colour, colours[strongest] as TypedArray) / energy);
  const residual = slopes.reduce((sum, slope, c) => sum + (energies[c] as number) - slope * slope * energy, 0);
  const rounding = Math.min(roundingError * rows * width, strayShare * energy);
  return residual <= (Math.min(...slopes) < pureShare ? strayShare * energy : rounding) ? strongest : undefined;
}

function oneColour(stack: Stack, colour: number, name: string): Stack {
  const note = `${name || 'A file'} is a grey picture in one display colour, and is read as one channel.`;
  return {
    ...stack,
    layers: stack.layers.slice(0, -1),
    metadata: { ...stack.metadata, colour: false, notes: [...(stack.metadata.notes ?? []), note] },
    read: (layers, top, rows) =>
      stack.read(
        layers.map((layer) => 3 * layer + colour),
        top,
        rows,
      ),
  };
}

/** If every colour picture among the files has only one hue, each becomes its strongest component. */
export async function withoutTints(files: { file: Bytes; stack: Stack }[]): Promise<typeof files> {
  const reduced: typeof files = [];
  for (const { file, stack } of files) {
    if (!isColourPicture(stack)) {
      reduced.push({ file, stack });
      continue;
    }
    // Unblend's own colour pictures keep their three planes, whatever they show.
    const colour = stack.exported ? undefined : await withFileName(file, () => strongestOfTint(stack));
    if (colour === undefined) return files;
    reduced.push({ file, stack: oneColour(stack, colour, file.name) });
  }
  return reduced;
}
