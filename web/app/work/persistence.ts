// Stores the work at every change, and asks before work that could not be stored is left.
import { effect } from '@preact/signals';
import { storageRefused } from '../storage/database.ts';
import { hasOwnWork, isStoring, recents, remember } from '../storage/recent-work.ts';
import type { WorkRecord } from '../storage/records.ts';
import { commit, pending, type Work, work } from './session.ts';

function isAtRisk(): boolean {
  const now = work.value;
  return storageRefused.value && now !== undefined && hasOwnWork({ ...now, origin: now.input.origin });
}

export const mayLeaveWork = (): boolean =>
  !isAtRisk() ||
  confirm(
    `This browser’s storage is full or denied, so your changes to ${work.value?.input.origin.name} will be lost. Go on?`,
  );

/** The time of the record that the work in hand was written as, or taken from. */
let storedAt = 0;
/** Work that came from another tab. Storing it again would send it back there. */
let followed: Work | undefined;

/** Takes up what another tab has done to the same files, or else the next change here would overwrite it. */
function followOtherTabs(records: WorkRecord[]): void {
  const now = work.peek();
  const record = records.find(({ origin }) => origin.id === now?.input.origin.id);
  if (!now || !record?.result || record.time <= storedAt || pending.peek()) return;
  const differs = (a: unknown, b: unknown) => JSON.stringify(a) !== JSON.stringify(b);
  const { origin, settings, result } = record;
  if (differs(origin.read, now.input.origin.read) || !hasOwnWork(record)) return;
  if (!differs([settings, result.model], [now.settings, now.result?.model])) return;
  storedAt = record.time;
  followed = { input: now.input, settings, result };
  commit(followed);
}

export function storeEveryChange(): void {
  effect(() => {
    const [now, unfinished] = [work.value, pending.value];
    if (!now || (now === followed && !unfinished)) return;
    followed = undefined;
    remember({ origin: now.input.origin, settings: now.settings, result: now.result, unfinished });
    storedAt = Date.now();
  });
  recents.subscribe(followOtherTabs);
  addEventListener('beforeunload', (event) => {
    // Leaving a box enters what has been typed in it.
    if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
    if (isAtRisk() || isStoring()) event.preventDefault();
  });
}
