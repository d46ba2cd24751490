// Changes that the user makes by hand. They need no fit, and one that is running takes them up when it ends.
import { failure } from './jobs.ts';
import { type SourceEdit, withEdits } from './result.ts';
import { commit, show, work } from './session.ts';

function editSources(edited: (edit: SourceEdit, j: number) => SourceEdit, record = commit): void {
  const now = work.value;
  if (!now?.result) return;
  failure.value = undefined;
  record({ ...now, result: withEdits(now.result, now.result.edits.map(edited)) });
}

/** An empty name brings back the one that the fit gave. */
export function rename(source: number, name: string): void {
  editSources((edit, j) => (j === source ? { ...edit, name: name.trim() || undefined } : edit));
}

/** A correction that continues the one before, as in a drag, is undone with it. */
export function correct(source: number, column: number[], continued = false): void {
  editSources((edit, j) => (j === source ? { ...edit, column } : edit), continued ? show : commit);
}

export function dropCorrections(): void {
  editSources((edit) => ({ ...edit, column: undefined }));
}
