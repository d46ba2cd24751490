// Gets a model for the user's settings. Names and edits are carried over to it, or the user is asked first.
import { batch } from '@preact/signals';
import { fit, type Kind, type MethodName, type Model, quality, type Transfer, UnblendError } from '../../lib/index.ts';
import { isPictureKind, kinds } from '../kinds/index.ts';
import { pause } from '../ui/pause.ts';
import { dataToFit, namesInFit, sampled } from './fit-data.ts';
import { fitOptions, takes } from './fit-options.ts';
import { type Input, mirroredLike } from './input.ts';
import { type Call, runJob } from './jobs.ts';
import { adjusted } from './loaded-model.ts';
import { lossesWith, mayDiscard, mixingEdits } from './losses.ts';
import { isNumbered, sourceNames, unusedChannels } from './mixing-columns.ts';
import { namedFrom } from './priors/library.ts';
import { carriedOver, type Result, type SourceEdit, withEdits, withoutColumn } from './result.ts';
import { change, commit, currentSettings, kindOf, pending, type Work, work } from './session.ts';
import type { Settings } from './settings.ts';

type Found = Pick<Result, 'kind' | 'basis' | 'report' | 'matches' | 'colours'>;

/** The library numbers the recordings of a fit, and the user knows them by name. */
function withNames(error: unknown, names: string[]): unknown {
  if (error instanceof UnblendError) {
    error.message = error.message.replace(/^Recording (\d+)/, (whole, number) => names[number - 1] ?? whole);
  }
  return error;
}

async function fitted(input: Input, settings: Settings, call: Call): Promise<Found> {
  if (input.channelNames.length === 1) {
    throw new Error(
      'There is only one channel, and separating takes several. Under “Axes and files”, add the other files or say which axis holds the channels.',
    );
  }
  const { kind = input.kind } = settings;
  const { mixed, within } = await dataToFit(input, settings, call);
  // The call copies its input at once, which is enough for one task.
  await pause();
  const { model, report } = await fit(mixed, { ...fitOptions(kind, settings), ...call, within, cache: true }).catch(
    (error) => {
      throw withNames(error, namesInFit(input, settings));
    },
  );
  // A fit that is told the number of sources does not weigh it, so the evidence stays from the fit before.
  const last = work.value?.input.origin === input.origin ? work.value.result : undefined;
  if (last?.basis.curves.kind === model.curves.kind) report.count ??= last.report?.count;
  const suggested = kinds[kind].suggestNames(model);
  const sources = sourceNames(model).map((name, j) => (isNumbered(name) && suggested[j]) || name);
  return { kind, basis: { ...model, sources }, report };
}

/** How a model reads the stored values. Learnt curves start from values that are read as linear. */
const transferOf = ({ curves }: Model): Transfer => (curves.kind === 'splines' ? 'linear' : curves.kind);

/** The kind that a loaded model was fitted as. A model of 0.1.0 does not say, but its curve narrows that down. */
function kindOfModel(model: Model, input: Input): Kind {
  const [{ options }, transfer] = [model, transferOf(model)];
  const likeliestFirst = [options?.kind, input.kind, ...Object.values(kinds).map(({ name }) => name)].filter(
    (kind) => kind !== undefined,
  );
  const possible = likeliestFirst.filter((kind) => isPictureKind(kind) === isPictureKind(input.kind));
  return possible.find((kind) => kind === options?.kind || kinds[kind].transfer === transfer) ?? input.kind;
}

async function applied(input: Input, model: Model, settings: Settings, call: Call): Promise<Found> {
  const basis = adjusted(model, settings);
  // This refuses data that the model does not suit.
  await quality(basis, sampled(input), call);
  return { basis, kind: settings.kind ?? kindOfModel(model, input) };
}

/** The model for the settings, be it fitted or loaded, with what the user has chosen for its output. */
async function modelFor(input: Input, settings: Settings, call: Call): Promise<Found> {
  const { loaded, library, carriesLeftOut } = settings;
  const found = await (loaded ? applied(input, loaded.model, settings, call) : fitted(input, settings, call));
  const named = library && kinds[found.kind].priors.includes('spectral-library');
  const { basis, matches } = named ? await namedFrom(library, found.basis, { input, settings }, call) : found;
  const carried = carriesLeftOut ? unusedChannels(basis) : [];
  const colours = kinds[found.kind].remix?.normalises ? settings.colours : undefined;
  return { ...found, matches, colours, basis: carried.length > 0 ? { ...basis, carried } : basis };
}

/** The call of the newest fit, to which `pending` belongs. */
let latest: Call | undefined;

/**
 * Gets the model for the settings, and makes that the work. `keep` says what stays of each source's edits.
 * Settings that fail are kept only where no result would be lost.
 */
export async function fitWith(
  input: Input,
  settings: Settings,
  call: Call,
  keep: (edit: SourceEdit, source: number) => SourceEdit = (edit) => edit,
): Promise<void> {
  call.signal.throwIfAborted();
  const isNew = work.value?.input.origin.id !== input.origin.id;
  if (!settings.loaded && (isNew || !work.value?.result)) commit({ input, settings });
  latest = call;
  if (work.value?.input.origin.id === input.origin.id) pending.value = settings;
  try {
    const found = await modelFor(input.unmirrored ?? input, settings, call);
    const shown = await mirroredLike(found.basis, input, call);
    call.signal.throwIfAborted();
    // The user may have typed while the fit ran, so the edits are taken from the work as it is now.
    const earlier = isNew ? undefined : work.value?.result;
    const edits = carriedOver(earlier && { ...earlier, edits: earlier.edits.map(keep) }, found.basis);
    batch(() => {
      commit({ input: shown, settings, result: withEdits(found, edits) });
      pending.value = undefined;
    });
  } finally {
    if (latest === call) pending.value = undefined;
  }
}

/** Fits again, with some settings changed. A loaded model stays in use. */
export async function refit(changes: Settings, keep?: (edit: SourceEdit) => SourceEdit): Promise<void> {
  const input = work.value?.input;
  const settings = { ...currentSettings(), ...changes };
  if (input) await change('Fitting', (call) => fitWith(input, settings, call, keep));
}

/**
 * Measures something for the settings. That is a job of its own, so that a setting which is changed meanwhile does not
 * cancel it. It gives nothing if it fails, or if other data are in hand by then.
 */
export async function measured<T>(
  stage: string,
  measure: (now: Work, call: Call) => Promise<T>,
): Promise<T | undefined> {
  const before = work.value;
  const value = before && (await runJob(stage, (call) => measure(before, call)));
  return work.value?.input.origin === before?.input.origin ? value : undefined;
}

/** Changes settings that only a new fit can follow. */
export async function fitAnew(changes: Settings): Promise<void> {
  if (mayDiscard('A new fit', lossesWith({ loaded: undefined }))) await refit({ ...changes, loaded: undefined });
}

/** Some methods cannot use controls, and the one that learns the channels' curves cannot use a white. */
export async function chooseMethod(method: MethodName): Promise<void> {
  const changes: Settings = {
    method,
    loaded: undefined,
    ...(!takes(method, 'known') && { known: undefined, leaks: undefined }),
    ...(method === 'pnl' && { white: undefined }),
  };
  if (mayDiscard('That method', lossesWith(changes))) await refit(changes);
}

/** What was measured on the values holds only while they are taken through the same curve. */
const withoutMeasurements: Settings = { loaded: undefined, known: undefined, leaks: undefined, white: undefined };

/** Changes the kind, or how the stored values are read. */
export async function reinterpret(changes: Pick<Settings, 'kind' | 'transfer'>): Promise<void> {
  const { kind = work.value && kindOf(work.value), transfer } = { ...currentSettings(), ...changes };
  const curve = transfer ?? (kind && kinds[kind].transfer);
  const inUse = work.value?.result?.basis;
  if (curve === (inUse && transferOf(inUse))) await refit(changes);
  else if (mayDiscard('Reading the values in another way', [...lossesWith(withoutMeasurements), ...mixingEdits()])) {
    await refit({ ...changes, ...withoutMeasurements }, withoutColumn);
  }
}
