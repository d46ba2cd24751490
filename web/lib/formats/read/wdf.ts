// Renishaw WDF: a chain of named blocks. DATA has the spectra, XLST their axis, WMAP their grid, and ORGN the place of each.
import { type Bytes, checkWithin, longAt, signatureOf, viewOf } from '../bytes/bytes.ts';
import { toNumbers } from '../bytes/numbers.ts';
import { damaged } from '../bytes/refusals.ts';
import type { Axis, Dimension } from '../data/metadata.ts';
import { acrossSpectra, spectralAxes, stackOfSpectra } from '../data/spectra.ts';
import type { Context, Stack } from '../data/stack.ts';
import { numbersIn, type ReadNumbers } from '../data/strided.ts';
import { spacing } from '../data/units.ts';

interface Block {
  /** Where its content starts, after its name, its number and its length. */
  start: number;
  size: number;
}

/** One axis of a map. `start` and `step` are in the stage's coordinates, which `listType` names in ORGN. */
interface MapAxis {
  dimension: Dimension;
  start: number;
  step: number;
  listType: number;
}

/** Where each kind of record keeps its fields. WMAP has each of its last three for x, y and z in turn. */
const blockPlaces = { length: 8, content: 16 };
const filePlaces = { points: 60, planned: 64, measured: 72, end: 80 };
const axisPlaces = { unit: 4, positions: 8 };
const mapPlaces = { flags: 0, start: 8, step: 20, length: 32, end: 44 };
/** ORGN has a count, and then lists that each have a header and a number for every planned spectrum. */
const listPlaces = { first: 4, values: 24 };
/** The type of the list of x. Those of y and z follow. */
const listOfX = 3;

/** With any flag but these, the points were not measured in the plain order of a grid. */
const mapFlags = { columnByColumn: 2, followsSurface: 64 };
/** The digits that a float32 holds. */
const floatDigits = 7;

const axesByCode: Record<number, Axis> = {
  1: spectralAxes.ramanShift,
  3: spectralAxes.nanometres,
  4: { name: 'energy', unit: 'eV' },
  5: spectralAxes.micrometres,
};

async function blocksOf(file: Bytes): Promise<Map<string, Block>> {
  const blocks = new Map<string, Block>();
  const { content } = blockPlaces;
  for (let at = 0; at < file.size; ) {
    const header = await file.read(at, content);
    const [name, length] = [signatureOf(header, 0, 4), longAt(viewOf(header), blockPlaces.length)];
    if (length < content) damaged('one of its blocks has no possible length');
    checkWithin(file, at, length);
    if (!blocks.has(name)) blocks.set(name, { start: at + content, size: length - content });
    at += length;
  }
  return blocks;
}

/** A map's axes as they are stored, slowest first, or nothing for a line. */
async function gridOf(file: Bytes, block: Block): Promise<{ axes: MapAxis[]; inOrder: boolean } | undefined> {
  const view = viewOf(await file.read(block.start, mapPlaces.end));
  const flags = view.getUint32(mapPlaces.flags, true);
  const [x, y, z] = ['x', 'y', 'z'].map((name, i): MapAxis => {
    const [start, step] = [
      view.getFloat32(mapPlaces.start + 4 * i, true),
      view.getFloat32(mapPlaces.step + 4 * i, true),
    ];
    const length = view.getUint32(mapPlaces.length + 4 * i, true);
    const dimension = { name, length, ...spacing(Math.abs(step).toPrecision(floatDigits), 'µm') };
    return { dimension, start, step, listType: listOfX + i };
  }) as [MapAxis, MapAxis, MapAxis];
  if (x.dimension.length < 2 || y.dimension.length < 2) return undefined;
  return {
    axes: [...(z.dimension.length > 1 ? [z] : []), ...(flags & mapFlags.columnByColumn ? [x, y] : [y, x])],
    inOrder: (flags & ~(mapFlags.columnByColumn | mapFlags.followsSurface)) === 0,
  };
}

/** The spectrum at each point of the grid, by the stage's coordinates. Nothing unless each point has just one. */
async function orderOnGrid(file: Bytes, lists: Block, axes: MapAxis[], count: number): Promise<Int32Array | undefined> {
  const bytes = await file.read(lists.start, lists.size);
  const listBytes = listPlaces.values + 8 * count;
  const view = viewOf(bytes);
  const listStarts = new Map<number, number>();
  for (let at = listPlaces.first; at + listBytes <= bytes.length; at += listBytes) {
    listStarts.set(view.getUint16(at, true), at + listPlaces.values);
  }
  const order = new Int32Array(count).fill(-1);
  for (let spectrum = 0; spectrum < count; spectrum++) {
    let point = 0;
    for (const { dimension, start, step, listType } of axes) {
      const list = listStarts.get(listType);
      if (list === undefined) return undefined;
      const place = Math.round((view.getFloat64(list + 8 * spectrum, true) - start) / step);
      if (!(place >= 0 && place < dimension.length)) return undefined;
      point = point * dimension.length + place;
    }
    order[point] = spectrum;
  }
  return order.includes(-1) ? undefined : order;
}

/** Reads the spectra in `order`. Neighbours on the grid were measured close together, so one read covers them. */
function reordered(read: ReadNumbers, points: number, order: Int32Array): ReadNumbers {
  return acrossSpectra(points, async (first, count) => {
    const wanted = order.subarray(first, first + count);
    const [low, high] = [wanted.reduce((a, b) => Math.min(a, b)), wanted.reduce((a, b) => Math.max(a, b))];
    const values = await read(low * points, (high + 1 - low) * points);
    return Array.from(wanted, (spectrum) => values.subarray((spectrum - low) * points, (spectrum + 1 - low) * points));
  });
}

export async function open(file: Bytes, context: Context): Promise<Stack> {
  const blocks = await blocksOf(file);
  const header = viewOf(await file.read(0, filePlaces.end));
  const points = header.getUint32(filePlaces.points, true);
  const [planned, count] = [longAt(header, filePlaces.planned), longAt(header, filePlaces.measured)];
  const [data, axis, map, lists] = ['DATA', 'XLST', 'WMAP', 'ORGN'].map((name) => blocks.get(name));
  if (
    !data ||
    !axis ||
    points === 0 ||
    data.size < 4 * points * count ||
    axis.size < axisPlaces.positions + 4 * points
  ) {
    damaged('it lacks some of its spectra, or their axis');
  }
  const axisCode = viewOf(await file.read(axis.start + axisPlaces.unit, 4)).getUint32(0, true);
  const positions = toNumbers(await file.read(axis.start + axisPlaces.positions, 4 * points), 'f4', true);
  const stopped = count < planned;
  const grid = map && !stopped ? await gridOf(file, map) : undefined;
  const order = grid && !grid.inOrder && lists ? await orderOnGrid(file, lists, grid.axes, count) : undefined;
  const scattered = grid !== undefined && !grid.inOrder && !order;
  const notes = [
    stopped && `The measurement stopped after ${count} of ${planned} spectra, which are read as a series.`,
    scattered && 'The points do not fill a grid, and are read as a series.',
  ].filter((note) => note !== false);
  const stored = numbersIn(file, data.start, points * count, 'f4', true);
  return stackOfSpectra(
    {
      axis: axesByCode[axisCode] ?? spectralAxes.unknown,
      positions: Float64Array.from(positions),
      count,
      read: order ? reordered(stored, points, order) : stored,
      map: scattered ? undefined : grid?.axes.map(({ dimension }) => dimension),
      metadata: { format: 'wdf', ...(notes.length > 0 && { notes }) },
    },
    context,
  );
}
