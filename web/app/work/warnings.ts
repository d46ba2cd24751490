// The report's warnings, with the sources and channels called as the page calls them.
import { kinds } from '../kinds/index.ts';
import { listed, percent } from '../ui/format.ts';
import { sourceNames } from './mixing-columns.ts';
import { inPageTerms } from './page-terms.ts';
import { rangeOf } from './result.ts';
import type { Outcome } from './session.ts';

export interface Warning {
  text: string;
  /** Whether a control would settle it. */
  needsControl: boolean;
}

/** A leak whose range is wider than this is open. The rest of the ranges are in the table. */
const openWidth = 0.1;

/** A warning names no more leaks, and no more sources, than this. */
const mostNamed = 6;

/** Each leak of a dye that the data leave open, with its range and the share that was removed. */
function openLeaks({ input, result }: Outcome, dye: number): string[] {
  const { low = [], high = [] } = rangeOf(result, dye) ?? {};
  const name = sourceNames(result.model)[dye];
  return high.flatMap((most, c) => {
    const [least, removed] = [low[c] ?? 0, result.model.mixing[c]?.[dye] ?? 0];
    if (most - least <= openWidth) return [];
    return `${name} into ${input.channelNames[c]} (${percent(least)} to ${percent(most)}; ${percent(removed)} was removed)`;
  });
}

/** Says what the data leave open. Weak sources have a warning of their own, and edited ones are the user's to vouch for. */
function undetermined(outcome: Outcome): Warning[] {
  const { kind, model, report, edits } = outcome.result;
  const open = (report?.sources ?? []).flatMap(({ determined, weak }, j) =>
    determined || weak || edits[j]?.column ? [] : [j],
  );
  if (open.length === 0) return [];
  const { addControl, mixing, source } = kinds[kind];
  const leaksOf = (j: number) => (mixing(model).asLeaks ? openLeaks(outcome, j) : []);
  const leaks = open.flatMap(leaksOf);
  const named = leaks.length > mostNamed ? [...leaks.slice(0, mostNamed), `${leaks.length - mostNamed} more`] : leaks;
  const others = open.filter((j) => leaksOf(j).length === 0).map((j) => sourceNames(model)[j] ?? '');
  const count = sourceNames(model).length;
  const howMany = `${others.length === count ? 'any' : others.length} of the ${count} ${source}s`;
  const which = others.length > mostNamed ? howMany : listed(others);
  const sentences = [
    leaks.length > 0 && `The data cannot tell bleed-through from co-localisation for ${listed(named)}.`,
    others.length > 0 && `The data do not determine the mixing of ${which}.`,
    addControl
      ? `A control with ${open.length > 1 ? 'each such' : 'that'} ${source} alone would settle it.`
      : `Look for traces of one ${source} in another before you rely on the result.`,
  ];
  return [{ text: sentences.filter(Boolean).join(' '), needsControl: addControl !== null }];
}

/** A message of the report, with the sources that the library only numbered called by their names. */
export function inOwnNames({ result: { model } }: Outcome, message: string): string {
  const names = sourceNames(model);
  return inPageTerms(message).replace(/\bSource (\d+)\b/g, (whole, number) => names[number - 1] ?? whole);
}

export function warningsOf(outcome: Outcome): Warning[] {
  return (outcome.result.report?.warnings ?? []).flatMap(({ code, message }) =>
    code === 'undetermined-source'
      ? undetermined(outcome)
      : { text: inOwnNames(outcome, message), needsControl: false },
  );
}
