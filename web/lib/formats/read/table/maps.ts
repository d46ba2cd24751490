// Tables that give each sample's coordinates: a picture with one row a pixel, and spectra with one row a value.
import { sizeOf } from '../../../signals.ts';
import { ambiguous } from '../../bytes/refusals.ts';
import { axisNamed, dimensionOf, namesAnAxis } from '../../data/axis.ts';
import type { Axis, Dimension } from '../../data/metadata.ts';
import { stridesOf } from '../../data/stack.ts';
import { isCounter, isMonotone } from '../../data/trends.ts';
import { asChannels, type Positions } from './axes.ts';
import { positionsIn } from './layout.ts';
import { type Sheet, shortestSpectrum } from './sheet.ts';

/** Time, z, y and x, and two to spare. */
const mostCoordinates = 6;

/** The dimensions of the full grid that these columns run through, with the last the fastest. */
function gridOf(columns: Float64Array[], axes: Axis[]): Dimension[] | undefined {
  const entries = columns.map((column) => Float64Array.from(new Set(column)));
  const lengths = entries.map(({ length }) => length);
  const strides = stridesOf(lengths);
  const runsThrough = (column: Float64Array, i: number): boolean =>
    column.every((value, t) => value === entries[i]?.[Math.floor(t / (strides[i] as number)) % (lengths[i] as number)]);
  if (sizeOf(lengths) !== columns[0]?.length || !columns.every(runsThrough)) return undefined;
  return entries.map((values, i) => {
    const axis = axes[i] as Axis;
    const onlyCounts = values[0] === 0 && (values.length === 1 || isCounter(values)) && !axis.unit;
    return onlyCounts ? { ...axis, length: values.length } : dimensionOf(axis, values);
  });
}

/** A picture whose leading columns end with x and y. Of two without names ahead of a spectrum, the slower is y. */
export function findPicture({ header = [], columns, mapUnit }: Sheet): Positions | undefined {
  const unnamed = header[0] === '' && header[1] === '' && positionsIn(header)?.from === 2;
  const sides = ['y', 'x'].map((name) => ({ name, ...(mapUnit && { unit: mapUnit }) }));
  const axes = unnamed ? sides : header.slice(0, Math.min(mostCoordinates, header.length - 1)).map(axisNamed);
  const [x = -1, y = -1] = ['x', 'y'].map((side) => axes.findIndex(({ name }) => name === side));
  if (x < 0 || y < 0 || Math.abs(x - y) !== 1) return undefined;
  const leading = [...Array(Math.min(x, y)).keys()];
  const gridIn = (order: number[]) =>
    gridOf(
      order.map((c) => columns()[c] as Float64Array),
      unnamed ? axes : order.map((c) => axes[c] as Axis),
    );
  const dimensions = gridIn([...leading, y, x]) ?? gridIn([...leading, x, y]);
  const isLine = unnamed && dimensions?.some(({ length }) => length === 1);
  return dimensions && !isLine ? { dimensions, used: [...leading, x, y] } : undefined;
}

/**
 * A sheet in long form as one row a spectrum, or nothing if it is not in that form. Each of its rows has a
 * spectrum's coordinates or label, then a position, then a value.
 */
export function fromLongForm({ width: given, columns, header, labels, notes }: Sheet): Sheet | undefined {
  const title = header?.at(-2) ?? '';
  if (given < 2 || given > mostCoordinates + 2 || (given === 2 && !labels && !namesAnAxis(title))) return undefined;
  const [positions, values] = columns().slice(-2) as [Float64Array, Float64Array];
  const coordinates = columns().slice(0, -2);
  const points = positions.indexOf(positions[0] as number, 1);
  const staysUpTo = (end: number): boolean =>
    coordinates.every((column) => column.subarray(0, end).every((value, t) => value === column[t - (t % points)]));
  if (points < shortestSpectrum || !isMonotone(positions.subarray(0, points)) || !staysUpTo(points)) return undefined;
  const [height, width] = [positions.length / points, coordinates.length + points];
  if (!Number.isInteger(height) || !positions.every((at, t) => at === positions[t % points]) || !staysUpTo(Infinity)) {
    ambiguous(
      'it lists spectra one below the other, and they do not all have the same axis. It may be cut off',
      asChannels,
    );
  }
  const cellAt = (row: number, c: number): number =>
    (coordinates[c]?.[row * points] ?? values[row * points + c - coordinates.length]) as number;
  const arrays = (count: number, length: number, at: (i: number, j: number) => number): Float64Array[] =>
    Array.from({ length: count }, (_, i) => new Float64Array(length).map((_, j) => at(i, j)));
  const turned = arrays(width, height, (c, row) => cellAt(row, c));
  return {
    height,
    width,
    columns: () => turned,
    rows: () => arrays(height, width, cellAt),
    header: [...coordinates.map((_, c) => header?.[c] ?? ''), ...Array.from(positions.subarray(0, points), String)],
    headerAxis: axisNamed(title),
    labels: labels && { name: '', entries: () => labels.entries().filter((_, t) => t % points === 0) },
    notes,
  };
}
