// The work in hand, and every way of changing it. A change that fails leaves it as it was.

import { batch, computed, signal } from '@preact/signals';
import { type Answer, apply, fit, isImage, type Model, methods, type Report, UnblendError } from '../../lib/index.ts';
import { pause } from '../ui/pause.ts';
import { guessKind, wantsMirroring } from './guess.ts';
import { type Input, type Origin, openInput } from './input.ts';
import { type Call, failure, runJob } from './jobs.ts';
import { defaultsFor, type KindName, kinds, type Settings } from './kinds.ts';
import { maskOf, planeCount } from './layout.ts';
import { withNames } from './mixing-columns.ts';

export interface Result {
  model: Model;
  /** The model before the user edited it. */
  basis: Model;
  /** There is none for a model that was fitted on other data. */
  report?: Report;
}

export interface Work {
  input: Input;
  settings: Settings;
  result?: Result;
}

/** Work that has a result, as the page shows it. */
export interface Outcome {
  input: Input;
  kind: KindName;
  result: Result;
}

export const isEdited = ({ model, basis }: Result): boolean => model.mixing !== basis.mixing;

export const work = signal<Work>();
export const currentInput = computed(() => work.value?.input);
export const planeIndex = signal(0);
export const past = signal<Work[]>([]);
export const future = signal<Work[]>([]);
/** The settings of the fit that is running. */
export const pending = signal<Settings>();
/** A table that could not be read without being told how. */
export const ambiguous = signal<{ origin: Origin; answers: Answer[] }>();

const undoDepth = 50;

let running: AbortController | undefined;

/** Runs a change of the work, in place of any that is under way. */
export function change(stage: string, task: (call: Call) => Promise<void>): Promise<void> {
  running?.abort();
  running = new AbortController();
  return runJob(stage, task, running);
}

function show(next: Work): void {
  const { origin, description } = next.input;
  batch(() => {
    const planes = planeCount(description);
    if (origin.id !== work.value?.input.origin.id || planeIndex.value >= planes) planeIndex.value = planes >> 1;
    work.value = next;
  });
}

function commit(next: Work): void {
  const last = work.value;
  batch(() => {
    if (last?.input.origin.id !== next.input.origin.id) past.value = [];
    else if (last.result) past.value = [...past.value, last].slice(-undoDepth);
    future.value = [];
    show(next);
  });
}

function travel(from: typeof past, to: typeof past): void {
  const [next, last] = [from.value.at(-1), work.value];
  if (!next || !last) return;
  running?.abort();
  batch(() => {
    failure.value = undefined;
    from.value = from.value.slice(0, -1);
    to.value = [...to.value, last];
    show(next);
  });
}

export const undo = (): void => travel(past, future);
export const redo = (): void => travel(future, past);

export const takes = (method: Settings['method'] = 'auto', option: string): boolean =>
  methods.some(({ name, options }) => name === method && options.includes(option));

/** Fits, and makes that the work. Settings that fail are kept only where no result would be lost. */
export async function fitWith(input: Input, settings: Settings, call: Call): Promise<void> {
  const { kind, region, criterion, ...options } = settings;
  if (!work.value?.result || work.value.input.origin.id !== input.origin.id) commit({ input, settings });
  pending.value = settings;
  try {
    if (input.channelNames.length === 1) {
      throw new Error(
        'There is only one channel, and separating takes several. Under “Axes and files”, add the other files or say which axis holds the channels.',
      );
    }
    const mixed = region ? await input.plane(region.plane, call) : input.sample;
    // The call copies its input at once, which is enough for one task.
    await pause();
    const { model: unnamed, report } = await fit(mixed, {
      ...options,
      ...call,
      criterion: takes(options.method, 'criterion') ? criterion : undefined,
      within: region && maskOf(mixed, region),
      cache: true,
    });
    const model = withNames(unnamed, kind);
    // A fit that is told the number of sources does not weigh it, so the evidence stays from the fit before.
    const last = work.value;
    if (last?.input === input && last.settings.transfer === settings.transfer)
      report.count ??= last.result?.report?.count;
    commit({ input, settings, result: { model, basis: model, report } });
  } finally {
    if (pending.value === settings) pending.value = undefined;
  }
}

export async function refit(changes: Partial<Settings>): Promise<void> {
  if (!work.value) return;
  const { input } = work.value;
  const settings = { ...(pending.value ?? work.value.settings), ...changes };
  await change('Fitting', (call) => fitWith(input, settings, call));
}

export async function chooseKind(kind: KindName): Promise<void> {
  const input = work.value?.input;
  if (input) await change('Fitting', (call) => fitWith(input, defaultsFor(kind, input.channelNames.length), call));
}

async function read(origin: Origin, call: Call): Promise<Input> {
  ambiguous.value = undefined;
  try {
    return await openInput(origin, call);
  } catch (error) {
    if (error instanceof UnblendError && error.question) ambiguous.value = { origin, ...error.question };
    throw error;
  }
}

/** Opens an input and separates it. Its kind is guessed, unless one that suits it is given. */
export function start(origin: Origin, given?: KindName): Promise<void> {
  return change('Reading', async (call) => {
    let input = await read(origin, call);
    if (!origin.read.mirror && (await wantsMirroring(input, call))) {
      input = await read({ ...origin, read: { ...origin.read, mirror: [1] } }, call);
    }
    const kind = given && kinds[given].image === isImage(input.description) ? given : guessKind(input);
    const next = { input, settings: defaultsFor(kind, input.channelNames.length) };
    commit(next);
    await fitWith(input, next.settings, call);
  });
}

/** Opens work that was stored, with no new fit. */
export function resume(origin: Origin, settings: Settings, result: Result): Promise<void> {
  return change('Reading', async (call) => commit({ input: await read(origin, call), settings, result }));
}

const kindsOfCurves: Partial<Record<Model['curves']['kind'], KindName[]>> = {
  srgb: ['photo'],
  absorbance: ['stain', 'page'],
};

/** Separates the work's input, or a new one, by a model that was fitted on other data. */
export function adopt(model: Model, origin?: Origin): Promise<void> {
  return change('Applying the model', async (call) => {
    const input = origin ? await read(origin, call) : work.value?.input;
    if (!input) throw new Error('This is a model. Open the data first, or drop both together.');
    await apply(model, input.subsample, call);
    const guess = (!origin && work.value?.settings.kind) || guessKind(input);
    const suited = kindsOfCurves[model.curves.kind] ?? [];
    const kind = suited.includes(guess) || !kinds[guess].image ? guess : (suited[0] ?? guess);
    const transfer = model.curves.kind === 'splines' ? 'linear' : model.curves.kind;
    commit({ input, settings: { kind, transfer }, result: { model, basis: model } });
  });
}

/** Replaces the model. An edit that continues the one before, as in a drag, is undone with it. */
export function edit(model: Model, continued = false): void {
  if (!work.value?.result) return;
  running?.abort();
  failure.value = undefined;
  (continued ? show : commit)({ ...work.value, result: { ...work.value.result, model } });
}
