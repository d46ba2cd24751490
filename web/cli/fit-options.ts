// The library's options for a fit, from the flags and from the controls and frames that they name.
import { basename } from 'node:path';
import { pathToFileURL } from 'node:url';
import { namesOfSpectra } from '../lib/batch-rules.ts';
import { blankMessage, isBlank, showsObjects } from '../lib/blank-control.ts';
import { stemOf } from '../lib/formats/file-groups.ts';
import {
  type Correction,
  type Dataset,
  type KnownSource,
  load,
  type ModelOptions,
  measureCorrection,
  reference,
  stainPresets,
  type TypedArray,
  UnblendError,
} from '../lib/index.ts';
import type { FitFlags, InputFlags } from './flags.ts';
import { type Group, groupOf, groupsOf } from './groups.ts';
import { checkIsFile, inputPaths } from './paths.ts';
import { type Opener, overridden } from './recordings.ts';
import { namingFile } from './reporter.ts';

/** A source that was measured alone, with the channels that it was measured in. */
interface Control extends KnownSource {
  dataset: Dataset;
  /** Its samples, if nothing stands out in them. Only the data can then tell whether it is blank. */
  even?: TypedArray[];
}

export async function calibrationFiles(flags: FitFlags): Promise<string[]> {
  const given = [flags.control, flags.spectra, flags.darkFrame, flags.flatField].flatMap((paths) => paths ?? []);
  return given.length > 0 ? inputPaths(given) : [];
}

async function measureControls(
  flags: InputFlags & FitFlags,
  opener: Opener,
  { kind, transfer, white, offset, corrections }: ModelOptions,
): Promise<Control[]> {
  async function measure(group: Group): Promise<Control> {
    // A control may be one stack, although the data have a file for each channel.
    const dataset = await opener.open(group.input.length === 1 ? groupOf(group.input) : group);
    // Frames and backgrounds need whole pictures, and a sample is made of tiles.
    const signals = await (corrections?.length ? dataset.read() : dataset.sample({}));
    const { column } = await reference(signals, { kind, transfer, white, offset, corrections });
    return { name: group.name, column, dataset, even: showsObjects(signals.channels) ? undefined : signals.channels };
  }
  const groups = flags.control ? groupsOf(await inputPaths(flags.control), flags.filesEach ?? 1) : [];
  return Promise.all(groups.map((group) => measure(group).catch(namingFile('control', group.input[0]))));
}

/** The columns of a table, with their wavelengths if it gives them. The flags for reading are not meant for it. */
async function readSpectra(path: string | undefined): Promise<KnownSource[]> {
  if (path === undefined) return [];
  checkIsFile(path);
  const { channels, names, axes } = await load(pathToFileURL(path)).catch(namingFile('table of spectra', path));
  const named = namesOfSpectra(stemOf(basename(path)), channels.length, names);
  return channels.map((values, j) => ({ name: named[j], column: Array.from(values), positions: axes?.[0]?.values }));
}

async function measureFrame(
  kind: 'dark-frame' | 'flat-field',
  paths: string[] | undefined,
  opener: Opener,
): Promise<Correction[]> {
  if (!paths) return [];
  const group = groupOf(await inputPaths(paths));
  const measure = async () => measureCorrection(kind, await (await opener.open(group)).read());
  return [await measure().catch(namingFile(kind.replace('-', ' '), group.input[0]))];
}

/** A control with the data's channels in another order would give a wrong column. */
function checkOrder({ name, dataset: control }: Control, data: Dataset): void {
  for (const labelsOf of [({ names }: Dataset) => names, ({ channelAxis }: Dataset) => channelAxis?.values]) {
    const [given, wanted] = [labelsOf(control), labelsOf(data)];
    if (!given || !wanted || `${given}` === `${wanted}` || `${given.toSorted()}` !== `${wanted.toSorted()}`) continue;
    const message = `The control ${name} has the channels ${given.join(', ')}, and the data have ${wanted.join(', ')}.`;
    throw new UnblendError('bad-input', message);
  }
}

/** Known spectra are columns of the mixing, so the bands must be the channels. */
function checkBandsAreChannels([first]: KnownSource[], { shape, axes, channelCount, channelAxis }: Dataset): void {
  if (!first || shape.length !== 1) return;
  const { column, positions } = first;
  const suitsChannels = column.length === channelCount || (positions && channelAxis && channelAxis.name !== 'time');
  const suitsSamples = column.length === shape[0] || (positions && axes[0]?.values);
  if (suitsChannels || !suitsSamples) return;
  throw new UnblendError(
    'bad-input',
    'Its bands are its samples, and --spectra needs them as channels. Add --transpose.',
  );
}

async function checkNotBlank(controls: Control[], data: Dataset): Promise<void> {
  const doubtful = controls.filter(({ even }) => even?.length === data.channelCount);
  if (doubtful.length === 0) return;
  const { channels } = await data.sample({ rare: false });
  const blank = doubtful.find(({ even = [] }) => isBlank(even, channels));
  if (blank) throw new UnblendError('bad-input', blankMessage(`The control ${blank.name}`));
}

/** Measures the controls and frames, and returns a function that gives the options for fitting some data. */
export async function fitOptions(
  flags: InputFlags & FitFlags,
  opener: Opener,
): Promise<(dataset: Dataset) => Promise<ModelOptions>> {
  const { kind, method, sources, transfer, amounts, exclude, seed } = flags;
  const corrections = flags.corrections ? flags.correct : [];
  const given = { kind, method, sources, transfer, amounts, exclude, seed, corrections };
  const options = overridden<ModelOptions>(flags.options, given);

  const frames = [
    ...(await measureFrame('dark-frame', flags.darkFrame, opener)),
    ...(await measureFrame('flat-field', flags.flatField, opener)),
  ];
  if (frames.length > 0) options.corrections = frames.concat(options.corrections ?? []);

  const stains = stainPresets.find(({ name }) => name === flags.stains)?.known ?? [];
  if (stains.length > 0) options.kind ??= 'stains';
  const controls = await measureControls(flags, opener, options);
  const measured = controls.map(({ name, column }) => ({ name, column }));
  const spectra = await readSpectra(flags.spectra);

  return async (dataset) => {
    for (const control of controls) checkOrder(control, dataset);
    await checkNotBlank(controls, dataset);
    checkBandsAreChannels(spectra, dataset);
    // Where the data have no wavelengths, the table's rows are their channels.
    const listed = dataset.channelAxis ? spectra : spectra.map(({ name, column }) => ({ name, column }));
    const known = [options.known ?? [], stains, measured, listed].flat();
    return known.length > 0 ? { ...options, known } : options;
  };
}
