// Stores the work at every change, and asks before work that could not be stored is left.
import { effect } from '@preact/signals';
import { storageRefused } from '../storage/database.ts';
import { withFrameKeys, withFrames } from '../storage/frames.ts';
import { hasOwnWork, isStoring, recents, remember } from '../storage/recent-work.ts';
import type { WorkRecord } from '../storage/records.ts';
import { choices, type DisplayChoices } from '../viewer/choices.ts';
import { commit, pending, type Work, work } from './session.ts';

function isAtRisk(): boolean {
  const now = work.value;
  return (
    storageRefused.value &&
    now !== undefined &&
    hasOwnWork({ ...now, origin: now.input.origin, display: choices.value })
  );
}

export const mayLeaveWork = (): boolean =>
  !isAtRisk() ||
  confirm(
    `This browser’s storage is full or denied, so your changes to ${work.value?.input.origin.name} will be lost. Go on?`,
  );

/** The time of the record that the work in hand was written as, or taken from. */
let storedAt = 0;
/** Work that came from another tab. Storing it again would send it back there. */
let followed: { work: Work; display?: DisplayChoices } | undefined;

/** Takes up what another tab has done to the same files, or else the next change here would overwrite it. */
async function followOtherTabs(records: WorkRecord[]): Promise<void> {
  const now = work.peek();
  const record = records.find(({ origin }) => origin.id === now?.input.origin.id);
  if (!now || !record?.result || record.time <= storedAt || pending.peek()) return;
  const differs = (a: unknown, b: unknown) => JSON.stringify(withFrameKeys(a)) !== JSON.stringify(withFrameKeys(b));
  if (differs(record.origin.read, now.input.origin.read) || !hasOwnWork(record)) return;
  if (!differs([record.settings, record.result, record.display], [now.settings, now.result, choices.peek()])) return;
  const { settings, result, display = {} } = await withFrames(record);
  if (work.peek() !== now) return;
  storedAt = record.time;
  const isSameWork = !differs([settings, result], [now.settings, now.result]);
  followed = { work: isSameWork ? now : { input: now.input, settings, result }, display };
  if (isSameWork) choices.value = display;
  else commit(followed.work, display);
}

export function storeEveryChange(): void {
  effect(() => {
    const [now, unfinished, display] = [work.value, pending.value, choices.value];
    if (!now || (now === followed?.work && display === followed.display && !unfinished)) return;
    followed = undefined;
    remember({ origin: now.input.origin, settings: now.settings, result: now.result, unfinished, display });
    storedAt = Date.now();
  });
  recents.subscribe(followOtherTabs);
  addEventListener('beforeunload', (event) => {
    // Leaving a box enters what has been typed in it.
    if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
    if (isAtRisk() || isStoring()) event.preventDefault();
  });
}
