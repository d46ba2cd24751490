// Renishaw WDF: a chain of named blocks, of which DATA has the spectra, XLST their axis and WMAP their grid.
import { type Bytes, checkWithin, longAt, signatureOf, viewOf } from '../bytes/bytes.ts';
import { toNumbers } from '../bytes/numbers.ts';
import { damaged } from '../bytes/refusals.ts';
import type { Axis, Dimension } from '../data/metadata.ts';
import { spectralAxes, stackOfSpectra } from '../data/spectra.ts';
import type { Context, Stack } from '../data/stack.ts';
import { numbersIn } from '../data/strided.ts';
import { spacing } from '../data/units.ts';

interface Block {
  /** Where its content starts, after its name, its number and its length. */
  start: number;
  size: number;
}

const blockHeaderBytes = 16;
/** Where the file's first block keeps the points of a spectrum, and the spectra that were planned and measured. */
const places = { points: 60, planned: 64, measured: 72 };
/** The flags of a map. Any other means that its points are scattered, on a line, or not in the order of a grid. */
const MapFlag = { columnByColumn: 2, followsSurface: 64 };

const axesByCode: Record<number, Axis> = {
  1: spectralAxes.ramanShift,
  3: spectralAxes.nanometres,
  4: { name: 'energy', unit: 'eV' },
  5: spectralAxes.micrometres,
};

async function blocksOf(file: Bytes): Promise<Map<string, Block>> {
  const blocks = new Map<string, Block>();
  for (let at = 0; at < file.size; ) {
    const header = await file.read(at, blockHeaderBytes);
    const [name, length] = [signatureOf(header, 0, 4), longAt(viewOf(header), 8)];
    if (length < blockHeaderBytes) damaged('one of its blocks has no possible length');
    checkWithin(file, at, length);
    if (!blocks.has(name)) blocks.set(name, { start: at + blockHeaderBytes, size: length - blockHeaderBytes });
    at += length;
  }
  return blocks;
}

/**
 * A map's axes as they are stored, or nothing for a line. The block holds its flags and a spare word, then the origin,
 * the step and the length along each of x, y and z.
 */
async function layoutOf(file: Bytes, { start }: Block): Promise<Dimension[] | 'irregular' | undefined> {
  const view = viewOf(await file.read(start, 44));
  const flags = view.getUint32(0, true);
  const [x, y, z] = ['x', 'y', 'z'].map((name, i) => ({
    name,
    length: view.getUint32(32 + 4 * i, true),
    ...spacing(Math.abs(view.getFloat32(20 + 4 * i, true)).toPrecision(7), 'µm'),
  })) as [Dimension, Dimension, Dimension];
  if (x.length < 2 || y.length < 2) return undefined;
  if (flags & ~(MapFlag.columnByColumn | MapFlag.followsSurface)) return 'irregular';
  return [...(z.length > 1 ? [z] : []), ...(flags & MapFlag.columnByColumn ? [x, y] : [y, x])];
}

export async function open(file: Bytes, context: Context): Promise<Stack> {
  const blocks = await blocksOf(file);
  const header = viewOf(await file.read(0, places.measured + 8));
  const points = header.getUint32(places.points, true);
  const [planned = 0, count = 0] = [places.planned, places.measured].map((at) => longAt(header, at));
  const [data, list, grid] = [blocks.get('DATA'), blocks.get('XLST'), blocks.get('WMAP')];
  if (!data || !list || data.size < 4 * points * count || list.size < 8 + 4 * points)
    damaged('it lacks some of its spectra, or their axis');
  // The list has its kind and its unit, then the positions.
  const axisCode = viewOf(await file.read(list.start + 4, 4)).getUint32(0, true);
  const positions = Float64Array.from(toNumbers(await file.read(list.start + 8, 4 * points), 'f4', true));
  const layout = grid && (await layoutOf(file, grid));
  const notes = [
    count < planned && `The measurement stopped after ${count} of ${planned} spectra, which are read as a series.`,
    layout === 'irregular' && 'The points were not measured in the plain order of a grid, and are read as a series.',
  ].filter((note) => note !== false);
  return stackOfSpectra(
    {
      axis: axesByCode[axisCode] ?? spectralAxes.unknown,
      positions,
      count,
      read: numbersIn(file, data.start, points * count, 'f4', true),
      map: layout === 'irregular' ? undefined : layout,
      metadata: { format: 'wdf', ...(notes.length > 0 && { notes }) },
    },
    context,
  );
}
