// Tells which column of a table is its axis, if any is.
import { ambiguous } from '../../bytes/refusals.ts';
import { axisNamed, dimensionOf, namesAnAxis, numbersInNames } from '../../data/axis.ts';
import type { Dimension } from '../../data/metadata.ts';
import { goesOneWay, hasSmoothSteps, isCounter, isEven, isMonotone, isNearlyEven, roughly } from '../../data/trends.ts';
import type { Answer } from '../../read-options.ts';
import { quote } from './cells.ts';
import { startsWithIndex, type Table } from './layout.ts';
import { shortestSpectrum } from './sheet.ts';

/** Where the samples lie, and the columns that say so. */
export interface Positions {
  dimensions: Dimension[];
  used: number[];
  /** The axis, where some of its entries are missing. Those samples are left out. */
  gaps?: Float64Array;
}

/** In fewer rows than this, measured values may pass for nearly even steps, or an uneven axis for sorted values. */
const longColumn = 20;

const asAxis: Answer = { label: 'It is the axis', options: { axisColumn: true } };
export const asChannels: Answer = { label: 'Every column is a channel', options: { axisColumn: false } };

function withoutGaps(column: Float64Array): Float64Array {
  for (let t = 0; t < column.length; t++) if (!Number.isFinite(column[t])) return column.filter(Number.isFinite);
  return column;
}

/** Whether the first column is the axis, when its name does not say so. `several` tables are one spectrum each. */
function firstIsAxis({ columns, header, labels }: Table, several: boolean): boolean {
  const [first, second] = columns as [Float64Array, Float64Array];
  const values = withoutGaps(first);
  if (/^(sample|index)$/i.test(header?.[0] ?? '') && isCounter(values)) return true;
  if (values.length < 3 || values.length < first.length / 2) return false;
  if (isEven(values)) return true;
  const nearlyEven = values.length >= longColumn && isNearlyEven(values);
  const namedLikeChannel = labels || (header && numbersInNames(header.slice(0, 2))?.prefix);
  if (!nearlyEven && (namedLikeChannel || !isMonotone(values))) return false;
  const { name, unit } = axisNamed(header?.[0] ?? '');
  const namedLikeAxis =
    /^(x|t|frequency|energy|ppm)$/i.test(name) || /^([mµn]?[sm]|min|h|k?Hz|k?eV|cm-1|1\/cm)$/.test(unit ?? '');
  if (namedLikeAxis || startsWithIndex(header) || (several && columns.length === 2)) return true;
  const regular = nearlyEven || (values.length >= shortestSpectrum && hasSmoothSteps(values));
  // Decay curves fall as regularly as an axis does, but then so do their neighbours.
  const secondIsAlike = isMonotone(second) && second[0] !== 0 && !isEven(values, roughly);
  if (regular && !secondIsAlike) return true;
  // Sorting a table leaves steps of random sizes.
  if (!regular && header && values.length >= longColumn) return false;
  ambiguous(
    'its first column only rises or only falls, in uneven steps. It may be the axis, or measured values',
    asAxis,
    asChannels,
  );
}

function axisPlace(table: Table, axisColumn: boolean | undefined, several: boolean): number | undefined {
  const { columns, header = [] } = table;
  if (columns.length < 2) return undefined;
  const named = header.findIndex((cell) => namesAnAxis(cell));
  if (axisColumn) return Math.max(named, 0);
  if (named < 0) return firstIsAxis(table, several) ? 0 : undefined;
  const values = withoutGaps(columns[named] as Float64Array);
  if (values.length === 1 || goesOneWay(values)) return named;
  if (named > 0 && firstIsAxis(table, several)) return 0;
  ambiguous(
    `its column ${quote(header[named] as string)} is named like an axis, but does not rise or fall steadily. ` +
      'If it holds several spectra, give each a column of its own',
    asAxis,
    asChannels,
  );
}

/** The other columns that only number the rows or repeat the axis. Spectra with axes of their own are refused. */
function redundantColumns({ columns, header }: Table, place: number): number[] {
  const axis = columns[place] as Float64Array;
  const others = [...columns.keys()].filter((c) => c !== place);
  const isAxis = (c: number): boolean => {
    const values = withoutGaps(columns[c] as Float64Array);
    return namesAnAxis(header?.[c]) ? goesOneWay(values) : values.length >= longColumn && isNearlyEven(values);
  };
  const inPairs = place === 0 && columns.length >= 4 && columns.length % 2 === 0;
  if (inPairs && others.every((c) => isAxis(c) === (c % 2 === 0))) {
    const axes = others.filter((c) => c % 2 === 0);
    if (axes.every((c) => columns[c]?.every((value, t) => Object.is(value, axis[t])))) return axes;
    ambiguous('its spectra each have an axis of their own. Save each as a file of two columns');
  }
  return others.filter((c) =>
    namesAnAxis(header?.[c]) ? isAxis(c) : c === 0 && isCounter(columns[0] as Float64Array),
  );
}

export function findAxis(table: Table, axisColumn: boolean | undefined, several: boolean): Positions | undefined {
  const place = axisPlace(table, axisColumn, several);
  if (place === undefined) return undefined;
  const column = table.columns[place] as Float64Array;
  const values = withoutGaps(column);
  const redundant = redundantColumns(table, place);
  if (redundant.length > 0) table.notes.push('Columns that only repeat the axis or number the rows are left out.');
  return {
    dimensions: [dimensionOf(axisNamed(table.header?.[place] ?? ''), values)],
    used: [place, ...redundant],
    gaps: values === column ? undefined : column,
  };
}
