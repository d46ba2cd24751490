// Galactic (GRAMS) SPC, in its old and its new form: a header, then each spectrum after a header of its own.
import type { TypedArray } from '../../signals.ts';
import { type Bytes, type Chunk, checkWithin, readHead, viewOf } from '../bytes/bytes.ts';
import { toNumbers } from '../bytes/numbers.ts';
import { damaged, unsupported } from '../bytes/refusals.ts';
import type { Axis } from '../data/metadata.ts';
import { acrossSpectra, evenPositions, spectralAxes, stackOfSpectra } from '../data/spectra.ts';
import { type Context, pictureAxes, type Stack } from '../data/stack.ts';

const flags = { shortValues: 1, severalSpectra: 4, axisForEach: 64, listedAxis: 128 };
const oldVersion = 0x4d;
/** Where each form of header keeps its fields, after a byte of flags and a byte for the version. */
const oldPlaces = { exponent: 2, points: 4, first: 8, last: 12, axisCode: 16, end: 224 };
const newPlaces = { exponent: 3, points: 4, first: 8, last: 16, count: 24, axisCode: 28, rows: 316, end: 512 };
/** A spectrum's own header has its exponent after a byte of flags. */
const spectrumHeaderBytes = 32;
/** In place of an exponent, it says that the values are floating-point. */
const floating = -128;

const axesByCode: Record<number, Axis> = {
  1: spectralAxes.wavenumber,
  2: spectralAxes.micrometres,
  3: spectralAxes.nanometres,
  4: { name: 'time', unit: 's' },
  5: { name: 'time', unit: 'min' },
  6: { name: 'frequency', unit: 'Hz' },
  9: { name: 'm/z' },
  10: { name: 'chemical shift', unit: 'ppm' },
  13: spectralAxes.ramanShift,
  14: { name: 'energy', unit: 'eV' },
};

interface Header {
  old: boolean;
  exponent: number;
  points: number;
  first: number;
  last: number;
  axisCode: number;
  /** The old form leaves it to the file's length. */
  count?: number;
  /** The rows of a map, or 0. */
  rows: number;
  bytes: number;
}

const oldHeaderOf = (view: DataView): Header => ({
  old: true,
  exponent: view.getInt16(oldPlaces.exponent, true),
  points: view.getFloat32(oldPlaces.points, true),
  first: view.getFloat32(oldPlaces.first, true),
  last: view.getFloat32(oldPlaces.last, true),
  axisCode: view.getUint8(oldPlaces.axisCode),
  rows: 0,
  bytes: oldPlaces.end,
});

const newHeaderOf = (view: DataView): Header => ({
  old: false,
  exponent: view.getInt8(newPlaces.exponent),
  points: view.getUint32(newPlaces.points, true),
  first: view.getFloat64(newPlaces.first, true),
  last: view.getFloat64(newPlaces.last, true),
  count: view.getUint32(newPlaces.count, true),
  axisCode: view.getUint8(newPlaces.axisCode),
  rows: view.getUint32(newPlaces.rows, true),
  bytes: newPlaces.end,
});

/** A whole number stands for a fraction of 2 to the exponent. The old form swaps the halves of a 32-bit number. */
function valuesOf(bytes: Chunk, exponent: number, width: number, old: boolean): TypedArray {
  if (exponent === floating) {
    if (width !== 4) damaged('its values are marked as both 16-bit and floating-point');
    return Float64Array.from(toNumbers(bytes, 'f4', true));
  }
  const stored = toNumbers(bytes, width === 2 ? 'i2' : 'i4', true);
  const [scale, swapped] = [2 ** (exponent - 8 * width), old && width === 4];
  const values = new Float64Array(stored.length);
  for (let t = 0; t < values.length; t++) {
    const value = stored[t] as number;
    values[t] = scale * (swapped ? (value << 16) | (value >>> 16) : value);
  }
  return values;
}

export async function open(file: Bytes, context: Context): Promise<Stack> {
  const view = viewOf(await readHead(file, newPlaces.end));
  const has = (flag: number): boolean => (view.getUint8(0) & flag) !== 0;
  if (has(flags.axisForEach))
    unsupported('it is an SPC file in which each spectrum has its own axis. Export them as CSV files');
  const header = view.getUint8(1) === oldVersion ? oldHeaderOf(view) : newHeaderOf(view);
  const { points, rows } = header;
  if (!Number.isInteger(points) || points < 1) damaged('its header describes no possible spectrum');
  const width = has(flags.shortValues) && header.exponent !== floating ? 2 : 4;
  const spectrumBytes = spectrumHeaderBytes + width * points;
  const start = header.bytes + (has(flags.listedAxis) ? 4 * points : 0);
  const count = has(flags.severalSpectra) ? (header.count ?? Math.ceil((file.size - start) / spectrumBytes)) : 1;
  checkWithin(file, start, Math.max(count, 1) * spectrumBytes);
  const positions = has(flags.listedAxis)
    ? Float64Array.from(toNumbers(await file.read(header.bytes, 4 * points), 'f4', true))
    : evenPositions(header.first, header.last, points);
  const read = acrossSpectra(points, async (first, length) => {
    const bytes = await file.read(start + first * spectrumBytes, length * spectrumBytes);
    return Array.from({ length }, (_, i) => {
      const spectrum = bytes.subarray(i * spectrumBytes, (i + 1) * spectrumBytes);
      const ownExponent = has(flags.severalSpectra) && header.exponent !== floating;
      const exponent = ownExponent ? viewOf(spectrum).getInt8(1) : header.exponent;
      return valuesOf(spectrum.subarray(spectrumHeaderBytes), exponent, width, header.old);
    });
  });
  const map = rows > 1 && rows < count && count % rows === 0 ? pictureAxes(rows, count / rows) : undefined;
  const axis = axesByCode[header.axisCode] ?? spectralAxes.unknown;
  return stackOfSpectra({ axis, positions, count, read, map, metadata: { format: 'spc' } }, context);
}
