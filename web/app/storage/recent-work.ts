// What the browser keeps between visits: recent results, within a cap, and saved models, until they are deleted.
import { effect, signal } from '@preact/signals';
import { clearCache, type Model } from '../../lib/index.ts';
import type { Habits } from '../batch/recordings.ts';
import type { Origin } from '../work/input.ts';
import type { Settings } from '../work/kinds.ts';
import type { Quality } from '../work/quality.ts';
import { type Result, type Work, work } from '../work/session.ts';
import { answerTo, type Stores, transact } from './database.ts';

export interface Recent {
  origin: Omit<Origin, 'files'>;
  settings: Settings;
  result: Result;
  bytes: number;
  time: number;
}

/** A model with what is needed to apply it to more files. */
export interface SavedModel {
  id: string;
  name: string;
  model: Model;
  habits: Habits;
  /** How well it explained the data that it was fitted on. */
  quality: Quality;
  time: number;
}

export const byteCap = 250e6;
const countCap = 12;

export const recents = signal<Recent[]>([]);
export const savedModels = signal<SavedModel[]>([]);
/** Whether the browser refused the last change. */
export const storageRefused = signal(false);

const newestFirst = async <T extends { time: number }>(store: IDBObjectStore): Promise<T[]> =>
  (await answerTo<T[]>(store.getAll())).sort((a, b) => b.time - a.time);

export async function readStoredLists(): Promise<void> {
  try {
    [recents.value, savedModels.value] = await transact('readonly', ({ results, models }) =>
      Promise.all([newestFirst<Recent>(results), newestFirst<SavedModel>(models)]),
    );
  } catch {
    storageRefused.value = true;
  }
}

const otherTabs = new BroadcastChannel('unblend-shelf');
otherTabs.onmessage = readStoredLists;

async function alter(task: (stores: Stores) => unknown): Promise<void> {
  try {
    await transact('readwrite', task);
    storageRefused.value = false;
  } catch {
    storageRefused.value = true;
  }
  otherTabs.postMessage('changed');
  await readStoredLists();
}

export const bytesOf = ({ files }: Origin): number => files.reduce((sum, { size }) => sum + size, 0);

/** Keeps the work as the newest result, and lets the oldest go. Files that alone exceed the cap are not kept. */
async function remember({ input, settings, result }: Work): Promise<void> {
  const { files: given, ...origin } = input.origin;
  const bytes = bytesOf(input.origin);
  if (!result || bytes > byteCap) return;
  await alter(async ({ results, files }) => {
    results.put({ origin, settings, result, bytes, time: Date.now() } satisfies Recent, origin.id);
    let total = 0;
    for (const [i, recent] of (await newestFirst<Recent>(results)).entries()) {
      total += recent.bytes;
      if (i >= countCap || total > byteCap) for (const store of [results, files]) store.delete(recent.origin.id);
    }
    if ((await answerTo(files.count(origin.id))) === 0) files.put(given, origin.id);
  });
}

/** Keeps each result as it comes. Edits wait for a pause, since a drag makes many. */
export function rememberWork(): void {
  effect(() => {
    const now = work.value;
    const timer = setTimeout(() => now && remember(now), now?.result?.model === now?.result?.basis ? 0 : 250);
    return () => clearTimeout(timer);
  });
}

/** A stored result with its files, unless it has gone. */
export async function recall(id: string): Promise<(Recent & { origin: Origin }) | undefined> {
  const [recent, files] = await transact('readonly', ({ results, files }) =>
    Promise.all([answerTo<Recent | undefined>(results.get(id)), answerTo<File[] | undefined>(files.get(id))]),
  ).catch(() => []);
  return recent && files && { ...recent, origin: { ...recent.origin, files } };
}

/** Forgets the recent results, their files and the cache of fits. Saved models stay. */
export async function clearRecents(): Promise<void> {
  await clearCache();
  await alter(({ results, files }) => [results.clear(), files.clear()]);
}

export async function saveModel(saved: SavedModel): Promise<void> {
  await alter(({ models }) => models.put(saved, saved.id));
  // Asks the browser not to evict the site's storage when the disk runs low.
  if (!storageRefused.value) void navigator.storage?.persist();
}

export const deleteModel = (id: string): Promise<void> => alter(({ models }) => models.delete(id));
