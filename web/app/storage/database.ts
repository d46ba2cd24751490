// The page's own IndexedDB database. It is opened for each transaction, so that no tab holds up another's upgrade.

const version = 1;
const storeNames = ['results', 'files', 'models'] as const;

export type Stores = Record<(typeof storeNames)[number], IDBObjectStore>;

export function answerTo<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** Runs `task` in one transaction, and resolves once that is committed. `task` may wait only for its own requests. */
export async function transact<T>(mode: IDBTransactionMode, task: (stores: Stores) => T | Promise<T>): Promise<T> {
  const opening = indexedDB.open('unblend-page', version);
  opening.onupgradeneeded = () => {
    for (const name of storeNames) opening.result.createObjectStore(name);
  };
  const database = await answerTo(opening);
  try {
    const transaction = database.transaction(storeNames, mode);
    const committed = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    const stores = Object.fromEntries(storeNames.map((name) => [name, transaction.objectStore(name)])) as Stores;
    return (await Promise.all([task(stores), committed]))[0];
  } finally {
    database.close();
  }
}
