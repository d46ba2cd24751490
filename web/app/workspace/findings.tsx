// The report, in the user's terms. Warnings are always in view, and how the fit went is one click away.
import { quality } from '../../lib/index.ts';
import { methodLabel } from '../export/methods-paragraph.ts';
import { kinds } from '../kinds/index.ts';
import { PickFiles } from '../ui/actions.tsx';
import { useAsync } from '../ui/async.ts';
import { Notice } from '../ui/controls.tsx';
import { counted } from '../ui/format.ts';
import { sampled } from '../work/fit-data.ts';
import { takes } from '../work/fit-options.ts';
import { hasBrightness, sourceNames } from '../work/mixing-columns.ts';
import { addControls } from '../work/priors/known-sources.ts';
import { editedSources } from '../work/result.ts';
import type { Outcome } from '../work/session.ts';
import { inOwnNames, warningsOf } from '../work/warnings.ts';

/** Of a cube's many bad bands, only the first are listed. */
const mostDroppedListed = 8;

function checksOf(outcome: Outcome): string[] {
  const { input, result } = outcome;
  if (!result.report) return [];
  const { reason, cached, warnings, dropped = [], assumptions = [] } = result.report;
  const failedFirst = assumptions.toSorted((a, b) => Number(a.holds) - Number(b.holds));
  const warned = warnings.map(({ message }) => message);
  return [
    `The method was “${methodLabel(result.model.method)}”. ${reason ?? ''}`,
    ...dropped
      .slice(0, mostDroppedListed)
      .map(({ channel, reason }) => `${input.channelNames[channel]} is left out: ${reason}`),
    ...failedFirst.map(({ message }) => message).filter((message) => !warned.includes(message)),
    ...(cached ? ['The fit came from this browser’s cache.'] : []),
  ].map((message) => inOwnNames(outcome, message));
}

/** The report's figure holds for the fitted model, so that of an edited or a loaded one is measured. */
function LackOfFit({ input, result }: Outcome) {
  const reported = editedSources(result).length === 0 ? result.report?.lackOfFit : undefined;
  const lackOfFit = useAsync(
    async () => reported ?? (await quality(result.model, sampled(input))).lackOfFit,
    [input, result.model],
  );
  return lackOfFit === undefined ? null : <p>The lack of fit is {+lackOfFit.toPrecision(3)}%.</p>;
}

export function Findings(outcome: Outcome) {
  const { settings, result } = outcome;
  const checks = checksOf(outcome);
  return (
    <>
      <p role="status">
        <b>{counted(sourceNames(result.model).length, kinds[result.kind].source)}</b>
        {settings.loaded ? ', by a model from other data' : ', found in these data'}
        {editedSources(result).length > 0 && ', and edited by you'}.
      </p>
      {kinds[result.kind].statesLackOfFit && <LackOfFit {...outcome} />}
      {hasBrightness(result.model) && (
        <p class="muted">
          The amounts are fractions that sum to one in each sample. Each sample’s overall level is exported apart from
          them, as “Brightness”.
        </p>
      )}
      {warningsOf(outcome).map(({ text, needsControl }) => (
        <Notice key={text} tone="warn">
          <p>{text}</p>
          {needsControl && takes(settings.method, 'known') && (
            <PickFiles kind="quiet" onPick={addControls}>
              Choose a control
            </PickFiles>
          )}
        </Notice>
      ))}
      {checks.length > 0 && (
        <details class="checks">
          <summary>What was checked</summary>
          <ul>
            {checks.map((check) => (
              <li key={check}>{check}</li>
            ))}
          </ul>
        </details>
      )}
    </>
  );
}
