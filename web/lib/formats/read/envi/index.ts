// ENVI: a header in text, and a plain array of bands, lines and samples in a file beside it.

import type { Axis, TypedArray } from '../../../signals.ts';
import { type Bytes, readWhole, textOf } from '../../bytes/bytes.ts';
import { type NumberType, widthOf } from '../../bytes/numbers.ts';
import { ambiguous, damaged, unsupported } from '../../bytes/refusals.ts';
import { readAxesRecord } from '../../data/axes-record.ts';
import type { Dimension, Metadata } from '../../data/metadata.ts';
import { type Context, checkChannelCount, overrideAxes, pictureAxes, relabel, type Stack } from '../../data/stack.ts';
import { numbersIn, type ReadNumbers, stridedStack } from '../../data/strided.ts';
import { spacing, usualUnit } from '../../data/units.ts';
import { type Fields, fieldsOf, listField, numbersField, plainField, wholeField } from './header.ts';

const dataTypes: Record<number, NumberType> = {
  1: 'u1',
  2: 'i2',
  3: 'i4',
  4: 'f4',
  5: 'f8',
  12: 'u2',
  13: 'u4',
  14: 'i8',
  15: 'u8',
};

const complexTypes = [6, 9];
/** Measured floats lie within this many powers of ten of 1. */
const usualDecades = 12;
/** The values that are tried in both byte orders, and how many times more implausible one order must be to be wrong. */
const [triedValues, clearlyWorse] = [4096, 4];

/** The fields that say where the picture lies on a map. */
const placeFields = [
  'map info',
  'coordinate system string',
  'projection info',
  'geo points',
  'rpc info',
  'x start',
  'y start',
];

function typeOf(fields: Fields): NumberType {
  const code = wholeField(fields, 'data type');
  if (complexTypes.includes(code)) unsupported('its numbers are complex. Export their real parts or their magnitudes');
  if (wholeField(fields, 'file compression', 0) !== 0) {
    unsupported('it is compressed. Unpack it with gunzip, and take "file compression" out of its header');
  }
  if (['major', 'minor'].some((kind) => /[1-9]/.test(fields.get(`${kind} frame offsets`) ?? ''))) {
    unsupported('it has frame offsets. Export it again without them, for instance with gdal_translate');
  }
  return dataTypes[code] ?? damaged(`its header has the unknown data type ${code}`);
}

/** How unlike measured values these are: in the wrong byte order, whole numbers jump and others have wild sizes. */
function implausibility(values: TypedArray, type: NumberType): number {
  const each = (value: number, t: number): number =>
    type.startsWith('f')
      ? Number(value !== 0 && !(Math.abs(Math.log10(Math.abs(value))) < usualDecades))
      : Math.abs(value - (values[t - 1] ?? value));
  return Array.from(values, each).reduce((sum, part) => sum + part, 0);
}

/** A header without a byte order is taken as little-endian, unless values from the middle say otherwise. */
async function checkLittleEndian(file: Bytes, offset: number, total: number, type: NumberType): Promise<void> {
  const count = Math.min(total, triedValues);
  const implausibilityAs = async (littleEndian: boolean): Promise<number> =>
    implausibility(
      await numbersIn(file, offset, total, type, littleEndian)(Math.floor((total - count) / 2), count),
      type,
    );
  if ((await implausibilityAs(true)) > clearlyWorse * (await implausibilityAs(false))) {
    ambiguous('its header gives no byte order, and its values look big-endian. Add "byte order = 1", or 0');
  }
}

function wavelengthsOf(fields: Fields, count: number): Axis | undefined {
  const values = numbersField(fields, 'wavelength', count);
  const unit = plainField(fields, 'wavelength units') ?? '';
  if (/^wavenumber$/i.test(unit)) return values && { name: 'wavenumber', unit: '1/cm', values };
  return (
    values && { name: 'wavelength', values, ...(!/^(unknown|index|<.*>|)$/i.test(unit) && { unit: usualUnit(unit) }) }
  );
}

/** y and x, with the size of a pixel on the map or as the header gives it. */
function planeOf(fields: Fields, lines: number, samples: number): Dimension[] {
  const map = listField(fields, 'map info');
  // The pixel size follows the projection's name, a pixel's column and row, and its coordinates.
  const entries = map?.slice(5) ?? listField(fields, 'pixel size') ?? [];
  const usual = map && (/^geographic/i.test(map[0] ?? '') ? 'degrees' : 'm');
  const unit =
    entries
      .find((entry) => /^units\s*=/i.test(entry))
      ?.replace(/^.*=\s*/, '')
      .toLowerCase() ?? usual;
  return pictureAxes(lines, samples).map((axis, i) => ({ ...axis, ...spacing(entries[1 - i], unit) }));
}

/** The axes in the order in which they are stored. */
function storedAxes(fields: Fields, bands: Dimension, pixels: Dimension[]): Dimension[] {
  const interleave = plainField(fields, 'interleave')?.toLowerCase().slice(0, 3) ?? (bands.length === 1 ? 'bsq' : '');
  if (interleave === 'bsq') return [bands, ...pixels];
  if (interleave === 'bip') return [...pixels, bands];
  if (interleave !== 'bil') ambiguous('its header must say "interleave = bsq", bil or bip');
  return [...pixels.slice(0, -1), bands, ...pixels.slice(-1)];
}

/** A library holds one spectrum a line. They become the channels. */
function libraryOf(fields: Fields, read: ReadNumbers, [lines, samples]: [number, number], context: Context) {
  const along = { name: 'sample', ...wavelengthsOf(fields, samples), length: samples };
  const fileAxes = overrideAxes([{ name: 'channel', length: lines }, along], context.axes);
  return { ...stridedStack(read, fileAxes), names: listField(fields, 'spectra names'), metadata: { fileAxes } };
}

/** A file of Unblend's own, whose lines may be those of several planes, or the samples of a signal. */
function recordedStack(fields: Fields, read: ReadNumbers, bands: Dimension, [lines, samples]: [number, number]) {
  const recorded = fields.get('unblend axes');
  const axes = recorded && readAxesRecord(decodeURIComponent(recorded), lines * samples);
  if (!axes || (samples > 1 && axes.at(-1)?.length !== samples) || plainField(fields, 'interleave') !== 'bil')
    return undefined;
  return stridedStack(read, samples > 1 ? storedAxes(fields, bands, axes) : [...axes, bands]);
}

/** Leaves out the bands that the header marks as bad. */
function withGoodBands(stack: Stack, good: number[] | undefined): Stack {
  const kept = good?.flatMap((flag, band) => (flag === 0 ? [] : [band]));
  if (!good || !kept || kept.length === good.length || stack.layers.length !== 1) return stack;
  if (kept.length === 0) {
    ambiguous('its header marks every band as bad', { label: 'Keep the bad bands', options: { keepBadBands: true } });
  }
  const pick = <T>(list: T[] | undefined): T[] | undefined => list?.filter((_, band) => good[band] !== 0);
  const note = `${good.length - kept.length} of the ${good.length} bands are marked as bad, and left out.`;
  return {
    ...stack,
    layers: [{ name: 'channel', length: kept.length }],
    names: pick(stack.names),
    channelAxis: stack.channelAxis && { ...stack.channelAxis, values: pick(stack.channelAxis.values) },
    metadata: { ...stack.metadata, notes: [...(stack.metadata.notes ?? []), note] },
    read: (layers, top, rows) =>
      stack.read(
        layers.map((layer) => kept[layer] as number),
        top,
        rows,
      ),
  };
}

function metadataOf(fields: Fields, type: NumberType, spare: number): Metadata {
  const place = placeFields.flatMap((name) => (fields.has(name) ? [[name, fields.get(name)]] : []));
  const scaled = ['reflectance scale factor', 'data gain values'].filter((name) =>
    listField(fields, name)?.some((factor) => Number(factor) !== 1),
  );
  const notes = scaled.map((name) => `The values are read as they are stored, without the header's ${name}.`);
  if (spare > 0) notes.push(`The last ${spare} bytes are not described by the header, and are left out.`);
  return {
    format: 'envi',
    bits: 8 * widthOf(type),
    ...(place.length > 0 && { georeference: { envi: Object.fromEntries(place) } }),
    ...(notes.length > 0 && { notes }),
  };
}

export async function open(header: Bytes, file: Bytes, context: Context): Promise<Stack> {
  if (/\.(tiff?|png|jpe?g)$/i.test(file.name))
    unsupported('it is a picture, and no ENVI data. Give it without the .hdr file');
  const fields = fieldsOf(textOf(await readWhole(header)));
  const [lines, samples, count] = [
    wholeField(fields, 'lines'),
    wholeField(fields, 'samples'),
    wholeField(fields, 'bands', 1),
  ];
  const [offset, order, total] = [
    wholeField(fields, 'header offset', 0),
    wholeField(fields, 'byte order', 0),
    lines * samples * count,
  ];
  if (total === 0 || order > 1) damaged('its header describes no possible picture');
  const type = typeOf(fields);
  const read = numbersIn(file, offset, total, type, order === 0);
  if (!plainField(fields, 'byte order')) await checkLittleEndian(file, offset, total, type);
  const spare = file.size - offset - total * widthOf(type);
  if (spare >= total * widthOf(type) && spare % total === 0) {
    ambiguous('it is several times as long as its header says. Check the header\'s "data type" and "bands"');
  }
  const ignored = Number.parseFloat(plainField(fields, 'data ignore value') ?? '');
  const common = { noData: Number.isNaN(ignored) ? undefined : ignored, metadata: metadataOf(fields, type, spare) };
  if (/spectral library/i.test(fields.get('file type') ?? '') && count === 1) {
    const library = libraryOf(fields, read, [lines, samples], context);
    return { ...library, ...common, metadata: { ...common.metadata, ...library.metadata } };
  }
  const bands = { name: 'channel', length: count };
  if (!context.axes) checkChannelCount(count);
  const names = listField(fields, 'band names');
  const stack: Stack = {
    ...(recordedStack(fields, read, bands, [lines, samples]) ??
      stridedStack(read, storedAxes(fields, bands, planeOf(fields, lines, samples)))),
    ...common,
    names: names?.length === count ? names : undefined,
    channelAxis: wavelengthsOf(fields, count),
  };
  const chosen = withGoodBands(stack, context.keepBadBands ? undefined : numbersField(fields, 'bbl', count));
  return chosen.plane.length === 2 ? relabel(chosen, context.axes) : chosen;
}
