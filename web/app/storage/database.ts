// The page's own IndexedDB database.
import { signal } from '@preact/signals';
import { upgrade, version } from './migrations.ts';

export type StoreName = 'results' | 'files' | 'models' | 'batches';

/** Whether the browser refused the last change. */
export const storageRefused = signal(false);

export function answerTo<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** The connection stays open, so that a change made just before the tab closes is still written. */
let connection: Promise<IDBDatabase> | undefined;

async function connect(): Promise<IDBDatabase> {
  const opening = indexedDB.open('unblend-page', version);
  opening.onupgradeneeded = ({ oldVersion }) => upgrade(opening.transaction as IDBTransaction, oldVersion);
  const database = await answerTo(opening);
  function disconnect(): void {
    database.close();
    connection = undefined;
  }
  // No tab may hold up the upgrade that a newer release makes in another.
  database.onversionchange = disconnect;
  database.onclose = disconnect;
  return database;
}

/** Runs `task` in one transaction, and resolves once that is committed. `task` may wait only for its own requests. */
async function transact<T>(
  name: StoreName,
  mode: IDBTransactionMode,
  task: (store: IDBObjectStore) => T,
): Promise<Awaited<T>> {
  connection ??= connect();
  const database = await connection.catch((error) => {
    connection = undefined;
    throw error;
  });
  const transaction = database.transaction(name, mode);
  const committed = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  const answer = task(transaction.objectStore(name));
  // Left to itself, a transaction commits only after its requests have answered, which a closing tab does not wait for.
  transaction.commit();
  return (await Promise.all([answer, committed]))[0];
}

/** The answer to one request, or undefined where storage is denied. */
export async function readStore<T>(
  name: StoreName,
  ask: (store: IDBObjectStore) => IDBRequest,
): Promise<T | undefined> {
  try {
    return await transact(name, 'readonly', (store) => answerTo<T>(ask(store)));
  } catch {
    storageRefused.value = true;
  }
}

/** Makes changes to one store, all or none, and says whether the browser took them. */
export function writeStore(name: StoreName, task: (store: IDBObjectStore) => unknown): Promise<boolean> {
  return transact(name, 'readwrite', task).then(
    () => true,
    () => false,
  );
}

export async function newestFirst<T extends { time: number }>(name: StoreName): Promise<T[]> {
  const records = await readStore<T[]>(name, (store) => store.getAll());
  return records?.sort((a, b) => b.time - a.time) ?? [];
}

/** Runs `read` now and whenever another tab has changed what it reads. The function returned runs it in every tab. */
export function sharedBetweenTabs(name: string, read: () => Promise<void>): () => Promise<void> {
  const otherTabs = new BroadcastChannel(`unblend-${name}`);
  otherTabs.onmessage = read;
  void read();
  return () => {
    otherTabs.postMessage('changed');
    return read();
  };
}

/** Whether the browser has promised not to remove the site's storage by itself. */
export const storageLasts = signal<boolean>();

let asked = false;

/** Asks for that promise, once a visit. Some browsers put the question to the user. */
export async function askForLastingStorage(): Promise<void> {
  if (asked) return;
  asked = true;
  try {
    storageLasts.value = await navigator.storage.persist();
  } catch {
    storageLasts.value = false;
  }
}
