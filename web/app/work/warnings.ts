// The report's warnings, with the sources and channels called as the page calls them.
import { kinds } from '../kinds/index.ts';
import { listed, percent } from '../ui/format.ts';
import { columnsOf, sourceNames } from './mixing-columns.ts';
import { inPageTerms } from './page-terms.ts';
import { rangeOf } from './result.ts';
import type { Outcome } from './session.ts';

export interface Warning {
  text: string;
  /** Whether a control would settle it. */
  needsControl: boolean;
}

/** A leak whose range is wider than this is worth naming. A source's widest range is named in any case. */
const wideRange = 0.05;

/** A sentence for each leak of a dye that the data leave open. */
function openLeaks({ input, result }: Outcome, dye: number): string[] {
  const range = rangeOf(result, dye);
  if (!range) return [];
  const { low, high } = range;
  const widths = high.map((value, c) => value - (low[c] ?? 0));
  const least = Math.min(wideRange, Math.max(...widths));
  const [name, used] = [sourceNames(result.model)[dye], columnsOf(result.model)[dye] ?? []];
  return widths.flatMap((width, c) => {
    if (width < least || width === 0) return [];
    const bounds = `from ${percent(low[c] ?? 0)} to ${percent(high[c] ?? 0)}`;
    return `The leak of ${name} into ${input.channelNames[c]} could be anywhere ${bounds}, and ${percent(used[c] ?? 0)} was removed.`;
  });
}

/** Says what the data leave open. Sources that the user has corrected are theirs to vouch for. */
function undetermined(outcome: Outcome): Warning[] {
  const { kind, model, report, edits } = outcome.result;
  const names = sourceNames(model);
  const open = [...names.keys()].filter((j) => report?.sources?.[j]?.determined === false && !edits[j]?.column);
  if (open.length === 0) return [];
  const { addControl, mixing } = kinds[kind];
  const who = listed(open.map((j) => names[j] ?? ''));
  const leaks = mixing(model).asLeaks ? open.flatMap((j) => openLeaks(outcome, j)) : [];
  const finding = leaks.length > 0 ? leaks.join(' ') : `The data do not determine the mixing of ${who}.`;
  const advice = addControl
    ? `To settle this, measure ${open.length > 1 ? 'each of ' : ''}${who} alone.`
    : 'Look for traces of one source in another, and correct the matrix to remove them.';
  return [{ text: `${finding} ${advice}`, needsControl: addControl !== null }];
}

export function warningsOf(outcome: Outcome): Warning[] {
  const { warnings = [], converged = true } = outcome.result.report ?? {};
  const others = warnings
    .filter(({ code }) => code !== 'undetermined-source')
    .map(({ message }) => inPageTerms(message));
  if (!converged && warnings.length === 0) others.push('The fit did not settle, so treat it with care.');
  return [...undetermined(outcome), ...others.map((text) => ({ text, needsControl: false }))];
}
