// Tells a sheet's channels from the columns that say where their samples lie, or that only describe them.
import { axisNamed, namesAnAxis, unplacedSamples } from '../../data/axis.ts';
import type { Axis, Dimension } from '../../data/metadata.ts';
import type { Context } from '../../data/stack.ts';
import { isCounter } from '../../data/trends.ts';
import { findAxis, type Positions } from './axes.ts';
import {
  channelsInOf,
  leftOutNote,
  nameForUnit,
  positionsIn,
  startsWithIndex,
  type Table,
  transposed,
  upright,
  withNumericHeader,
} from './layout.ts';
import { findPicture, fromLongForm } from './maps.ts';
import type { Sheet } from './sheet.ts';

/** A table's channels, and where their samples lie. */
export interface Channels extends Pick<Table, 'columns' | 'header'> {
  dimensions: Dimension[];
  channelAxis?: Axis;
  channelsIn: 'columns' | 'rows';
  axisColumn: boolean;
}

/** The columns of `candidates` that do not describe the rows, as an index does, and those beside a spectrum. */
function measuredColumns({ header }: Table, candidates: number[]): number[] {
  const spectrum = positionsIn(header);
  if (!spectrum || isCounter(spectrum.values)) return candidates.filter((c) => c > 0 || !startsWithIndex(header));
  return candidates.filter((c) => c >= spectrum.from && c < spectrum.from + spectrum.values.length);
}

function channelAxisOf(header: string[] | undefined, known: Axis | undefined): Axis | undefined {
  const { from, values = [], unit } = positionsIn(header) ?? {};
  if (from !== 0 || isCounter(values)) return undefined;
  return { name: nameForUnit(unit), values, ...(unit && { unit }), ...known };
}

export function channelsOf(given: Sheet, { channelsIn: stated, axisColumn, header, several }: Context): Channels {
  const keepsAll = axisColumn === false;
  const mayBeMap = !keepsAll && stated !== 'rows';
  const sheet = (mayBeMap && !findPicture(given) && fromLongForm(given)) || given;
  const picture = mayBeMap ? findPicture(sheet) : undefined;
  const isLong = sheet !== given;
  const inRows = !picture && ((!isLong && stated) || channelsInOf(sheet)) === 'rows';
  const turned = inRows ? transposed(sheet, !keepsAll) : upright(sheet);
  const table = keepsAll || header === false ? turned : withNumericHeader(turned);
  const counted: Positions = {
    dimensions: [unplacedSamples(table.columns[0]?.length ?? 0, table.sampleNames)],
    used: [],
  };
  const { dimensions, used, gaps } = picture || (!keepsAll && findAxis(table, axisColumn, several)) || counted;

  // Beside an axis of wavelengths, numbers in the header are the spectra's names, and "blank" is one more of them.
  const alongSpectrum = /^(wave|raman|m\/z)/i.test(dimensions[0]?.name ?? '');
  const others = [...table.columns.keys()].filter((c) => !used.includes(c));
  const kept = keepsAll || inRows || alongSpectrum ? others : measuredColumns(table, others);
  if (table.labels && !dimensions[0]?.labels) table.notes.push('The column of text that names the rows is left out.');
  if (kept.length < others.length) table.notes.push(leftOutNote(others.length - kept.length));
  if (gaps) table.notes.push('Samples that have no position on the axis are left out.');
  const placed = (column: Float64Array) => (gaps ? column.filter((_, t) => Number.isFinite(gaps[t])) : column);
  const names = table.header && kept.map((c) => table.header?.[c] as string);
  const cornerAxis = namesAnAxis(sheet.header?.[0]) ? axisNamed(sheet.header?.[0] ?? '') : undefined;
  return {
    columns: kept.map((c) => placed(table.columns[c] as Float64Array)),
    header: names,
    dimensions: dimensions.map((each) => (inRows ? { ...each, ...sheet.headerAxis } : each)),
    channelAxis: channelAxisOf(names, inRows ? cornerAxis : sheet.headerAxis),
    channelsIn: inRows && !isLong ? 'rows' : 'columns',
    axisColumn: isLong || used.length > 0,
  };
}
