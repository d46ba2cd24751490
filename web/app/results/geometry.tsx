import { apply, type Model, type TypedArray } from '../../lib/index.ts';
import { levelsOf } from '../../lib/levels.ts';
import { kinds } from '../kinds/index.ts';
import { useAsync } from '../ui/async.ts';
import { correctedSubsample } from '../work/corrections/corrected-samples.ts';
import { forLooseSamples } from '../work/mixing-columns.ts';
import type { Outcome } from '../work/session.ts';
import { Cone } from './cone.tsx';
import { Independence } from './independence.tsx';

/** A source has either sign if its low percentile is this share of its high one below zero. */
const signedShare = 0.5;

/** Whether a source swings well below zero, so that no cone holds the samples. */
function isSigned(values: TypedArray): boolean {
  const [low, high] = levelsOf(values, 0.02);
  return low < -signedShare * high;
}

export function Geometry(outcome: Outcome) {
  const { input, result } = outcome;
  const { check, source } = kinds[result.kind];
  const fitted = useAsync(async () => {
    const basis: Model = { ...forLooseSamples(result.basis), amounts: 'unconstrained', scales: undefined };
    return { of: result.basis, basis, amounts: await apply(basis, await correctedSubsample(outcome)) };
  }, [input, result.basis]);
  if (fitted?.of !== result.basis) return <div class="card" />;
  const { basis, amounts } = fitted;
  if (amounts.channels.length < 2) return null;
  if (check === 'independence' || amounts.channels.every(isSigned)) return <Independence {...outcome} />;
  return (
    <section class="card stack" aria-label="Geometry">
      <div>
        <h2>Geometry</h2>
        <p class="muted">Each dot is a sample, and each corner a pure {source}. Drag a corner to move it.</p>
      </div>
      <Cone {...outcome} basis={basis} amounts={amounts} />
    </section>
  );
}
