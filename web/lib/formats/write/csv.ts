// CSV: one row a sample, with its name or its position ahead of its channels, and NaN for what is missing.
import type { Axis, TypedArray } from '../../signals.ts';
import { type Chunk, utf8 } from '../bytes/bytes.ts';
import { type Block, type Description, geometryOf, type Source } from '../data/source.ts';
import { stridesOf } from '../data/stack.ts';
import { isMonotone, isNearlyEven } from '../data/trends.ts';
import { blocksOf, namesOf, type Writer } from './blocks.ts';

/** The rows of the first channel that are looked at, to see whether it resembles an axis. */
const inspectedRows = 1024;
/** The values that are turned into text at once. */
const pieceValues = 2 ** 16;

/** The powers of ten that a double holds exactly. */
const powersOfTen = Float64Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));

/** A short decimal that gives a single-precision value again: 0.1 rather than 0.10000000149011612. */
function shortened(single: number): number {
  const sixDigits = Math.max(0, 5 - Math.floor(Math.log10(Math.abs(single))));
  for (let decimals = sixDigits; decimals < powersOfTen.length; decimals++) {
    const power = powersOfTen[decimals] as number;
    const rounded = Math.round(single * power) / power;
    if (Math.fround(rounded) === single) return rounded;
  }
  return single;
}

/** A name as a cell. The apostrophe keeps a spreadsheet from running it as a formula. */
function cellOf(name: string): string {
  const text = /^\s*[-=+@'＝＋－＠]|^[\t\r]/.test(name) ? `'${name}` : name;
  return /[",;|\t\r\n]|^[#%!/`]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** Whether the first channel might pass for the axis, or its name for a number, if no axis came before it. */
async function couldMislead(source: Source, name: string): Promise<boolean> {
  const rows = Math.min(geometryOf(source.description).height, inspectedRows);
  const first = (await source.read({ plane: 0, planes: 1, top: 0, rows })).channels[0] as TypedArray;
  const present = first.filter((value) => !Number.isNaN(value));
  return (
    !/^\p{L}/u.test(name) ||
    /^(id|index)$/i.test(name) ||
    (source.description.channelCount > 1 &&
      (isMonotone(present) || isNearlyEven(present) || (rows > 2 && present.length < 3)))
  );
}

type Coordinate = (sample: number) => number;

function coordinatesOf({ axes, shape }: Description): Coordinate[] {
  const strides = stridesOf(shape);
  return axes.map(({ values, step = 1 }, i) => {
    const [stride, length] = [strides[i] as number, shape[i] as number];
    const position = (index: number): number =>
      values?.[index] ?? (Number.isInteger(1 / step) ? index / (1 / step) : Number((index * step).toPrecision(14)));
    return (sample) => position(Math.floor(sample / stride) % length);
  });
}

/** Rows `from` up to `to` of a block that starts at sample `offset`. */
function rowsOf(
  { channels, mask }: Block,
  from: number,
  to: number,
  offset: number,
  coordinates: Coordinate[],
): string {
  const single = channels.map((channel) => channel instanceof Float32Array);
  const rows: (number | string)[][] = [];
  for (let t = from; t < to; t++) {
    const row: (number | string)[] = coordinates.map((coordinate) => coordinate(offset + t));
    for (let c = 0; c < channels.length; c++) {
      const value = mask?.[t] === 0 ? Number.NaN : ((channels[c] as TypedArray)[t] as number);
      if (Number.isFinite(value)) row.push(single[c] ? shortened(value) : value);
      else row.push(`${value}`);
    }
    rows.push(row);
  }
  // JSON spells numbers as `join` does, and faster. It has no NaN, which therefore comes in quotes.
  return JSON.stringify(rows).slice(2, -2).replaceAll('],[', '\n').replaceAll('"', '');
}

/** The samples' names as cells, if they have any. */
function labelsOf({ axes: [axis, ...others], shape }: Description): string[] | undefined {
  return others.length === 0 && axis?.labels?.length === shape[0] ? axis?.labels?.map(cellOf) : undefined;
}

/** By this title, names that are numbers are not read back as a channel. */
const labelsTitle = 'sample id';

const labelled = (rows: string, labels: string[], first: number): string =>
  rows
    .split('\n')
    .map((row, t) => `${labels[first + t]},${row}`)
    .join('\n');

const titleOf = ({ name, unit }: Axis): string => (unit ? `${name} (${unit})` : name);

export const writeCsv: Writer = async (source, _, report) => {
  const { description } = source;
  const { axes, channelAxis, channelCount } = description;
  const positions = channelAxis?.values?.map((value) => `${value} ${channelAxis.unit ?? ''}`.trim());
  const names = description.names ?? positions ?? namesOf(description);
  const labels = labelsOf(description);
  const hasAxisColumns =
    axes.length > 1 ||
    axes.some(({ values, step }) => values ?? step) ||
    (!labels && (await couldMislead(source, names[0] ?? '')));
  const coordinates = hasAxisColumns ? coordinatesOf(description) : [];
  const header = [...(labels ? [labelsTitle] : []), ...(hasAxisColumns ? axes.map(titleOf) : []), ...names]
    .map(cellOf)
    .join(',');
  const rows = Math.ceil(pieceValues / channelCount);
  async function* chunks(): AsyncGenerator<Chunk> {
    // Without the byte-order mark, Excel takes UTF-8 for a local code page.
    yield utf8(`${/[^\0-~]/.test(`${header}${labels ?? ''}`) ? '\ufeff' : ''}${header}\n`);
    let offset = 0;
    for await (const block of blocksOf(source, report)) {
      const length = block.channels[0]?.length ?? 0;
      for (let from = 0; from < length; from += rows) {
        const text = rowsOf(block, from, Math.min(from + rows, length), offset, coordinates);
        yield utf8(`${labels ? labelled(text, labels, offset + from) : text}\n`);
      }
      offset += length;
    }
  }
  return { type: 'text/csv', chunks: chunks() };
};
