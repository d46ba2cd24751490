// Files that hold several images, such as scenes or stage positions, and images that come in several resolutions.
import { sizeOf } from '../../signals.ts';
import { refuse, unsupported } from '../bytes/refusals.ts';
import type { Dimension, ImageSummary, Metadata } from './metadata.ts';
import { lengthsOf, type Stack } from './stack.ts';

/** An image that has been described, but not yet checked. */
export interface ListedImage {
  name?: string;
  /** All its axes, with y and x last. */
  axes: Dimension[];
  open(): Stack | Promise<Stack>;
}

export function withMetadata(stack: Stack, { notes: added = [], ...more }: Metadata): Stack {
  const notes = [...(stack.metadata.notes ?? []), ...added];
  return { ...stack, metadata: { ...stack.metadata, ...more, ...(notes.length > 0 && { notes }) } };
}

function summaryOf({ name, axes }: ListedImage, index: number): ImageSummary {
  const role = ['channel', 'colour', 'page'].find((each) => axes.some((axis) => axis.name === each && axis.length > 1));
  const others = axes.slice(0, -2).filter((axis) => axis.name !== role && axis.length > 1);
  return {
    name: name || `Image ${index + 1}`,
    channelCount: sizeOf(lengthsOf(axes.filter((axis) => axis.name === role))),
    shape: lengthsOf([...others, ...axes.slice(-2)]),
  };
}

/** Opens the image that the option `series` names, or else the first of those with the most values. */
export async function openImage(images: ListedImage[], wanted: number | undefined): Promise<Stack> {
  if (images.length === 0) unsupported('it holds no image');
  const sizes = images.map(({ axes }) => sizeOf(lengthsOf(axes)));
  const series = wanted ?? sizes.reduce((best, size, i) => (size > (sizes[best] as number) ? i : best), 0);
  const image = images[series] ?? refuse('bad-option', `the option 'series' must be from 0 to ${images.length - 1}`);
  const stack = await image.open();
  if (images.length === 1) return stack;
  const summaries = images.map(summaryOf);
  const note = `The file holds ${images.length} images. The largest is read: ${summaries[series]?.name}.`;
  const notes = wanted === undefined ? [note] : [];
  return withMetadata(stack, { seriesCount: images.length, series, images: summaries, notes });
}

/** The level of a pyramid that the option `level` names, or else the full resolution. */
export const levelOf = <Level>(levels: Level[], wanted = 0): Level =>
  levels[wanted] ?? refuse('bad-option', `the option 'level' must be from 0 to ${levels.length - 1}`);
