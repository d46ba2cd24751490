// From a spectrometer's file to a Stack: one spectrum, a series of them, or a map.
import { sizeOf, type TypedArray } from '../../signals.ts';
import { checkUnpacked, damaged, unsupported } from '../bytes/refusals.ts';
import { dimensionOf, unplacedSamples, withoutEntries } from './axis.ts';
import { areSamePositions, interpolate } from './interpolate.ts';
import type { Axis, Dimension, Metadata } from './metadata.ts';
import { arrayLike } from './source.ts';
import { type Context, overrideAxes, type Stack } from './stack.ts';
import { type ReadNumbers, stridedStack } from './strided.ts';

export const spectralAxes = {
  wavenumber: { name: 'wavenumber', unit: '1/cm' },
  ramanShift: { name: 'raman shift', unit: '1/cm' },
  nanometres: { name: 'wavelength', unit: 'nm' },
  micrometres: { name: 'wavelength', unit: 'µm' },
  unknown: { name: 'position' },
} satisfies Record<string, Axis>;

export interface Spectra {
  axis: Axis;
  positions: Float64Array;
  count: number;
  /** The values of one spectrum after another. */
  read: ReadNumbers;
  /** One title a spectrum. */
  titles?: string[];
  /** Where the spectra lie on a grid: its axes as they are stored, slowest first. */
  map?: Dimension[];
  metadata: Metadata;
}

/** `count` positions in equal steps from `first` to `last`. */
export const evenPositions = (first: number, last: number, count: number): Float64Array =>
  new Float64Array(count).map((_, t) => (t === count - 1 ? last : first + ((last - first) * t) / (count - 1)));

/** Reads across spectra of `points` values that are not stored back to back. `readSome` gives `count` of them. */
export function acrossSpectra(
  points: number,
  readSome: (first: number, count: number) => Promise<TypedArray[]>,
): ReadNumbers {
  return async (start, count) => {
    const first = Math.floor(start / points);
    const spectra = await readSome(first, Math.ceil((start + count) / points) - first);
    const values = arrayLike(spectra[0] as TypedArray, spectra.length * points);
    for (const [i, spectrum] of spectra.entries()) values.set(spectrum, i * points);
    return values.slice(start - first * points, start - first * points + count);
  };
}

/** A map's channels are its positions. A series is like a table with one spectrum a row: its channels are whichever are fewer. */
export function stackOfSpectra(spectra: Spectra, context: Context): Stack {
  const { axis, positions, count, read, titles, map, metadata } = spectra;
  if (count * positions.length === 0 || !positions.every(Number.isFinite))
    damaged('its header describes no possible spectrum');
  const isMap = map && sizeOf(map.map(({ length }) => length)) === count;
  const fewer = count <= positions.length || context.several ? 'rows' : 'columns';
  const spectraAreChannels = !isMap && (context.channelsIn ?? fewer) === 'rows';
  // A lone spectrum is better known by its file's name than by the title that the instrument gave it.
  const names = count > 1 && new Set(titles?.filter(Boolean)).size === count ? titles : undefined;
  const stored = spectraAreChannels
    ? [{ name: 'channel', length: count }, dimensionOf(axis, positions)]
    : [...(isMap ? map : [unplacedSamples(count, names)]), { name: 'channel', length: positions.length }];
  const fileAxes = overrideAxes(stored, context.axes);
  return {
    ...stridedStack(read, fileAxes),
    names: spectraAreChannels ? names : undefined,
    channelAxis: spectraAreChannels ? undefined : { ...axis, values: [...positions] },
    metadata: { ...metadata, fileAxes: fileAxes.map(withoutEntries) },
  };
}

/** A spectrum that has an axis of its own. */
export interface Spectrum {
  title: string;
  axis: Axis;
  positions: Float64Array;
  values: TypedArray;
}

/** One spectrum or more as a series on the axis of the first, as several files are. */
export function stackOnFirstAxis(spectra: Spectrum[], metadata: Metadata, context: Context): Stack {
  const { axis, positions } = spectra[0] as Spectrum;
  checkUnpacked(spectra.length * positions.length);
  if (spectra.some((each) => each.axis.unit !== axis.unit)) {
    unsupported('its spectra have axes in different units. Save each as a file of its own');
  }
  const moved = spectra.filter((each) => !areSamePositions(each.positions, positions));
  const valuesOf = (spectrum: Spectrum): TypedArray => {
    if (moved.length === 0) return spectrum.values;
    const values = positions.map((at) => interpolate(spectrum.positions, spectrum.values, at));
    if (values.every(Number.isNaN)) unsupported('its spectra do not overlap. Save each as a file of its own');
    return values;
  };
  const rows = spectra.map(valuesOf);
  const note = `Spectra with other axes are interpolated onto the first one's: ${moved.length} of ${spectra.length}.`;
  return stackOfSpectra(
    {
      axis,
      positions,
      count: spectra.length,
      read: acrossSpectra(positions.length, async (first, count) => rows.slice(first, first + count)),
      titles: spectra.map(({ title }) => title),
      metadata: { ...metadata, ...(moved.length > 0 && { notes: [note] }) },
    },
    context,
  );
}
