// Opens files, samples, stored work and models.
import { effect, signal } from '@preact/signals';
import { suitsWhenTransposed } from '../../../lib/batch-rules.ts';
import { type Answer, fit, isImage, type Model, type ReadOptions, UnblendError } from '../../../lib/index.ts';
import { hasOwnWork, recallSameFiles } from '../../storage/recent-work.ts';
import type { StoredWork } from '../../storage/records.ts';
import { fitWith } from '../fitting.ts';
import { type Input, mirroredLike, type Origin, openInput } from '../input.ts';
import { type Call, failure } from '../jobs.ts';
import { lostSettings, mayDiscard, sourceEdits } from '../losses.ts';
import { mayLeaveWork } from '../persistence.ts';
import { noEdit } from '../result.ts';
import { change, commit, currentSettings, work } from '../session.ts';
import type { Settings } from '../settings.ts';

/** Files that cannot be read until the user has answered a question about them. */
export const ambiguous = signal<{ origin: Origin; answers: Answer[] }>();

// The answers are offered under the error that came with them, and go when that does.
effect(() => {
  if (!failure.value) ambiguous.value = undefined;
});

async function read(origin: Origin, call: Call): Promise<Input> {
  try {
    return await openInput(origin, call);
  } catch (error) {
    if (error instanceof UnblendError && error.question) ambiguous.value = { origin, answers: error.question.answers };
    throw error;
  }
}

/** Shows stored work as it was left, and finishes a fit that was cut short. */
async function restore({ origin, settings, result, unfinished, display }: StoredWork, call: Call): Promise<void> {
  const asRead = await openInput(origin, call);
  const input = result ? await mirroredLike(result.model, asRead, call) : asRead;
  call.signal.throwIfAborted();
  commit({ input, settings, result }, display);
  if (unfinished) await fitWith(input, unfinished, call);
}

export async function resume(stored: StoredWork): Promise<void> {
  if (mayLeaveWork()) await change('Reading', (call) => restore(stored, call));
}

/** The same files may have been worked on before, in this visit or an earlier one. */
async function earlierWork(origin: Origin): Promise<StoredWork | undefined> {
  const now = work.value;
  if (now?.input.origin.id === origin.id) return { ...now, origin: { ...now.input.origin, files: origin.files } };
  return recallSameFiles(origin);
}

/** Opens files or a sample, and separates them. What the user did to the same files before comes back. */
export async function start(origin: Origin): Promise<void> {
  if (work.value?.input.origin.id !== origin.id && !mayLeaveWork()) return;
  await change('Reading', async (call) => {
    const earlier = await earlierWork(origin);
    if (earlier && hasOwnWork(earlier)) await restore(earlier, call);
    else await fitWith(await read({ ...origin, id: earlier?.origin.id ?? origin.id }, call), {}, call, noEdit);
  });
}

/** Fits as if the files were new. It is one step, which Undo takes back. */
export async function startAfresh(): Promise<void> {
  const input = work.value?.input;
  if (input) await change('Fitting', (call) => fitWith(input, {}, call, noEdit));
}

const haveSameChannels = (a: Input, b: Input): boolean =>
  a.channelNames.length === b.channelNames.length && isImage(a.description) === isImage(b.description);

/** The settings that do not depend on which the channels are. */
function forOtherChannels({ kind, method, amounts, corrections }: Settings): Settings {
  const isMeasured = corrections?.some((correction) => 'levels' in correction || 'frame' in correction);
  return { kind, method, amounts, corrections: isMeasured ? undefined : corrections };
}

/** Reads the files in another way. The user's work stays if the channels do. */
export function reread(origin: Origin, changes: ReadOptions): Promise<void> {
  const settings = currentSettings();
  return change('Reading', async (call) => {
    const input = await read({ ...origin, read: { ...origin.read, ...changes } }, call);
    const before = work.value?.input.origin.id === origin.id ? work.value.input : undefined;
    if (!before) return fitWith(input, {}, call);
    if (haveSameChannels(before, input)) {
      const sameShape = `${before.description.shape}` === `${input.description.shape}`;
      return fitWith(input, { ...settings, region: sameShape ? settings.region : undefined }, call);
    }
    const kept = isImage(before.description) === isImage(input.description) ? forOtherChannels(settings) : {};
    if (!mayDiscard('Reading other channels', [...lostSettings(kept), ...sourceEdits()])) return;
    // The new reading is shown even if it cannot be separated, so that the user can go on to the right one.
    commit({ input, settings: kept });
    await fitWith(input, work.value?.settings ?? {}, call);
  });
}

/** The input, read as the model needs it. */
async function readFor(model: Model, input: Input, call: Call): Promise<Input> {
  const { origin, kind, sample, description, channelNames } = input.unmirrored ?? input;
  if (suitsWhenTransposed(description.shape, channelNames.length, model.mixing.length)) {
    return read({ ...origin, read: { ...origin.read, transpose: !origin.read.transpose } }, call);
  }
  // A page's model of version 1 does not say which side was mirrored, so a fit is asked.
  if (model.version > 1 || kind !== 'page' || origin.read.mirror) return input;
  const { corrections = [] } = (await fit(sample, { kind, cache: true, ...call })).model;
  const mirror = corrections.find((correction) => correction.kind === 'mirror')?.channels ?? [];
  return read({ ...origin, read: { ...origin.read, mirror } }, call);
}

/** Separates the work's input, or new files, by a model that was fitted on other data. */
export async function adopt(name: string, model: Model, origin?: Origin): Promise<void> {
  if (origin && work.value?.input.origin.id !== origin.id && !mayLeaveWork()) return;
  await change('Applying the model', async (call) => {
    const earlier = origin && (await earlierWork(origin));
    if (earlier && hasOwnWork(earlier)) await restore({ ...earlier, unfinished: undefined }, call);
    else if (origin)
      return fitWith(await readFor(model, await read(origin, call), call), { loaded: { name, model } }, call, noEdit);
    if (!work.value) throw new Error('This is a model. Open the data first, or drop both together.');
    // One loaded model replaces another unasked.
    const { kind, library, colours, loaded } = currentSettings();
    const kept = { kind, library, colours, loaded };
    if (!mayDiscard(`Using the model “${name}”`, [...lostSettings(kept), ...sourceEdits()])) return;
    await fitWith(await readFor(model, work.value.input, call), { ...kept, loaded: { name, model } }, call, noEdit);
  });
}
