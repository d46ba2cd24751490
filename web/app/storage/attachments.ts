// Further files that the settings rest on, such as other fields of view. The settings hold only their keys.
import { bytesIn, idOfFiles } from '../work/input.ts';
import type { Attachment } from '../work/settings.ts';
import { readStore, writeStore } from './database.ts';

/** The files that were given or read in this visit. They stay here, so that Undo finds them. */
const inHand = new Map<string, File[]>();

export function attach(name: string, files: File[]): Attachment {
  const id = `attached ${idOfFiles(files)}`;
  inHand.set(id, files);
  return { id, name, bytes: bytesIn(files) };
}

export async function attachedFiles({ id, name }: Attachment): Promise<File[]> {
  const files = inHand.get(id) ?? (await readStore<File[] | undefined>('files', (store) => store.get(id)));
  if (!files) throw new Error(`${name} is no longer stored in this browser. Add it again, or remove it.`);
  inHand.set(id, files);
  return files;
}

export async function storeAttachment({ id }: Attachment): Promise<void> {
  const files = inHand.get(id);
  if (files) await writeStore('files', (store) => store.put(files, id));
}
