import { signal } from '@preact/signals';
import { type CallOptions, type Progress, UnblendError } from '../../lib/index.ts';
import { inPageTerms } from './page-terms.ts';

/** Long work that the user can watch and cancel. */
export interface Job {
  id: number;
  progress: Progress;
  cancel(): void;
}

export type Call = Required<CallOptions>;

/** For short work that is neither shown nor cancelled. */
export const unwatched: Call = { signal: new AbortController().signal, onProgress: () => undefined };

export const jobs = signal<Job[]>([]);

/** The last thing that went wrong, until it is dismissed or the user starts other work. */
export const failure = signal<string>();

/** A question's own text names none of the library's options, which the page offers as buttons instead. */
export function messageOf(error: unknown): string {
  if (error instanceof UnblendError && error.question) return error.question.text;
  return inPageTerms(error instanceof Error ? error.message : String(error));
}

let lastId = 0;

type Task<T> = (call: Call) => Promise<T>;

/** Shows `task` as a job, and its error if it fails. It resolves to undefined if it fails or is cancelled. */
export async function watch<T>(stage: string, task: Task<T>, control = new AbortController()): Promise<T | undefined> {
  const id = ++lastId;
  jobs.value = [...jobs.peek(), { id, progress: { stage, fraction: 0 }, cancel: () => control.abort() }];
  function onProgress(progress: Progress) {
    jobs.value = jobs.value.map((job) => (job.id === id ? { ...job, progress } : job));
  }
  try {
    return await task({ signal: control.signal, onProgress });
  } catch (error) {
    const dismissedPicker = error instanceof DOMException && error.name === 'AbortError';
    if (!control.signal.aborted && !dismissedPicker) failure.value = messageOf(error);
  } finally {
    jobs.value = jobs.value.filter((job) => job.id !== id);
  }
}

/** As `watch`, for work that the user has just asked for. */
export function runJob<T>(stage: string, task: Task<T>, control?: AbortController): Promise<T | undefined> {
  failure.value = undefined;
  return watch(stage, task, control);
}
