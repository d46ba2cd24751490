// Makes the channels of several files one input.

import { UnblendError } from '../../errors.ts';
import { type Axis, isImage, sizeOf, type TypedArray } from '../../signals.ts';
import { liesAlike, type Placement, placementOf, systemOf } from './georeference.ts';
import { areSamePositions, interpolate } from './interpolate.ts';
import { arrayLike, type Block, type Description, geometryOf, type Source, sideBySide } from './source.ts';
import { maxChannels } from './stack.ts';
import { metresPerStep } from './units.ts';

export interface Part extends Source {
  name: string;
}

const label = ({ name }: Part): string => name || 'a file without a name';

function mismatch(message: string): never {
  throw new UnblendError('bad-input', `${message} Files that are read together must be channels of one recording.`);
}

function withNote(part: Part, note: string, changes: Partial<Description>): Description {
  const { metadata } = part.description;
  return { ...part.description, ...changes, metadata: { ...metadata, notes: [...(metadata.notes ?? []), note] } };
}

export function mirrored(part: Part): Part {
  const whole = { left: 0, width: geometryOf(part.description).width };
  return {
    ...part,
    async read(region) {
      const { left, width } = region.columns ?? whole;
      const block = await part.read({
        ...region,
        columns: region.columns && { left: whole.width - left - width, width },
      });
      for (const array of block.mask ? [...block.channels, block.mask] : block.channels) {
        for (let start = 0; start < array.length; start += width) array.subarray(start, start + width).reverse();
      }
      return block;
    },
  };
}

/** A signal made `length` long by missing samples. */
function padded(part: Part, length: number): Part {
  const { height } = geometryOf(part.description);
  if (height === length) return part;
  const note = `${label(part)} has ${height} of the ${length} samples. The rest count as missing.`;
  return {
    name: part.name,
    description: withNote(part, note, { shape: [length] }),
    async read(region) {
      const top = Math.min(region.top, height - 1);
      const block = await part.read({ ...region, top, rows: Math.min(region.rows, height - top) });
      const present = Math.max(0, Math.min(region.rows, height - region.top));
      const extend = <T extends TypedArray>(array: T): T => {
        const longer = arrayLike(array, region.rows);
        longer.set(array.subarray(0, present));
        return longer;
      };
      return { channels: block.channels.map(extend), mask: extend(block.mask ?? new Uint8Array(present).fill(1)) };
    },
  };
}

/** A spectrum at the positions of the first file's. */
function resampled(part: Part, first: Part): Part {
  const [from, to] = [part, first].map(({ description }) => description.axes[0]?.values) as [number[], number[]];
  const [unit, firstUnit] = [part, first].map(({ description }) =>
    description.axes[0]?.unit?.replace(/^cm\^?-1$/, '1/cm'),
  );
  if (unit && firstUnit && unit !== firstUnit) {
    mismatch(`The axis of ${label(first)} is in ${firstUnit}, and that of ${label(part)} in ${unit}.`);
  }
  if (areSamePositions(from, to)) return part;
  const [low, high] = [from[0], from.at(-1)].sort((a = 0, b = 0) => a - b) as [number, number];
  const covered = to.filter((at) => at >= low && at <= high).length;
  if (covered === 0) mismatch(`The axis of ${label(part)} does not overlap that of ${label(first)}.`);
  const gaps =
    covered < to.length ? ` It covers ${covered} of those ${to.length} positions, and the rest count as missing.` : '';
  const { shape, axes } = first.description;
  return {
    name: part.name,
    description: withNote(part, `${label(part)} is interpolated onto the axis of ${label(first)}.${gaps}`, {
      shape,
      axes,
    }),
    async read({ top, rows }): Promise<Block> {
      const { channels } = await part.read({ plane: 0, planes: 1, top: 0, rows: from.length });
      const positions = to.slice(top, top + rows);
      return {
        channels: channels.map((channel) => Float64Array.from(positions, (at) => interpolate(from, channel, at))),
      };
    },
  };
}

/** Brings spectra onto one axis, and recordings to one length. */
function aligned(parts: Part[], first: Part): Part[] {
  if (parts.some(({ description }) => description.shape.length !== 1)) return parts;
  const axisOf = ({ description }: Part): Axis => description.axes[0] as Axis;
  if (parts.every((part) => axisOf(part).values)) return parts.map((part) => resampled(part, first));
  const isRecording = ({ description }: Part): boolean => /^(wav|edf)$/.test(description.metadata.format ?? '');
  if (!parts.every(isRecording)) return parts;
  const other = parts.find((part) => axisOf(part).step !== axisOf(first).step);
  if (other) mismatch(`${label(first)} and ${label(other)} have different sample rates.`);
  const longest = Math.max(...parts.map(({ description }) => sizeOf(description.shape)));
  return parts.map((part) => padded(part, longest));
}

function sizeInWords({ description }: Part): string {
  return `${description.shape.join(' × ')} ${isImage(description) ? 'pixels' : 'samples'}`;
}

/** Pixel sizes that differ by less than this share were only rounded differently. */
const stepTolerance = 0.01;

/** Refuses pictures that say that they show different ground, or show it at different scales. */
function checkSamePlace(parts: Part[]): void {
  const georeferenceOf = ({ description }: Part) => description.metadata.georeference;
  const [reference, ...others] = parts.filter((part) => placementOf(georeferenceOf(part)));
  // The resolution of an ordinary picture is often a program's default, so only a microscope's or a map's counts.
  const steps = parts.flatMap((part) => {
    const { axes, metadata } = part.description;
    const metres = (metadata.dialect || metadata.georeference) && metresPerStep(axes.at(-1) as Axis);
    return metres ? [{ part, metres }] : [];
  });
  const odd = steps.find(({ metres }) => Math.abs(metres / (steps[0]?.metres ?? metres) - 1) > stepTolerance);
  if (odd && steps[0]) mismatch(`${label(steps[0].part)} and ${label(odd.part)} have different pixel sizes.`);
  if (!reference) return;
  const side = Math.max(...reference.description.shape.slice(-2));
  for (const other of others) {
    const both = [reference, other].map(georeferenceOf);
    const [[a, b], systems] = [both.map(placementOf) as [Placement, Placement], both.map(systemOf)];
    const names = `${label(reference)} and ${label(other)}`;
    if (systems.every(Boolean) && systems[0] !== systems[1]) mismatch(`${names} are in different map projections.`);
    if (!liesAlike(a, b, 0)) mismatch(`${names} cover different places on the map.`);
    if (!liesAlike(a, b, side)) mismatch(`${names} have different pixel sizes or rotations.`);
  }
}

/** Files that each have the same several channels are more often two recordings than the halves of one. */
function notesOnRepeats([first, ...others]: Part[]): string[] {
  const names = first?.description.names ?? [];
  const repeat = names.length > 1 && others.find(({ description }) => `${description.names}` === `${names}`);
  if (!first || !repeat) return [];
  return [
    `${label(first)} and ${label(repeat)} have channels of the same names, and are read side by side as one recording. If they are separate recordings, open each by itself.`,
  ];
}

export function join(given: Part[]): Source {
  if (given.length === 1) return given[0] as Part;
  const parts = aligned(given, given[0] as Part);
  const first = parts[0] as Part;
  const other = parts.find((part) => sizeInWords(part) !== sizeInWords(first));
  if (other) mismatch(`${label(first)} has ${sizeInWords(first)}, and ${label(other)} has ${sizeInWords(other)}.`);
  checkSamePlace(parts);
  const descriptions = parts.map(({ description }) => description);
  const channelCount = descriptions.reduce((sum, each) => sum + each.channelCount, 0);
  if (channelCount > maxChannels) {
    throw new UnblendError('too-large', `The files have ${channelCount} channels, and the limit is ${maxChannels}.`);
  }
  // A file's name is no channel's name: a model must also suit the next set of files.
  const names = descriptions.flatMap((each) => each.names ?? []);
  const { channelAxis, metadata } = first.description;
  const values = descriptions.flatMap(
    (each) => (each.channelAxis?.unit === channelAxis?.unit && each.channelAxis?.values) || [],
  );
  const notes = [...descriptions.flatMap((each) => each.metadata.notes ?? []), ...notesOnRepeats(parts)];
  return {
    description: {
      ...first.description,
      channelCount,
      names: new Set(names).size === channelCount ? names : undefined,
      channelAxis: channelAxis && values.length === channelCount ? { ...channelAxis, values } : undefined,
      metadata: notes.length > 0 ? { ...metadata, notes } : metadata,
    },
    bandRows: parts.every((part) => part.bandRows) ? Math.max(...parts.map((part) => part.bandRows ?? 0)) : undefined,
    read: async (region) => sideBySide(await Promise.all(parts.map((part) => part.read(region)))),
  };
}
