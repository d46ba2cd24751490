// A model together with what the user has done to it. The two are kept apart, so that a new fit loses no edit.
import type { Kind, Model, Report } from '../../lib/index.ts';
import { closestPairs, columnsOf, likeness, peakOf, sourceNames, withColumns } from './mixing-columns.ts';
import type { NamedModel } from './settings.ts';

/** What the user has done to one source. */
export interface SourceEdit {
  /** The source's column as it was fitted, by which the source is found again after another fit. */
  fitted: number[];
  /** The name that was typed. */
  name?: string;
  /** The column as it was edited by hand. */
  column?: number[];
  /** Whether the channels are put back together without it. */
  dropped?: true;
}

export interface Result {
  kind: Kind;
  /** The model as it was fitted or loaded. */
  basis: Model;
  /** There is none for a model that was fitted on other data. */
  report?: Report;
  /** One for each source, and after those the edits of sources that an earlier fit had and this one lacks. */
  edits: SourceEdit[];
  /** For each source, the closest spectra of the user's library, best first. */
  matches?: { name: string; correlation: number }[][];
  /** The model whose colours the user has chosen, if the kind can take another's. */
  colours?: NamedModel;
  /** The basis with the edits made. This is what is shown and exported. */
  model: Model;
}

export const isChanged = ({ name, column, dropped }: SourceEdit): boolean =>
  [name, column, dropped].some((change) => change !== undefined);

export const withoutColumn = (edit: SourceEdit): SourceEdit => ({ ...edit, column: undefined });

export const noEdit = ({ fitted }: SourceEdit): SourceEdit => ({ fitted });

/** The places of the sources that were edited by hand. */
export const editedSources = ({ basis, edits }: Result): number[] =>
  [...columnsOf(basis).keys()].filter((j) => edits[j]?.column);

export const droppedSources = ({ basis, edits }: Result): number[] =>
  [...columnsOf(basis).keys()].filter((j) => edits[j]?.dropped);

export function withEdits(result: Omit<Result, 'edits' | 'model'>, edits: SourceEdit[]): Result {
  const { basis } = result;
  const columns = columnsOf(basis).map((fitted, j) => edits[j]?.column ?? fitted);
  const sources = sourceNames(basis).map((name, j) => edits[j]?.name ?? name);
  return { ...result, edits, model: { ...withColumns(basis, columns), sources } };
}

/** The lowest and highest that each entry of a source's column could be. A column that the user gave has no range. */
export function rangeOf({ report, edits }: Result, source: number): { low: number[]; high: number[] } | undefined {
  const { low, high, known } = report?.sources?.[source] ?? {};
  return low?.length && high?.length && !known && !edits[source]?.column ? { low, high } : undefined;
}

/** An edited column follows its source's scale, which changes when a table's amounts become fractions. */
function movedTo(fitted: number[], edit: SourceEdit | undefined): SourceEdit {
  const factor = edit ? peakOf(fitted) / peakOf(edit.fitted) : 1;
  return { ...edit, fitted, column: edit?.column?.map((entry) => entry * factor) };
}

/** Gives each source of a new model the edits of the earlier source that is most like it. */
export function carriedOver(earlier: Result | undefined, basis: Model): SourceEdit[] {
  const columns = columnsOf(basis);
  const edits = earlier?.edits ?? [];
  const inUse = earlier ? columnsOf(earlier.basis).length : 0;
  const pairs = closestPairs(columns, edits, (column, edit) => {
    const score = Math.max(likeness(column, edit.fitted), likeness(column, edit.column ?? []));
    // A source that had gone takes only what the others leave.
    return edits.indexOf(edit) < inUse ? score : score - 1;
  });
  const leftOver = edits.filter((edit, i) => isChanged(edit) && !pairs.includes(i));
  return [...columns.map((fitted, j) => movedTo(fitted, edits[pairs[j] ?? -1])), ...leftOver];
}
