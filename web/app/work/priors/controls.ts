// Reads controls: recordings of one source alone, and tables of reference spectra.

import { blankMessage, isBlank, showsLight } from '../../../lib/blank-control.ts';
import { placesOfChannels } from '../../../lib/formats/file-groups.ts';
import {
  type Correction,
  correct,
  type Dataset,
  type KnownSource,
  type ReferenceOptions,
  reference,
  resample,
  type Signals,
  type TypedArray,
  UnblendError,
} from '../../../lib/index.ts';
import { openRecording, wholeRecordingsIn } from '../../batch/recordings.ts';
import { listed } from '../../ui/format.ts';
import { isInAny } from '../../ui/number-ranges.ts';
import { bandsOf, channelsAreMixtures } from '../bands.ts';
import type { Input } from '../input.ts';
import type { Call } from '../jobs.ts';
import { middlePlane, rises } from '../layout.ts';
import { unusedChannels } from '../mixing-columns.ts';
import type { Work } from '../session.ts';
import { placesOn, spectraIn } from './spectra-files.ts';

/** For each of the input's channels, its place in a control, going by wavelengths or labels where both have them. */
function placesIn(
  name: string,
  control: Pick<Signals, 'names' | 'channelAxis'>,
  { description, channelNames }: Input,
): number[] {
  const [wanted, given] = [description.channelAxis?.values, control.channelAxis?.values];
  if (wanted && given && description.channelAxis?.unit === control.channelAxis?.unit) {
    const places = wanted.map((position) => given.indexOf(position));
    if (!places.includes(-1)) return places;
    // Positions that are rounded differently still say which way the channels run.
    return rises(wanted) === rises(given) ? [...wanted.keys()] : [...wanted.keys()].reverse();
  }
  if (!description.names || !control.names) return [...channelNames.keys()];
  const places = placesOfChannels(description.names, control.names);
  if (places) return places;
  throw new Error(
    `${name} has the channels ${listed(control.names)}, and the data have ${listed(description.names)}. Choose a control that was recorded in the same way.`,
  );
}

/** An even glow looks like the data's own background, until a dark frame or an offset says where zero is. */
async function showsLightAboveDark(control: Signals, { result }: Work, options: ReferenceOptions & Call) {
  const corrections = options.corrections?.filter(({ kind }) => kind === 'offset' || kind === 'dark-frame');
  if (!result || !corrections?.length) return false;
  const { channels } = await correct({ ...result.model, corrections }, control, { signal: options.signal });
  return showsLight(channels);
}

async function measureControl(
  name: string,
  control: Signals,
  now: Work,
  options: ReferenceOptions & Call,
): Promise<KnownSource> {
  const { input } = now;
  const count = input.channelNames.length;
  if (control.channels.length !== count) {
    throw new Error(
      `${name} does not have the data’s ${count} channels. Choose a control that was recorded in the same way, or a table of spectra with ${count} rows.`,
    );
  }
  options.onProgress({ stage: `Measuring ${name}`, fraction: 0 });
  const channels = placesIn(name, control, input).map((place) => control.channels[place] as TypedArray);
  const ordered = { channels, shape: control.shape, axes: control.axes, mask: control.mask };
  if (isBlank(channels, input.subsample.channels) && !(await showsLightAboveDark(ordered, now, options))) {
    throw new Error(blankMessage(name));
  }
  const { column } = await reference(ordered, options);
  return { name, column };
}

/** The part of a control to measure, and the corrections that suit it. A frame needs a whole plane of its own size. */
async function correctablePart(
  control: Dataset,
  { description }: Input,
  corrections: Correction[],
  call: Call,
): Promise<[Signals, Correction[]]> {
  const frameless = corrections.filter((correction) => !('frame' in correction));
  const hasSameSize = `${control.shape.slice(-2)}` === `${description.shape?.slice(-2)}`;
  if (frameless.length === corrections.length || !hasSameSize) return [await control.sample(call), frameless];
  return [await control.read({ plane: middlePlane(control), ...call }), corrections];
}

/** The bands that take no part in the fit, which a reference need not reach. */
function bandsLeftOut({ settings, result }: Work, positions: number[]): number[] {
  if (result && !channelsAreMixtures(result.model)) return unusedChannels(result.model);
  const [chosen = [], ranges = []] = result ? [[], settings.skippedRanges] : [settings.exclude, settings.excludeRanges];
  return positions.flatMap((position, band) => (chosen.includes(band) || isInAny(ranges, position) ? band : []));
}

/** The spectra in a file, with one entry a band. It is undefined for a file that is a recording. */
async function spectraOnBands(file: File, now: Work, call: Call) {
  const { input, result } = now;
  const bands = bandsOf(input, result?.model);
  const spectra = await spectraIn(file, bands, call, !channelsAreMixtures(result?.model));
  const positions = placesOn(bands.axis, bands.count);
  if (!positions || !spectra?.some((spectrum) => spectrum.positions)) return spectra;
  return resample(spectra, positions, { exclude: bandsLeftOut(now, positions), ...call }).catch((error) => {
    // The library numbers the spectra, and the user knows them by their file.
    if (error instanceof UnblendError) {
      error.message = error.message.replace(/^Known source (\d+)/, (_, number) =>
        spectra.length > 1 ? `Spectrum ${number} of ${file.name}` : file.name,
      );
    }
    throw error;
  });
}

/** The mixing column of each control among the files. */
export async function readControls(
  files: File[],
  now: Work,
  options: ReferenceOptions,
  call: Call,
): Promise<KnownSource[]> {
  const { input } = now;
  const tables = await Promise.all(files.map((file) => spectraOnBands(file, now, call)));
  const found = tables.flatMap((spectra) => spectra ?? []);
  const { names } = input.description;
  const others = files.filter((_, i) => !tables[i]);
  if (others[0] && channelsAreMixtures(now.result?.model)) {
    throw new Error(
      `${others[0].name} has no spectra that suit these data. Give a table with a row for each band, or with an axis in the same unit.`,
    );
  }
  for (const recording of await wholeRecordingsIn(others, input, call.signal)) {
    const dataset = await openRecording(recording, names, call.signal);
    const [control, corrections] = await correctablePart(dataset, input, options.corrections ?? [], call);
    found.push(await measureControl(recording.name, control, now, { ...options, corrections, ...call }));
  }
  return found;
}
