// The record of the user's work on each input, and copies of the newest inputs' files.
import { signal } from '@preact/signals';
import { bytesIn, type Origin } from '../work/input.ts';
import { isChanged } from '../work/result.ts';
import { type Attachment, attachmentsOf } from '../work/settings.ts';
import { storeAttachment } from './attachments.ts';
import {
  askForLastingStorage,
  newestFirst,
  readStore,
  sharedBetweenTabs,
  storageRefused,
  writeStore,
} from './database.ts';
import { framesIn, withFrameKeys, withFrames } from './frames.ts';
import type { StoredWork, WorkRecord } from './records.ts';

/** Files are kept for the newest inputs, within both caps. What the user did to older ones is kept without them. */
export const byteCap = 250e6;
const countCap = 12;

export const recents = signal<(WorkRecord & { hasFiles: boolean })[]>([]);

export const bytesOf = ({ files }: Origin): number => bytesIn(files);

/** Whether the user has typed, chosen or edited anything, so that opening the files again would not give the same. */
export function hasOwnWork({
  origin,
  settings,
  result,
  unfinished,
  display,
}: Omit<WorkRecord, 'bytes' | 'time'>): boolean {
  const choices = [origin.read, settings, unfinished ?? {}, display ?? {}].flatMap(Object.values);
  return choices.some((choice) => choice !== undefined) || (result?.edits.some(isChanged) ?? false);
}

const idsWithFiles = async (): Promise<string[]> =>
  (await readStore<string[]>('files', (files) => files.getAllKeys())) ?? [];

const refresh = sharedBetweenTabs('recent-work', async () => {
  const [records, ids] = await Promise.all([newestFirst<WorkRecord>('results'), idsWithFiles()]);
  recents.value = records.map((record) => ({ ...record, hasFiles: ids.includes(record.origin.id) }));
});

/** The files of one record that are worth a copy: its own, and then as many of its attachments as the cap allows. */
function filesToKeep({ origin, bytes, settings, unfinished }: WorkRecord): Attachment[] {
  let total = 0;
  const own = { id: origin.id, name: origin.name, bytes };
  return [own, ...attachmentsOf(unfinished ?? settings)].filter((files) => {
    total += files.bytes;
    return total <= byteCap;
  });
}

/** Lets go of the files beyond the caps, and of those records that hold nothing of the user's own. */
async function evict(): Promise<void> {
  const [stored, records] = [await idsWithFiles(), await newestFirst<WorkRecord>('results')];
  let total = 0;
  const within = records.filter((record, i) => {
    total += filesToKeep(record).reduce((sum, { bytes }) => sum + bytes, 0);
    return i < countCap && total <= byteCap;
  });
  const forgotten = records.filter((record) => !within.includes(record) && !hasOwnWork(record));
  // A frame is part of a model, and stays as long as its record.
  const kept = [...within.flatMap(filesToKeep).map(({ id }) => id), ...framesIn(records).keys()];
  await writeStore('files', (files) => stored.filter((id) => !kept.includes(id)).map((id) => files.delete(id)));
  await writeStore('results', (results) => forgotten.map(({ origin }) => results.delete(origin.id)));
}

let filesBeingCopied = 0;

/** Whether closing the tab now would lose an input's files. */
export const isStoring = (): boolean => filesBeingCopied > 0;

async function keepFiles(record: WorkRecord, origin: Origin): Promise<void> {
  const stored = await idsWithFiles();
  const missing = filesToKeep(record).filter(({ id }) => !stored.includes(id));
  const frames = [...framesIn(record)].filter(([key]) => !stored.includes(key));
  if (missing.length + frames.length === 0) return;
  filesBeingCopied++;
  await evict();
  for (const [key, frame] of frames) await writeStore('files', (files) => files.put(frame, key));
  for (const each of missing) {
    if (each.id === origin.id) await writeStore('files', (files) => files.put(origin.files, origin.id));
    else await storeAttachment(each);
  }
  filesBeingCopied--;
}

/** Files are copied and the list is read one change at a time. A drag makes many changes, and only its last matters. */
let upkeep = Promise.resolve();
let newest: WorkRecord | undefined;

/** Writes the record at once. Its files follow. */
export function remember(stored: StoredWork): void {
  const { files: _, ...origin } = stored.origin;
  const record: WorkRecord = { ...stored, origin, bytes: bytesOf(stored.origin), time: Date.now() };
  const written = writeStore('results', (results) => results.put(withFrameKeys(record), origin.id));
  if (hasOwnWork(record)) void askForLastingStorage();
  newest = record;
  upkeep = upkeep.then(async () => {
    storageRefused.value = !(await written);
    if (newest !== record && newest?.origin.id === origin.id) return;
    if (!storageRefused.value) await keepFiles(record, stored.origin);
    await refresh();
  });
}

async function recordOf(id: string): Promise<WorkRecord | undefined> {
  const record = await readStore<WorkRecord | undefined>('results', (results) => results.get(id));
  return record && withFrames(record);
}

const filesOf = (id: string) => readStore<File[] | undefined>('files', (files) => files.get(id));

/** Stored work with its files, unless either has gone. */
export async function recall(id: string): Promise<StoredWork | undefined> {
  const [record, files] = await Promise.all([recordOf(id), filesOf(id)]);
  if (record?.origin.example) return { ...record, origin: { ...record.origin, files: [] } };
  return record && files && { ...record, origin: { ...record.origin, files } };
}

async function haveSameBytes(a: File, b: File | undefined): Promise<boolean> {
  if (a.name !== b?.name || a.size !== b.size) return false;
  return indexedDB.cmp(await a.arrayBuffer(), await b.arrayBuffer()) === 0;
}

/** Copying or downloading a file again changes its date, so files of the same name and size are compared. */
async function recordOfCopies(origin: Origin): Promise<WorkRecord | undefined> {
  for (const record of await newestFirst<WorkRecord>('results')) {
    if (record.origin.name !== origin.name || record.bytes !== bytesOf(origin) || !hasOwnWork(record)) continue;
    const stored = await filesOf(record.origin.id);
    const same = await Promise.all(origin.files.map((file, i) => haveSameBytes(file, stored?.[i]).catch(() => false)));
    if (same.every(Boolean)) return withFrames(record);
  }
}

/** The stored work on these files, or on copies of them. */
export async function recallSameFiles(origin: Origin): Promise<StoredWork | undefined> {
  const record = (await recordOf(origin.id)) ?? (await recordOfCopies(origin));
  return record && { ...record, origin: { ...record.origin, files: origin.files } };
}

/** Removes every record and every copy of a file. */
export async function forgetRecentWork(): Promise<void> {
  await upkeep;
  const cleared = await Promise.all(
    (['files', 'results'] as const).map((name) => writeStore(name, (store) => store.clear())),
  );
  await refresh();
  if (cleared.includes(false)) {
    throw new Error(
      'The browser refused to remove the stored files. Clear this site’s data in the browser’s settings.',
    );
  }
}
