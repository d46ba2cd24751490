// The report, in plain words. Doubts come first and are always in view.
import type { Report } from '../../lib/index.ts';
import { Notice } from '../ui/controls.tsx';
import { counted, listed } from '../ui/format.ts';
import { sourceNames } from '../work/columns.ts';
import { kinds } from '../work/kinds.ts';
import { isEdited, type Outcome } from '../work/session.ts';
import { methodLabel } from './paragraph.ts';

function steadiness({ sources = [] }: Report): string | undefined {
  const spreads = sources.filter(({ known, determined }) => !known && determined).map(({ spread }) => spread);
  if (spreads.length === 0) return undefined;
  const which = spreads.length === sources.length ? 'the mixing' : 'the part of the mixing that the data determine';
  return `Refits on other samples move ${which} by at most ${Math.max(...spreads, 0.1).toFixed(1)}°.`;
}

function doubtsIn(report: Report, names: string[]): string[] {
  const stated = report.warnings.map(({ message }) => message);
  if (stated.length > 0) return stated;
  const named = (test: (trust: NonNullable<Report['sources']>[number]) => boolean) =>
    names.filter((_, j) => report.sources?.[j] && test(report.sources[j]));
  const [open, weak] = [named(({ determined }) => !determined), named(({ weak }) => weak)];
  return [
    !report.converged && 'The fit did not settle, so treat it with care.',
    open.length > 0 && `The data do not determine ${listed(open)}. A control would.`,
    weak.length > 0 && `Barely above the noise: ${listed(weak)}.`,
  ].filter((doubt) => doubt !== false);
}

export function Findings({ input, kind, result }: Outcome) {
  const { model, report } = result;
  const names = sourceNames(model);
  const facts =
    report &&
    [
      ...(report.dropped ?? [])
        .slice(0, 8)
        .map(({ channel, reason }) => `${input.channelNames[channel]} is left out: ${reason}`),
      ...(report.assumptions ?? []).filter(({ holds }) => !holds).map(({ message }) => message),
      ...(report.assumptions ?? []).filter(({ holds }) => holds).map(({ message }) => message),
      steadiness(report),
    ].filter((fact) => fact !== undefined);
  return (
    <>
      <p role="status">
        <b>{counted(names.length, kinds[kind].source)}</b>
        {report ? `, by the method “${methodLabel(model)}”` : ', by a model from other data'}
        {isEdited(result) && ', and edited by you'}.{report?.cached && ' The fit came from this browser’s cache.'}
      </p>
      {report &&
        doubtsIn(report, names).map((doubt) => (
          <Notice key={doubt} tone="warn">
            {doubt}
          </Notice>
        ))}
      {report?.reason && <p class="muted">{report.reason}</p>}
      {facts && facts.length > 0 && (
        <details class="checks">
          <summary>What was checked</summary>
          <ul>
            {facts.map((fact) => (
              <li key={fact}>{fact}</li>
            ))}
          </ul>
        </details>
      )}
    </>
  );
}
