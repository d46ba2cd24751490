// Single leaks that are fixed, while the rest of their dye's column is fitted.
import type { ModelOptions } from '../../../lib/index.ts';
import { kinds } from '../../kinds/index.ts';
import { takes } from '../fit-options.ts';
import { ownChannels } from '../mixing-columns.ts';
import type { Result } from '../result.ts';
import type { Outcome } from '../session.ts';

export type Leak = NonNullable<ModelOptions['leaks']>[number];

/** The leaks of a dye that the user has changed. There are none if they have changed its whole column, as a drag does. */
export function editedLeaks({ kind, basis, edits }: Result, dye: number): Leak[] {
  const from = kinds[kind].mixing(basis).asLeaks ? ownChannels(basis)?.[dye] : undefined;
  const { column, fitted } = edits[dye] ?? {};
  if (from === undefined || !column || !fitted || column[from] !== fitted[from]) return [];
  const changed = column.flatMap((entry, to) =>
    entry === fitted[to] ? [] : { from, to, value: entry / (column[from] ?? 1) },
  );
  // The library fixes only leaks from none to less than all.
  if (changed.some(({ value }) => value < 0 || value >= 1)) return [];
  return changed.length === 1 || changed.length < column.length - 1 ? changed : [];
}

/** The fixed leaks with some more, which replace any between the same channels. */
export function withLeaks(earlier: Leak[] = [], added: Leak[]): Leak[] | undefined {
  const kept = earlier.filter(({ from, to }) => !added.some((leak) => leak.from === from && leak.to === to));
  return kept.length + added.length > 0 ? [...kept, ...added] : undefined;
}

/** A leak runs from a dye's own channel, and is fixed in a fit that takes known sources. */
export const canFixLeaks = ({ settings, result: { kind, basis } }: Outcome): boolean =>
  kinds[kind].mixing(basis).asLeaks &&
  ownChannels(basis) !== undefined &&
  !settings.loaded &&
  takes(settings.method, 'known');
