// Reads tables of reference spectra, whichever way round they lie.
import { namesOfSpectra } from '../../../lib/batch-rules.ts';
import {
  type Axis,
  type Dataset,
  isImage,
  type KnownSource,
  open,
  type ReadOptions,
  type Signals,
} from '../../../lib/index.ts';
import { stemOf } from '../../ui/format.ts';
import type { Call } from '../jobs.ts';
import { positions, product, rises } from '../layout.ts';

/** The bands of the data's own spectra. */
export interface Bands {
  count: number;
  axis?: Axis;
}

/** The way of reading a table in which its channels and its samples change places. */
function otherWayRound({ metadata }: Pick<Signals, 'metadata'>): ReadOptions {
  const inRows = metadata?.table ? metadata.table.channelsIn === 'rows' : metadata?.fileAxes?.[0]?.name === 'channel';
  return { channelsIn: inRows ? 'columns' : 'rows' };
}

const nanometres: Record<string, number> = { nm: 1, µm: 1000 };

/** Where `count` entries lie along an axis, if it says. */
export const placesOn = (axis: Axis | undefined, count: number): number[] | undefined =>
  axis?.values || axis?.step ? positions(axis, count) : undefined;

/** Where a table's rows lie, in the unit of the bands. */
function gridOf(table: Dataset, bands: Bands): number[] | undefined {
  const axis = table.axes?.[0];
  const factor = (nanometres[axis?.unit ?? ''] ?? Number.NaN) / (nanometres[bands.axis?.unit ?? ''] ?? Number.NaN) || 1;
  return placesOn(axis, product(table.shape))?.map((position) => position * factor);
}

const endsOf = (places: number[]): [number, number] => {
  const [first = 0, last = 0] = [places[0], places.at(-1)];
  return first < last ? [first, last] : [last, first];
};

/** Whether a grid of as many rows as there are bands is just those bands, rounded differently or merely numbered. */
function isSameGrid(grid: number[], own: number[]): boolean {
  const [[low, high], [ownLow, ownHigh]] = [endsOf(grid), endsOf(own)];
  const halfStep = (ownHigh - ownLow) / own.length / 2;
  const isNumbering = low <= 1 && high - low === grid.length - 1;
  return isNumbering || (Math.abs(low - ownLow) <= halfStep && Math.abs(high - ownHigh) <= halfStep);
}

/** The spectra of a table that has one a channel. They have positions unless they have one entry a band. */
async function spectraOf(table: Dataset, stem: string, bands: Bands, call: Call): Promise<KnownSource[] | undefined> {
  const [grid, own] = [gridOf(table, bands), placesOn(bands.axis, bands.count)];
  const entryForEach = product(table.shape) === bands.count && (!grid || !own || isSameGrid(grid, own));
  if (!entryForEach && !(grid && own)) return undefined;
  const inUnits = table.axes?.[0]?.unit === bands.axis?.unit || (grid && own && endsOf(grid)[1] > endsOf(own)[0]);
  const reversed = entryForEach && grid && own && inUnits && rises(grid) !== rises(own);
  const { channels, names: headings } = await table.read(call);
  const names = namesOfSpectra(stem, channels.length, headings);
  return channels.map((values, j) => ({
    name: names[j],
    column: reversed ? [...values].reverse() : [...values],
    positions: entryForEach ? undefined : grid,
  }));
}

const opened = (file: File, options: ReadOptions & Call): Promise<Dataset | undefined> =>
  open([file], options).catch(() => undefined);

/** Of a file's several arrays, the one that holds two or more spectra with an entry for each band. */
function variableOfSpectra({ metadata }: Dataset, { count }: Bands): string | undefined {
  return metadata.variables?.find(({ shape }) => shape.length === 2 && shape.includes(count) && !shape.includes(1))
    ?.name;
}

/**
 * The spectra in a file, or undefined if it has none that can be laid on the bands.
 * With `mayBeRecording`, a table that has one channel a band is not taken for spectra.
 */
export async function spectraIn(
  file: File,
  bands: Bands,
  call: Call,
  mayBeRecording = false,
): Promise<KnownSource[] | undefined> {
  const first = await opened(file, call);
  const isRecording = first?.channelCount === bands.count && (isImage(first) || product(first.shape) !== bands.count);
  if (!first || (mayBeRecording && isRecording)) return undefined;
  const variable = variableOfSpectra(first, bands);
  const table = variable ? await opened(file, { ...call, variable }) : first;
  if (!table || isImage(table)) return undefined;
  const turned = await opened(file, { ...call, variable, ...otherWayRound(table) });
  const likeliestFirst = table.channelAxis?.values && !table.axes?.[0]?.values ? [turned, table] : [table, turned];
  for (const reading of likeliestFirst) {
    const spectra = reading && (await spectraOf(reading, stemOf(file.name), bands, call));
    if (spectra) return spectra;
  }
}
