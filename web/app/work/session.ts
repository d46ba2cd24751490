// The work in hand, and its history. Every change is one step that can be undone, and one that fails changes nothing.
import { batch, computed, signal } from '@preact/signals';
import type { Kind } from '../../lib/index.ts';
import { isInAny } from '../ui/number-ranges.ts';
import { choices, type DisplayChoices } from '../viewer/choices.ts';
import type { Input } from './input.ts';
import { type Call, failure, runJob } from './jobs.ts';
import { middlePlane, planeCount } from './layout.ts';
import type { Result } from './result.ts';
import type { Settings } from './settings.ts';

export interface Work {
  input: Input;
  settings: Settings;
  result?: Result;
}

/** Work that has a result. */
export type Outcome = Required<Work>;

export const work = signal<Work>();
export const currentInput = computed(() => work.value?.input);
export const planeIndex = signal(0);
export const past = signal<Work[]>([]);
export const future = signal<Work[]>([]);
/** The settings of the fit that is running. */
export const pending = signal<Settings>();

/** The settings that a further change builds on. */
export const currentSettings = (): Settings => pending.value ?? work.value?.settings ?? {};

export const kindOf = ({ input, settings, result }: Work): Kind => result?.kind ?? settings.kind ?? input.kind;

/** The channels that the fit left out without being told to. */
export function droppedByFit({ input, settings, result }: Work): number[] {
  const { exclude = [], excludeRanges = [] } = settings;
  const positions = input.description.channelAxis?.values ?? [];
  const dropped = result?.report?.dropped?.map(({ channel }) => channel) ?? [];
  return dropped.filter((c) => !exclude.includes(c) && !isInAny(excludeRanges, positions[c] ?? Number.NaN));
}

const undoDepth = 50;

let running: AbortController | undefined;

/** Runs a change of the work, in place of any that is under way. */
export function change(stage: string, task: (call: Call) => Promise<void>): Promise<void> {
  running?.abort();
  running = new AbortController();
  return runJob(stage, task, running);
}

/** Replaces the work with no step in the history. */
export function show(next: Work): void {
  const { origin, description } = next.input;
  batch(() => {
    const planes = planeCount(description);
    if (origin.id !== work.value?.input.origin.id || planeIndex.value >= planes)
      planeIndex.value = middlePlane(description);
    work.value = next;
  });
}

/** Replaces the work as a step that can be undone. Other files start a history and a display of their own. */
export function commit(next: Work, display?: DisplayChoices): void {
  const last = work.value;
  batch(() => {
    if (last?.input.origin.id !== next.input.origin.id) past.value = [];
    else if (last.result) past.value = [...past.value, last].slice(-undoDepth);
    if (display || last?.input.origin.id !== next.input.origin.id) choices.value = display;
    future.value = [];
    show(next);
  });
}

/** Runs several changes of the work in hand, which Undo then takes back together. */
export async function asOneStep(changes: () => Promise<void>): Promise<void> {
  const first = work.value;
  await changes();
  const place = first ? past.value.indexOf(first) : -1;
  if (place >= 0) past.value = past.value.slice(0, place + 1);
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

export function closeWork(): void {
  running?.abort();
  batch(() => {
    work.value = undefined;
    past.value = [];
    future.value = [];
  });
}
