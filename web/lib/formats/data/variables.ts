// Chooses among the arrays of a MATLAB, HDF5 or npz file, and uses the others that describe the chosen one.

import { sizeOf } from '../../signals.ts';
import { refuse, unsupported } from '../bytes/refusals.ts';
import { type StoredArray, stackOfArray } from './array.ts';
import { dimensionOf } from './axis.ts';
import type { Dimension } from './metadata.ts';
import { type Context, pictureAxes, type Stack } from './stack.ts';
import { stridedStack } from './strided.ts';

export interface Variable {
  name: string;
  shape: number[];
  /** It refuses an array that is complex, sparse or the like. */
  open(): Promise<StoredArray>;
}

const heightName = /^(n_?)?(rows?|lines?)$|^(h|height|ny|nl)$/i;
const widthName = /^(n_?)?(cols?|columns?|samples)$|^(w|width|nx|nc)$/i;
/** A picture's sides are longer than the first, and differ by no more than the second as a factor. */
const [shortestSide, mostOblong] = [16, 3];
/** A program's usual order of pixels is overruled if the other leaves less than this share of the roughness. */
const clearlySmoother = 0.7;
/** The rows or columns of a picture whose roughness is measured. */
const measuredLines = 32;
/** A message lists no more arrays than this. */
const mostListed = 20;
const wavelengthName = /^(wave_?(len(gth)?s?|numbers?)|wl|wvl|lambda)$/i;

/** The values of the first variable of this size whose name, less that of any structure around it, matches. */
async function valuesOf(variables: Variable[], pattern: RegExp, size: number): Promise<number[] | undefined> {
  const found = variables.find(({ name, shape }) => pattern.test(name.replace(/^.*\./, '')) && sizeOf(shape) === size);
  return found && Array.from(await (await found.open()).read(0, size));
}

/** How much a channel and its slope differ between samples that are `lag` apart. */
function roughness(values: ArrayLike<number>, lag: number): number {
  const change = (t: number): number => (values[t] as number) - (values[t - lag] as number);
  let [level, slope] = [0, 0];
  for (let t = lag + 1; t < values.length; t++) {
    level += Math.abs(change(t)) || 0;
    slope += Math.abs(change(t) - change(t - 1)) || 0;
  }
  return (level * slope) / (values.length - lag) ** 2;
}

/** The axes of a matrix of bands and pixels, where the file also holds the picture's height and width. */
async function pictureAxesOf(array: StoredArray, variables: Variable[]): Promise<Dimension[] | undefined> {
  const [height = 0] = (await valuesOf(variables, heightName, 1)) ?? [];
  const [width = 0] = (await valuesOf(variables, widthName, 1)) ?? [];
  const along = array.shape.lastIndexOf(height * width);
  const sides = [height, width].every((side) => Number.isInteger(side) && side > 1);
  if (array.shape.length !== 2 || along < 0 || !sides) return undefined;
  const bands = { name: 'channel', length: array.shape[1 - along] as number };
  const around = (pixels: Dimension[]): Dimension[] => (along === 1 ? [bands, ...pixels] : [...pixels, bands]);

  // MATLAB lists pixels column by column and NumPy row by row, but files pass between them. Neighbours are alike.
  const flat = stridedStack(array.read, around([{ name: 'sample', length: height * width }]), array.firstFastest);
  const [band] = await flat.read(
    [bands.length >> 1],
    0,
    Math.min(height * width, measuredLines * Math.max(height, width)),
  );
  const [byColumns = 0, byRows = 0] = [height, width].map((lag) => roughness(band?.values ?? [], lag));
  const columnByColumn =
    array.format === 'mat' ? byRows >= clearlySmoother * byColumns : byColumns < clearlySmoother * byRows;
  const [y, x] = [
    { name: 'y', length: height },
    { name: 'x', length: width },
  ];
  return around(columnByColumn === array.firstFastest ? [y, x] : [x, y]);
}

/** The stack with a list of wavelengths put on the axis that is as long. */
async function withWavelengths(stack: Stack, others: Variable[]): Promise<Stack> {
  const name = others.some((each) => /wave_?numbers?$/i.test(each.name)) ? 'wavenumber' : 'wavelength';
  const channels = stack.layers.find((axis) => axis.name === 'channel');
  const across = channels && (await valuesOf(others, wavelengthName, channels.length));
  if (across?.every(Number.isFinite)) return { ...stack, channelAxis: { name, values: across } };
  const { length } = stack.plane[0] as Dimension;
  const along = stack.plane.length === 1 ? await valuesOf(others, wavelengthName, length) : undefined;
  return along?.every(Number.isFinite) ? { ...stack, plane: [{ name, length, values: along }] } : stack;
}

/** The variable that the option `variable` names, or else the first of the largest. */
export function chooseVariable<Each extends Variable>(variables: Each[], wanted: string | undefined): Each {
  if (variables.length === 0) unsupported('it holds no array of numbers. Save tables and objects as plain arrays');
  if (wanted === undefined) return variables.reduce((a, b) => (sizeOf(b.shape) > sizeOf(a.shape) ? b : a));
  const names = variables.slice(0, mostListed).map(({ name }) => name);
  return (
    variables.find(({ name }) => name === wanted) ??
    refuse('bad-option', `it has no array of numbers named "${wanted}", but has ${names.join(', ')}`)
  );
}

/** The arrays that are one channel each: several of the largest size, each a picture or a signal. Otherwise none. */
function channelArrays(variables: Variable[], largest: Variable): Variable[] {
  const lengths = largest.shape.filter((length) => length > 1);
  const [short, long] = [Math.min(...lengths), Math.max(...lengths)];
  // A matrix of channels and samples is far longer than it is wide, or comes with the size of its picture.
  const isPicture =
    lengths.length === 2 && long <= mostOblong * short && !variables.some(({ name }) => heightName.test(name));
  if (!(short > shortestSide && (lengths.length === 1 || isPicture))) return [];
  const isAxis = (name: string): boolean => wavelengthName.test(name) || /^(t|time)$/i.test(name);
  const alike = variables.filter(
    ({ name, shape }) => `${shape}` === `${largest.shape}` && !isAxis(name.replace(/^.*\./, '')),
  );
  return alike.length > 1 ? alike : [];
}

async function stackOfChannelArrays(channels: Variable[]): Promise<Stack> {
  const arrays = await Promise.all(channels.map((channel) => channel.open()));
  const { format, bits, shape } = arrays[0] as StoredArray;
  const [length = 1, width] = shape.filter((each) => each > 1);
  const plane = width ? pictureAxes(length, width) : [{ name: 'sample', length }];
  const stacks = arrays.map(({ read, firstFastest }) => stridedStack(read, plane, firstFastest));
  return {
    layers: [{ name: 'channel', length: channels.length }],
    plane,
    names: channels.map(({ name }) => name),
    metadata: { format, bits, notes: [`The file's ${channels.length} arrays of one size are read as its channels.`] },
    read: async (layers, top, rows) =>
      (await Promise.all(layers.map((c) => stacks[c]?.read([0], top, rows) ?? []))).flat(),
  };
}

/** The stack with a list of times put on the axis of its signals. FieldTrip has one for each trial. */
async function withTimes(stack: Stack, others: Variable[], trial: string): Promise<Stack> {
  const [axis, ...more] = stack.plane as [Dimension];
  const pattern = new RegExp(`^time${trial && `\\{${trial}\\}`}$`, 'i');
  const times = axis.name === 'sample' && more.length === 0 ? await valuesOf(others, pattern, axis.length) : undefined;
  if (!times?.every(Number.isFinite)) return stack;
  return { ...stack, plane: [dimensionOf({ name: 'time' }, Float64Array.from(times))] };
}

export async function stackOfVariables(variables: Variable[], context: Context): Promise<Stack> {
  const chosen = chooseVariable(variables, context.variable);
  const list = variables.map(({ name, shape }) => ({ name, shape }));
  const directed = context.variable ?? context.axes ?? context.channelsIn ?? context.several;
  const channels = directed ? [] : channelArrays(variables, chosen);
  if (channels.length > 0) {
    const stack = await withWavelengths(await stackOfChannelArrays(channels), variables);
    return { ...stack, metadata: { ...stack.metadata, variables: list } };
  }
  const others = variables.filter((each) => each !== chosen);
  const array = await chosen.open();
  const axes = array.axes ?? (await pictureAxesOf(array, others));
  const bare = await stackOfArray({ ...array, axes }, context);
  const stack = await withTimes(await withWavelengths(bare, others), others, /\{(\d+)\}$/.exec(chosen.name)?.[1] ?? '');
  const hasOtherData =
    context.variable === undefined &&
    others.some(({ shape }) => sizeOf(shape) > Math.max(...shape, 1) || sizeOf(shape) === sizeOf(chosen.shape));
  const notes = [
    ...(stack.metadata.notes ?? []),
    ...(hasOtherData ? [`Of the file's arrays, "${chosen.name}" is read.`] : []),
  ];
  const listed = { variable: chosen.name, variables: list };
  return { ...stack, metadata: { ...stack.metadata, ...listed, ...(notes.length > 0 && { notes }) } };
}
