import { type Amounts, type Criterion, methods, type SourceCount, type Transfer } from '../../lib/index.ts';
import { savedModels } from '../storage/recent-work.ts';
import { Disclosure, PickFiles } from '../ui/actions.tsx';
import { Button, type Choices, Select } from '../ui/controls.tsx';
import { capitalised, counted, shortNumber } from '../ui/format.ts';
import { Plot } from '../ui/plot.tsx';
import { token } from '../ui/theme.ts';
import { receive } from '../work/incoming-files.ts';
import { hasControls, kinds, type Settings } from '../work/kinds.ts';
import { addControls } from '../work/known-sources.ts';
import { adopt, pending, refit, takes, type Work } from '../work/session.ts';
import { Findings } from './findings.tsx';

const mostSources = 64;

function Evidence({ strengths, noise, suggested }: SourceCount) {
  const oneFewer = (strengths[suggested - 1] ?? noise) < 1.2 * noise;
  const fading = noise > 0 && (strengths[suggested] ?? 0) > 1.2 * noise;
  const reason = fading
    ? 'They explain nearly all the variance. The further components above the noise are most likely variations within them.'
    : `Each lifts one component clear of the noise${oneFewer ? ', less one where their amounts have a fixed sum' : ''}.`;
  const floor = 1e-9 * (strengths[0] ?? 1);
  const lines = [
    { name: 'Strength', values: strengths.map((strength) => Math.max(strength, floor)), points: true },
    { name: 'Noise', values: strengths.map(() => Math.max(noise, floor)), dashed: true, colour: token('series-7') },
  ];
  return (
    <>
      <p class="muted">
        The data suggest {counted(suggested, 'source')}. {reason}
      </p>
      <Plot
        label="The strength of each principal component, beside the noise"
        x={strengths.map((_, i) => i + 1)}
        xLabel="Principal component"
        lines={lines}
        logY
        height={170}
      />
    </>
  );
}

function Given({ children, onRemove }: { children: string; onRemove(): void }) {
  return (
    <div class="row spread">
      {children}
      <Button kind="quiet" aria-label={`Remove: ${children}`} onClick={onRemove}>
        Remove
      </Button>
    </div>
  );
}

/** What the user has told the fit. */
function Knowledge({ known = [], white, region }: Settings) {
  const without = (i: number) => (known.length > 1 ? known.toSpliced(i, 1) : undefined);
  return (
    <>
      {known.map(({ name }, i) => (
        <Given key={i} onRemove={() => refit({ known: without(i) })}>{`${name} is known`}</Given>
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

const transfers: Choices<Transfer> = [
  ['linear', 'Linear'],
  ['srgb', 'sRGB'],
  ['absorbance', 'Transmitted light'],
];
const amounts: Choices<Amounts | ''> = [
  ['', 'Automatic'],
  ['unconstrained', 'Any'],
  ['nonnegative', 'Nonnegative'],
  ['sum-to-one', 'Fractions of one'],
];
const criteria: Choices<Criterion | ''> = [
  ['', 'Default'],
  ['mutual-information', 'Mutual information'],
  ['reduced', 'Reduced'],
  ['quadratic', 'Quadratic dependence'],
];
const methodChoices = methods
  .map(({ name, label }) => [name, label] as const)
  .sort(([a], [b]) => Number(b === 'auto') - Number(a === 'auto'));

function MethodChoices(settings: Settings) {
  const { method = 'auto', transfer = 'linear' } = settings;
  const saved = savedModels.value;
  return (
    <>
      <Select label="Method" value={method} choices={methodChoices} onChange={(method) => refit({ method })} />
      <p class="muted">{methods.find(({ name }) => name === method)?.summary}</p>
      <div class="pairs">
        <Select
          label="Stored values"
          value={transfer}
          choices={transfers}
          onChange={(transfer) => refit({ transfer, white: undefined, known: undefined })}
        />
        <Select
          label="Amounts"
          value={settings.amounts ?? ''}
          choices={amounts}
          onChange={(value) => refit({ amounts: value || undefined })}
        />
        {takes(method, 'criterion') && (
          <Select
            label="Criterion"
            value={settings.criterion ?? ''}
            choices={criteria}
            onChange={(value) => refit({ criterion: value || undefined })}
          />
        )}
      </div>
      {saved.length > 0 && (
        <Select
          label="Use a saved model"
          value={-1}
          choices={[[-1, 'Choose…'], ...saved.map(({ name }, i) => [i, name] as const)]}
          onChange={(i) => saved[i] && adopt(saved[i].model)}
        />
      )}
      <div>
        <PickFiles onPick={receive}>Use a model file</PickFiles>
      </div>
    </>
  );
}

export function ResultCard({ input, result, settings: fitted }: Work) {
  const settings = pending.value ?? fitted;
  const { kind } = settings;
  const { source } = kinds[kind];
  const count = result?.report?.count;
  const suggested = count?.suggested ?? (fitted.sources ? undefined : result?.model.mixing[0]?.length);
  const counts = Array.from(
    { length: Math.min(input.channelNames.length, mostSources) },
    (_, i) => [i + 1, `${i + 1}`] as const,
  );
  const takesControls = hasControls(kind) && takes(settings.method, 'known');
  return (
    <section class="card stack" aria-label="Result" aria-busy={pending.value !== undefined}>
      <h2>Result</h2>
      {result ? (
        <Findings input={input} kind={fitted.kind} result={result} />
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
          choices={[[0, suggested ? `Automatic: ${suggested}` : 'Automatic'], ...counts]}
          onChange={(n) => refit({ sources: n || undefined })}
        />
        {takesControls && (
          <PickFiles onPick={addControls}>{kind === 'spectral' ? 'Add spectra' : 'Add a control'}</PickFiles>
        )}
      </div>
      <Knowledge {...settings} />
      {count && (
        <Disclosure title={`Why ${counted(count.suggested, source)}?`} open={kind === 'spectral' || kind === 'spectra'}>
          <Evidence {...count} />
        </Disclosure>
      )}
      <Disclosure title="Method and model">
        <MethodChoices {...settings} />
      </Disclosure>
    </section>
  );
}
