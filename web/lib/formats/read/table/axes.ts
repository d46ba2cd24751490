// Tells which columns of a table say where its samples lie: one axis, or the coordinates of a picture.
import { sizeOf } from '../../../signals.ts';
import { refuse } from '../../bytes/bytes.ts';
import {
  axisNamed,
  dimensionOf,
  goesOneWay,
  isCounter,
  isEven,
  isMonotone,
  isNearlyEven,
  namesAnAxis,
  numbersInNames,
} from '../../data/axis.ts';
import type { Dimension } from '../../data/metadata.ts';
import { stridesOf } from '../../data/stack.ts';
import { quote } from './cells.ts';
import type { Sheet } from './sheet.ts';

/** Where the samples lie, and the columns that are no channels for saying so. */
export interface Positions {
  dimensions: Dimension[];
  used: number[];
  /** The samples that have no position, by what is not finite in this column. */
  gaps?: Float64Array;
}

function withoutGaps(column: Float64Array): Float64Array {
  for (let t = 0; t < column.length; t++) if (!Number.isFinite(column[t])) return column.filter(Number.isFinite);
  return column;
}

/** The dimensions of the full grid that these columns run through, with the last the fastest. */
function gridOf(sheet: Sheet, order: number[]): Dimension[] | undefined {
  const columns = order.map((c) => sheet.columns[c] as Float64Array);
  const entries = columns.map((column) => Float64Array.from(new Set(column)));
  const lengths = entries.map(({ length }) => length);
  if (sizeOf(lengths) !== columns[0]?.length) return undefined;
  const strides = stridesOf(lengths);
  const runsThrough = (column: Float64Array, i: number): boolean =>
    column.every((value, t) => value === entries[i]?.[Math.floor(t / (strides[i] as number)) % (lengths[i] as number)]);
  if (!columns.every(runsThrough)) return undefined;
  return order.map((c, i) => {
    const [axis, values] = [axisNamed(sheet.header?.[c] ?? ''), entries[i] as Float64Array];
    return values[0] === 0 && (values.length === 1 || isCounter(values)) && !axis.unit
      ? { ...axis, length: values.length }
      : dimensionOf(axis, values);
  });
}

/** A picture with one row a pixel, whose leading columns end with x and y. */
export function findPicture(sheet: Sheet): Positions | undefined {
  const names = sheet.header?.slice(0, Math.min(6, sheet.columns.length - 1)).map((cell) => axisNamed(cell).name) ?? [];
  const [x, y] = [names.indexOf('x'), names.indexOf('y')];
  if (x < 0 || y < 0 || Math.abs(x - y) !== 1) return undefined;
  const leading = [...Array(Math.min(x, y)).keys()];
  const dimensions = gridOf(sheet, [...leading, y, x]) ?? gridOf(sheet, [...leading, x, y]);
  return dimensions && { dimensions, used: [...leading, x, y] };
}

/** Whether the first column is the axis, when no header says so. */
function firstIsAxis({ columns: [first, second], header, labels }: Sheet): boolean {
  const values = withoutGaps(first as Float64Array);
  if (/^(sample|index)$/i.test(header?.[0] ?? '') && isCounter(values)) return true;
  if (!second || values.length < 3 || values.length < second.length / 2) return false;
  if (isNearlyEven(values) && values.length >= 20) return true;
  // A column that is named like the next, or follows labels, has to be evenly spaced as well.
  const oneOfMany = labels || (header && numbersInNames(header.slice(0, 2))?.prefix);
  return oneOfMany ? isEven(values, 0.02) : isMonotone(values);
}

function axisPlace(sheet: Sheet, axisColumn: boolean | undefined): number | undefined {
  const { columns, header = [] } = sheet;
  if (axisColumn === false || columns.length < 2) return undefined;
  const named = header.findIndex((cell) => namesAnAxis(cell));
  if (axisColumn) return Math.max(named, 0);
  if (named < 0) return firstIsAxis(sheet) ? 0 : undefined;
  const values = withoutGaps(columns[named] as Float64Array);
  if (values.length === 1 || goesOneWay(values)) return named;
  if (named > 0 && firstIsAxis(sheet)) return 0;
  refuse(
    'ambiguous-file',
    `its column ${quote(header[named] as string)} is named like an axis, but does not rise or fall steadily. ` +
      "Sort the rows and give each spectrum a column of its own, or set the option 'axisColumn'",
  );
}

/** The other columns that only number the rows or repeat the axis. Spectra with axes of their own are refused. */
function companionsOf({ columns, header }: Sheet, place: number): number[] {
  const axis = columns[place] as Float64Array;
  const isCopy = (column: Float64Array): boolean => column.every((value, t) => Object.is(value, axis[t]));
  const others = [...columns.keys()].filter((c) => c !== place);
  const paired = columns.length >= 4 && columns.length % 2 === 0 && place === 0;
  const looksLikeAxis = (c: number): boolean => {
    const values = withoutGaps(columns[c] as Float64Array);
    if (namesAnAxis(header?.[c])) return goesOneWay(values);
    return values.length >= 20 && isNearlyEven(values);
  };
  if (paired && others.every((c) => looksLikeAxis(c) === (c % 2 === 0))) {
    const axes = others.filter((c) => c % 2 === 0);
    if (axes.every((c) => isCopy(columns[c] as Float64Array))) return axes;
    refuse('ambiguous-file', 'its spectra each have an axis of their own. Save each as a file of two columns');
  }
  return others.filter((c) =>
    namesAnAxis(header?.[c]) ? looksLikeAxis(c) : c === 0 && isCounter(columns[0] as Float64Array),
  );
}

/** The axis that a column holds, if one does. */
export function findAxis(sheet: Sheet, axisColumn: boolean | undefined): Positions | undefined {
  const place = axisPlace(sheet, axisColumn);
  if (place === undefined) return undefined;
  const column = sheet.columns[place] as Float64Array;
  const values = withoutGaps(column);
  const companions = companionsOf(sheet, place);
  if (companions.length > 0) sheet.notes.push('Columns that only repeat the axis or number the rows are left out.');
  return {
    dimensions: [dimensionOf(axisNamed(sheet.header?.[place] ?? ''), values)],
    used: [place, ...companions],
    gaps: values === column ? undefined : column,
  };
}
