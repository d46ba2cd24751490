// Galactic (GRAMS) SPC, in its old and its new form: a header, then each spectrum after a header of its own.
import type { TypedArray } from '../../signals.ts';
import { type Bytes, type Chunk, checkWithin, viewOf } from '../bytes/bytes.ts';
import { toNumbers } from '../bytes/numbers.ts';
import { damaged, unsupported } from '../bytes/refusals.ts';
import type { Axis } from '../data/metadata.ts';
import { acrossSpectra, evenPositions, spectralAxes, stackOfSpectra } from '../data/spectra.ts';
import { type Context, pictureAxes, type Stack } from '../data/stack.ts';

const Flag = { shortValues: 1, severalSpectra: 4, axisForEach: 64, listedAxis: 128 };
const oldVersion = 0x4d;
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

function headerOf(view: DataView): Header {
  if (view.getUint8(1) === oldVersion) {
    const [points = 0, first = 0, last = 0] = [4, 8, 12].map((at) => view.getFloat32(at, true));
    return {
      old: true,
      exponent: view.getInt16(2, true),
      points,
      first,
      last,
      axisCode: view.getUint8(16),
      rows: 0,
      bytes: 224,
    };
  }
  return {
    old: false,
    exponent: view.getInt8(3),
    points: view.getUint32(4, true),
    first: view.getFloat64(8, true),
    last: view.getFloat64(16, true),
    count: view.getUint32(24, true),
    axisCode: view.getUint8(28),
    rows: view.getUint32(316, true),
    bytes: 512,
  };
}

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
  const view = viewOf(await file.read(0, Math.min(file.size, 512)));
  const has = (flag: number): boolean => (view.getUint8(0) & flag) !== 0;
  if (has(Flag.axisForEach))
    unsupported('it is an SPC file in which each spectrum has its own axis. Export them as CSV files');
  const header = headerOf(view);
  const { points, rows } = header;
  if (!Number.isInteger(points) || points < 1) damaged('its header describes no possible spectrum');
  const width = has(Flag.shortValues) && header.exponent !== floating ? 2 : 4;
  const spectrumBytes = spectrumHeaderBytes + width * points;
  const start = header.bytes + (has(Flag.listedAxis) ? 4 * points : 0);
  const count = has(Flag.severalSpectra) ? (header.count ?? Math.ceil((file.size - start) / spectrumBytes)) : 1;
  checkWithin(file, start, Math.max(count, 1) * spectrumBytes);
  const positions = has(Flag.listedAxis)
    ? Float64Array.from(toNumbers(await file.read(header.bytes, 4 * points), 'f4', true))
    : evenPositions(header.first, header.last, points);
  const read = acrossSpectra(points, async (first, length) => {
    const bytes = await file.read(start + first * spectrumBytes, length * spectrumBytes);
    return Array.from({ length }, (_, i) => {
      const spectrum = bytes.subarray(i * spectrumBytes, (i + 1) * spectrumBytes);
      const ownExponent = has(Flag.severalSpectra) && header.exponent !== floating;
      const exponent = ownExponent ? viewOf(spectrum).getInt8(1) : header.exponent;
      return valuesOf(spectrum.subarray(spectrumHeaderBytes), exponent, width, header.old);
    });
  });
  const map = rows > 1 && rows < count && count % rows === 0 ? pictureAxes(rows, count / rows) : undefined;
  const axis = axesByCode[header.axisCode] ?? spectralAxes.unknown;
  return stackOfSpectra({ axis, positions, count, read, map, metadata: { format: 'spc' } }, context);
}
