// Scatter plots before and after, and the test of whether the sources are independent.
import { useSignal } from '@preact/signals';
import { useMemo } from 'preact/hooks';
import {
  apply,
  independenceTest,
  type Model,
  type Signals,
  type IndependenceVerdict as Verdict,
} from '../../lib/index.ts';
import { levelsOf } from '../../lib/levels.ts';
import { Button, Notice, Select } from '../ui/controls.tsx';
import { runJob } from '../work/jobs.ts';
import { sourceNames } from '../work/mixing-columns.ts';
import { inPieces, preview } from '../work/preview.ts';
import type { Outcome } from '../work/session.ts';
import { Dots } from './dots.tsx';

/** The share of a plot's side that is kept free at each edge. */
const margin = 0.06;

function Scatter({ side, x, names, pair }: { side: string; x: Signals; names: string[]; pair: number[] }) {
  const [across = 0, up = 1] = pair;
  const dots = useMemo(() => {
    const [xs = [], ys = []] = [across, up].map((c) => {
      const values = x.channels[c] ?? [];
      const [low, high] = levelsOf(values);
      return Array.from(values, (value) => margin + ((1 - 2 * margin) * (value - low)) / (high - low));
    });
    return xs.map((x, t) => ({ x, y: 1 - (ys[t] ?? 0) }));
  }, [x, across, up]);
  const caption = `${side}: ${names[up]} against ${names[across]}`;
  return (
    <figure>
      <div class="square">
        <Dots dots={dots} label={caption} />
      </div>
      <figcaption class="muted">{caption}</figcaption>
    </figure>
  );
}

/** The test's significance level. */
const level = 0.05;
const pText = ({ pValue }: Verdict): string => (pValue < 0.001 ? 'p < 0.001' : `p = ${pValue.toFixed(3)}`);

function Verdicts({ before, after }: { before: Verdict; after: Verdict }) {
  return (
    <Notice tone={after.pValue < level ? 'warn' : undefined}>
      <p>
        <b>{after.pValue < level ? 'The sources are still dependent' : 'No dependence is found among the sources'}</b> (
        {pText(after)}). {before.pValue < level ? 'The channels were dependent' : 'None was found among the channels'} (
        {pText(before)}).
      </p>
      {after.warnings.map(({ code, message }) => (
        <p key={code}>
          {code === 'alike-neighbours' ? 'Neighbouring samples are alike, which the test allows for.' : message}
        </p>
      ))}
    </Notice>
  );
}

/** The pairs of the first eight sources can be plotted. */
const mostPairs = 28;

export function Independence({ input, result: { model } }: Outcome) {
  const chosen = useSignal(0);
  const tested = useSignal<{ model: Model; before: Verdict; after: Verdict }>();
  const names = sourceNames(model);
  const pairs = names.flatMap((_, up) => names.slice(0, up).map((_, across) => [across, up])).slice(0, mostPairs);
  const pair = pairs[chosen.value] ?? [0, 1];
  const separated = preview.value?.separated;
  const test = () =>
    runJob('Testing', async (call) => {
      const sources = await inPieces(apply, model, input.sample, call);
      tested.value = {
        model,
        before: await independenceTest(input.sample, call),
        after: await independenceTest(sources, call),
      };
    });
  return (
    <section class="card stack" aria-label="Independence">
      <div>
        <h2>Independence</h2>
        <p class="muted">Independent sources fill a square or a cross that lies along the axes.</p>
      </div>
      <div class="scatters">
        <Scatter side="Before" x={input.subsample} names={input.channelNames} pair={pair} />
        {separated && <Scatter side="After" x={separated.subsample} names={names} pair={pair} />}
      </div>
      <div class="pairs">
        {pairs.length > 1 && (
          <Select
            label="Pair"
            value={chosen.value}
            choices={pairs.map((each, i) => [i, each.map((j) => j + 1).join(' and ')])}
            onChange={(i) => (chosen.value = i)}
          />
        )}
        <Button onClick={test}>Test for independence</Button>
      </div>
      <div role="status">{tested.value?.model === model && <Verdicts {...tested.value} />}</div>
    </section>
  );
}
