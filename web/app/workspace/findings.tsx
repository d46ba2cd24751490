// The report, in plain words. Doubts come first and are always in view.
import type { Report } from '../../lib/index.ts';
import { methodLabel } from '../export/methods-paragraph.ts';
import { Notice } from '../ui/controls.tsx';
import { counted, listed } from '../ui/format.ts';
import { hasControls, type KindName, kinds } from '../work/kinds.ts';
import { sourceNames } from '../work/mixing-columns.ts';
import { isEdited, type Outcome } from '../work/session.ts';

/** How far each source can be trusted. */
function steadiness({ sources = [] }: Report, names: string[]): string[] {
  return sources.map(({ known, determined, weak, spread }, j) => {
    if (known) return `${names[j]} is as you gave it.`;
    if (!determined) return `${names[j]} is not determined by the data.`;
    return `${names[j]} moves by ${Math.max(spread, 0.1).toFixed(1)}° over refits${weak ? ', and is barely above the noise' : ''}.`;
  });
}

/** The report's warnings. The page knows the sources' names, so it says which are in doubt. */
function doubtsIn({ warnings, converged, sources = [] }: Report, names: string[], kind: KindName): string[] {
  const advice = hasControls(kind)
    ? 'Check it against a control before you publish it.'
    : 'Look for traces of one source in another, and drag a corner under Geometry to remove them.';
  const open = listed(names.filter((_, j) => sources[j]?.determined === false));
  const doubts = warnings.map(({ code, message }) =>
    code === 'undetermined-source' ? `The data do not determine the mixing of ${open}. ${advice}` : message,
  );
  return converged || doubts.length > 0 ? doubts : ['The fit did not settle, so treat it with care.'];
}

export function Findings({ input, kind, result }: Outcome) {
  const { model, report } = result;
  const names = sourceNames(model);
  const facts = report && [
    ...(report.dropped ?? [])
      .slice(0, 8)
      .map(({ channel, reason }) => `${input.channelNames[channel]} is left out: ${reason}`),
    ...(report.assumptions ?? []).filter(({ holds }) => !holds).map(({ message }) => message),
    ...(report.assumptions ?? []).filter(({ holds }) => holds).map(({ message }) => message),
    ...steadiness(report, names),
  ];
  return (
    <>
      <p role="status">
        <b>{counted(names.length, kinds[kind].source)}</b>
        {report ? `, by the method “${methodLabel(model)}”` : ', by a model from other data'}
        {isEdited(result) && ', and edited by you'}.{report?.cached && ' The fit came from this browser’s cache.'}
      </p>
      {report &&
        doubtsIn(report, names, kind).map((doubt) => (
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
