// Models that the user has saved. They stay until they are deleted.
import { signal } from '@preact/signals';
import type { Model } from '../../lib/index.ts';
import { askForLastingStorage, newestFirst, sharedBetweenTabs, storageRefused, writeStore } from './database.ts';
import { keyOfFrame } from './frames.ts';
import type { SavedModel } from './records.ts';

export const idOf = (model: Model): string =>
  JSON.stringify(model, (name, value) => (name === 'frame' ? keyOfFrame(value) : value));

export const savedModels = signal<SavedModel[]>([]);

const refresh = sharedBetweenTabs('models', async () => {
  savedModels.value = await newestFirst('models');
});

async function alter(task: (models: IDBObjectStore) => unknown): Promise<void> {
  storageRefused.value = !(await writeStore('models', task));
  await refresh();
}

export async function saveModel(saved: SavedModel): Promise<void> {
  void askForLastingStorage();
  await alter((models) => models.put(saved, saved.id));
}

export const deleteModel = (id: string): Promise<void> => alter((models) => models.delete(id));
