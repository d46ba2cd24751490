// Changes that the user makes by hand. They need no fit, and one that is running takes them up when it ends.
import { failure } from './jobs.ts';
import { columnsOf, peakOf } from './mixing-columns.ts';
import { type SourceEdit, withEdits, withoutColumn } from './result.ts';
import { commit, show, work } from './session.ts';

function editSources(edited: (edit: SourceEdit, j: number) => SourceEdit, record = commit): void {
  const now = work.value;
  if (!now?.result) return;
  failure.value = undefined;
  record({ ...now, result: withEdits(now.result, now.result.edits.map(edited)) });
}

const columnInHand = (source: number): number[] | undefined =>
  work.value?.result && columnsOf(work.value.result.model)[source];

/** An empty name brings back the one that the fit gave. */
export function rename(source: number, name: string): void {
  editSources((edit, j) => (j === source ? { ...edit, name: name.trim() || undefined } : edit));
}

/** An edit that continues the one before, as in a drag, is undone with it. */
export function setColumn(source: number, column: number[], continued = false): void {
  editSources((edit, j) => (j === source ? { ...edit, column } : edit), continued ? show : commit);
}

/** Sets one entry of the mixing. */
export function setEntry(source: number, channel: number, value: number, continued = false): void {
  const column = columnInHand(source);
  if (column) setColumn(source, column.with(channel, value), continued);
}

/** Sets how much of a source shows in a channel, as a share of what shows in its own. */
export function setLeak(source: number, channel: number, share: number, continued = false): void {
  setEntry(source, channel, share * peakOf(columnInHand(source) ?? []), continued);
}

/** Says whether the channels are put back together without a source. */
export function setDropped(source: number, dropped: boolean): void {
  editSources((edit, j) => (j === source ? { ...edit, dropped: dropped || undefined } : edit));
}

export function restoreFittedColumns(): void {
  editSources(withoutColumn);
}
