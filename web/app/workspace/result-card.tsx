import { kinds } from '../kinds/index.ts';
import { Disclosure, PickFiles } from '../ui/actions.tsx';
import { Button, Select } from '../ui/controls.tsx';
import { capitalised, counted, percent, shortNumber } from '../ui/format.ts';
import { takes } from '../work/fit-options.ts';
import { fitAnew, refit } from '../work/fitting.ts';
import { placesOfKnown, sourceNames } from '../work/mixing-columns.ts';
import { addControls, removeKnown } from '../work/priors/known-sources.ts';
import { withLeaks } from '../work/priors/leaks.ts';
import { addCompanions, removeCompanion } from '../work/priors/together.ts';
import { currentSettings, kindOf, pending, type Work } from '../work/session.ts';
import { Findings } from './findings.tsx';
import { Given } from './given.tsx';
import { MethodChoices } from './method-choices.tsx';
import { priorControls } from './priors.tsx';
import { CountEvidence } from './source-count.tsx';

/** The library's limit. */
const mostSources = 64;

/** What the user has told the fit. A known source goes by the name that it has now. */
function GivenList({ input, settings, result }: Work) {
  const { known = [], leaks = [], white, region, loaded, together = [], library } = settings;
  const places = result ? placesOfKnown(known, result.basis) : [];
  const names = result && !pending.value ? sourceNames(result.model) : [];
  return (
    <>
      {loaded && <Given onRemove={() => refit({ loaded: undefined })}>{`The model is ${loaded.name}`}</Given>}
      {known.map(({ name }, i) => (
        <Given key={i} onRemove={() => removeKnown(i)}>{`${names[places[i] ?? -1] ?? name} is known`}</Given>
      ))}
      {leaks.map((leak, i) => (
        <Given key={i} onRemove={() => refit({ leaks: withLeaks(leaks.toSpliced(i, 1), []) })}>
          {`${input.channelNames[leak.from]} into ${input.channelNames[leak.to]} is fixed at ${percent(leak.value)}`}
        </Given>
      ))}
      {library && <Given onRemove={() => refit({ library: undefined })}>{`The library is ${library.name}`}</Given>}
      {together
        .filter((companion) => 'files' in companion)
        .map((companion, i) => (
          <Given key={i} onRemove={() => removeCompanion(companion)}>{`Fitted together with ${companion.name}`}</Given>
        ))}
      {white && (
        <Given onRemove={() => refit({ white: undefined })}>{`White is ${white.map(shortNumber).join(', ')}`}</Given>
      )}
      {region && (
        <Given
          onRemove={() => refit({ region: undefined })}
        >{`Fitted on ${region.width} × ${region.height} pixels`}</Given>
      )}
    </>
  );
}

export function ResultCard(now: Work) {
  const { input, result } = now;
  const settings = currentSettings();
  const { source, addControl, addRecordings, priors, explainsCount } = kinds[kindOf(now)];
  const count = result?.report?.count;
  const found = now.settings.sources ? count?.suggested : result?.model.mixing[0]?.length;
  const counts = Array.from(
    { length: Math.min(input.channelNames.length, mostSources) },
    (_, i) => [i + 1, `${i + 1}`] as const,
  );
  return (
    <section class="card stack" aria-label="Result" aria-busy={pending.value !== undefined}>
      <h2>Result</h2>
      {result ? (
        <Findings {...now} result={result} />
      ) : (
        <div class="row spread">
          <p class="muted">{pending.value ? 'Looking for the sources…' : 'Nothing has been separated yet.'}</p>
          {!pending.value && <Button onClick={() => refit({})}>Separate</Button>}
        </div>
      )}
      <div class="pairs">
        <Select
          label={`${capitalised(source)}s`}
          value={settings.sources ?? 0}
          choices={[
            [0, found ? `Automatic: ${found}` : 'Automatic'],
            ...counts.filter(([n]) => n >= (settings.known?.length ?? 0)),
          ]}
          onChange={(n) => fitAnew({ sources: n || undefined })}
        />
        {addControl && takes(settings.method, 'known') && <PickFiles onPick={addControls}>{addControl}</PickFiles>}
      </div>
      <div class="row priors">
        {priors.map((prior) => {
          const Controls = priorControls[prior];
          return <Controls key={prior} {...now} settings={settings} />;
        })}
        {addRecordings && input.origin.files.length > 0 && (
          <PickFiles onPick={addCompanions}>{addRecordings}</PickFiles>
        )}
      </div>
      <GivenList {...now} settings={settings} />
      {count && (
        <Disclosure title={`Why ${counted(count.suggested, source)}?`} open={explainsCount}>
          <CountEvidence count={count} source={source} />
        </Disclosure>
      )}
      <Disclosure title="Method and model">
        <MethodChoices {...settings} />
      </Disclosure>
    </section>
  );
}
