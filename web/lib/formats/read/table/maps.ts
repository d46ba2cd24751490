// Tables that give each sample's coordinates: a picture with one row a pixel, and spectra with one row a value.
import { sizeOf } from '../../../signals.ts';
import { ambiguous } from '../../bytes/refusals.ts';
import { axisNamed, dimensionOf, namesAnAxis } from '../../data/axis.ts';
import type { Axis, Dimension } from '../../data/metadata.ts';
import { stridesOf } from '../../data/stack.ts';
import { isCounter, isMonotone } from '../../data/trends.ts';
import { asChannels, type Positions } from './axes.ts';
import { positionsIn, shortestSpectrum, type Table } from './layout.ts';
import type { Sheet } from './sheet.ts';

/** Time, z, y and x, and two to spare. */
const mostCoordinates = 6;

/** The dimensions of the full grid that these columns run through, with the last the fastest. */
function gridOf(
  table: Table,
  order: number[],
  axisOf: (column: number, place: number) => Axis,
): Dimension[] | undefined {
  const columns = order.map((c) => table.columns[c] as Float64Array);
  const entries = columns.map((column) => Float64Array.from(new Set(column)));
  const lengths = entries.map(({ length }) => length);
  if (sizeOf(lengths) !== columns[0]?.length) return undefined;
  const strides = stridesOf(lengths);
  const runsThrough = (column: Float64Array, i: number): boolean =>
    column.every((value, t) => value === entries[i]?.[Math.floor(t / (strides[i] as number)) % (lengths[i] as number)]);
  if (!columns.every(runsThrough)) return undefined;
  return order.map((c, i) => {
    const [axis, values] = [axisOf(c, i), entries[i] as Float64Array];
    const onlyCounts = values[0] === 0 && (values.length === 1 || isCounter(values)) && !axis.unit;
    return onlyCounts ? { ...axis, length: values.length } : dimensionOf(axis, values);
  });
}

/** Two columns without names, ahead of a spectrum, that run through a grid. The slower is taken for y. */
function findUnnamedPicture(table: Table): Positions | undefined {
  if (table.header?.[0] !== '' || table.header[1] !== '' || positionsIn(table.header)?.from !== 2) return undefined;
  const axisOf = (_: number, place: number): Axis => ({ name: place === 0 ? 'y' : 'x' });
  const dimensions = gridOf(table, [0, 1], axisOf) ?? gridOf(table, [1, 0], axisOf);
  return dimensions?.every(({ length }) => length > 1) ? { dimensions, used: [0, 1] } : undefined;
}

/** A picture with one row a pixel, whose leading columns end with x and y. */
export function findPicture(table: Table): Positions | undefined {
  const titles = table.header?.slice(0, Math.min(mostCoordinates, table.columns.length - 1)) ?? [];
  const names = titles.map((title) => axisNamed(title).name);
  const [x, y] = [names.indexOf('x'), names.indexOf('y')];
  if (x < 0 || y < 0 || Math.abs(x - y) !== 1) return findUnnamedPicture(table);
  const leading = [...Array(Math.min(x, y)).keys()];
  const axisOf = (c: number): Axis => axisNamed(titles[c] as string);
  const dimensions = gridOf(table, [...leading, y, x], axisOf) ?? gridOf(table, [...leading, x, y], axisOf);
  return dimensions && { dimensions, used: [...leading, x, y] };
}

/**
 * A table in long form as one row a spectrum, or nothing if it is not in that form. Each of its rows has a
 * spectrum's coordinates or label, then a position, then a value.
 */
export function fromLongForm(table: Table): { sheet: Sheet; axis: Axis } | undefined {
  const { columns, header, labels, notes } = table;
  const [positions, values] = columns.slice(-2);
  const coordinates = columns.slice(0, -2);
  const title = header?.at(-2) ?? '';
  if (!positions || !values || coordinates.length > mostCoordinates) return undefined;
  if (coordinates.length === 0 && !labels && !namesAnAxis(title)) return undefined;
  const points = positions.indexOf(positions[0] as number, 1);
  if (points < shortestSpectrum || !isMonotone(positions.subarray(0, points))) return undefined;
  const isSteady = (column: Float64Array, end: number): boolean =>
    column.subarray(0, end).every((value, t) => value === column[t - (t % points)]);
  if (!coordinates.every((column) => isSteady(column, points))) return undefined;
  const height = positions.length / points;
  const repeats = positions.every((position, t) => position === positions[t % points]);
  if (!Number.isInteger(height) || !repeats || !coordinates.every((column) => isSteady(column, Infinity))) {
    ambiguous(
      'it lists spectra one below the other, and they do not all have the same axis. It may be cut off',
      asChannels,
    );
  }
  const width = coordinates.length + points;
  const cellAt = (row: number, c: number): number =>
    (coordinates[c]?.[row * points] ?? values[row * points + c - coordinates.length]) as number;
  const arrays = (count: number, length: number, at: (i: number, j: number) => number): Float64Array[] =>
    Array.from({ length: count }, (_, i) => new Float64Array(length).map((_, j) => at(i, j)));
  const sheet: Sheet = {
    height,
    width,
    columns: () => arrays(width, height, (c, row) => cellAt(row, c)),
    rows: () => arrays(height, width, cellAt),
    header: [...coordinates.map((_, c) => header?.[c] ?? ''), ...Array.from(positions.subarray(0, points), String)],
    labels: labels && { name: '', entries: () => labels.entries().filter((_, t) => t % points === 0) },
    notes,
  };
  return { sheet, axis: axisNamed(title) };
}
