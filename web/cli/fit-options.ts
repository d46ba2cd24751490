// The library's options for a fit, from the flags and from the controls and frames that they name.
import {
  type Correction,
  type Dataset,
  type KnownSource,
  type ModelOptions,
  measureCorrection,
  reference,
  stainPresets,
  UnblendError,
} from '../lib/index.ts';
import type { FitFlags, InputFlags } from './flags.ts';
import { type Group, groupOf, groupsOf } from './groups.ts';
import { inputPaths } from './paths.ts';
import { type Opener, overridden } from './recordings.ts';

/** A source that was measured alone, with the channels that it was measured in. */
interface Control extends KnownSource {
  channels?: string[];
}

export function calibrationFiles({ control = [], darkFrame = [], flatField = [] }: FitFlags): string[] {
  return [...control, ...darkFrame, ...flatField];
}

/** Says in an error which of the user's files it is about. */
const naming =
  (role: string, { input }: Group) =>
  (cause: unknown): never => {
    if (!(cause instanceof UnblendError)) throw cause;
    throw new UnblendError(cause.code, `The ${role} ${input[0]}: ${cause.message}`, { cause });
  };

async function measureControls(
  flags: InputFlags & FitFlags,
  opener: Opener,
  options: ModelOptions,
): Promise<Control[]> {
  const { kind, transfer, white, offset } = options;
  async function measure(group: Group): Promise<Control> {
    // A control may be one stack, although the data have a file for each channel.
    const dataset = await opener.open(group.input.length === 1 ? groupOf(group.input) : group);
    const { column } = await reference(await dataset.sample({}), { kind, transfer, white, offset });
    return { name: group.name, column, channels: dataset.names };
  }
  const groups = flags.control ? groupsOf(await inputPaths(flags.control), flags.filesEach ?? 1) : [];
  return Promise.all(groups.map((group) => measure(group).catch(naming('control', group))));
}

async function measureFrame(
  kind: 'dark-frame' | 'flat-field',
  paths: string[] | undefined,
  opener: Opener,
): Promise<Correction[]> {
  if (!paths) return [];
  const group = groupOf(await inputPaths(paths));
  const measure = async () => measureCorrection(kind, await (await opener.open(group)).read());
  return [await measure().catch(naming(kind.replace('-', ' '), group))];
}

/** A control with the data's channels in another order would give a wrong column. */
function checkOrder({ name, channels }: Control, { names }: Dataset): void {
  if (!channels || !names || `${channels}` === `${names}` || `${channels.toSorted()}` !== `${names.toSorted()}`) return;
  const message = `The control ${name} has the channels ${channels.join(', ')}, and the data have ${names.join(', ')}.`;
  throw new UnblendError('bad-input', message);
}

/** Measures the controls and frames, and returns a function that gives the options for fitting some data. */
export async function fitOptions(
  flags: InputFlags & FitFlags,
  opener: Opener,
): Promise<(dataset: Dataset) => ModelOptions> {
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
  const known = [options.known ?? [], stains, controls.map(({ name, column }) => ({ name, column }))].flat();
  if (known.length > 0) options.known = known;

  return (dataset) => {
    for (const control of controls) checkOrder(control, dataset);
    return options;
  };
}
