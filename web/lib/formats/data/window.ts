// A rectangle of one plane, at every pixel or at every so many.
import { UnblendError } from '../../errors.ts';
import { maxValues } from '../../input.ts';
import { type Axis, isImage, type TypedArray } from '../../signals.ts';
import type { PlaneOptions } from '../options.ts';
import { arrayLike, type Block, type Description, geometryOf, oneAhead, paste, type Source } from './source.ts';

/** The values that are read at once, counted in whole rows, which some readers cannot help reading. */
const bandValues = 2 ** 24;

function badOption(message: string): never {
  throw new UnblendError('bad-option', message);
}

/** Every `step`th value of every `step`th row. */
function decimated<T extends TypedArray>(array: T, width: number, step: number): T {
  if (step === 1) return array;
  const rows = array.length / width;
  const kept = arrayLike(array, Math.ceil(rows / step) * Math.ceil(width / step));
  for (let y = 0, at = 0; y < rows; y += step) {
    for (let t = y * width; t < (y + 1) * width; t += step) kept[at++] = array[t] as number;
  }
  return kept;
}

function axisOfWindow({ values, step: size, ...axis }: Axis, first: number, length: number, step: number): Axis {
  const kept = values?.slice(first, first + length).filter((_, i) => i % step === 0);
  return { ...axis, ...(size && { step: size * step }), ...(kept && { values: kept }) };
}

export async function readWindow(
  source: Source,
  { plane = 0, planes, window, step = 1 }: PlaneOptions,
  report: (fraction: number) => void,
): Promise<{ description: Description; block: Block }> {
  const { channelCount, axes } = source.description;
  if (!isImage(source.description) || planes) badOption("'window' and 'step' are for one plane of a picture.");
  const size = geometryOf(source.description);
  const { left, top, width, height } = window ?? { left: 0, top: 0, ...size };
  if (left + width > size.width || top + height > size.height) {
    badOption(`The window reaches beyond the picture, which is ${size.width} wide and ${size.height} high.`);
  }
  const [down, across] = [Math.ceil(height / step), Math.ceil(width / step)];
  if (down * across * channelCount > maxValues) {
    throw new UnblendError('too-large', `The window has more than ${maxValues} values. Take a smaller one, or a step.`);
  }

  // A band ends with a row that is kept, and the rows from there to the next band are not read.
  const keptInBand = Math.ceil(bandValues / (size.width * channelCount * step));
  const firsts = Array.from({ length: Math.ceil(down / keptInBand) }, (_, band) => band * keptInBand);
  const read = (first: number): Promise<Block> => {
    const rows = (Math.min(keptInBand, down - first) - 1) * step + 1;
    return source.read({ plane, planes: 1, top: top + first * step, rows, columns: { left, width } });
  };
  const block: Block = { channels: [] };
  let done = 0;
  for await (const { channels, mask } of oneAhead(firsts, read)) {
    const kept = channels.map((values) => decimated(values, width, step));
    const band = { channels: kept, mask: mask && decimated(mask, width, step) };
    paste(block, down * across, band, done * keptInBand * across);
    report(++done / firsts.length);
  }

  const [y, x] = axes.slice(-2) as [Axis, Axis];
  // The window does not lie where the whole picture does on a map.
  const { georeference: _, ...metadata } = source.description.metadata;
  const ownAxes = [axisOfWindow(y, top, height, step), axisOfWindow(x, left, width, step)];
  return { description: { ...source.description, shape: [down, across], axes: ownAxes, metadata }, block };
}
