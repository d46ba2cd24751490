// The corrections that the kind offers.
import type { FunctionComponent } from 'preact';
import type { Correction } from '../../lib/index.ts';
import { kinds } from '../kinds/index.ts';
import { Disclosure } from '../ui/actions.tsx';
import { kindOf, pending, type Work } from '../work/session.ts';
import { AlignmentControls } from './alignment-controls.tsx';
import { FlatFieldControls, OffsetControls, SmoothBackgroundControls } from './background-controls.tsx';
import { BaselineControls, HighPassControls, RangeControls, ScatterControls } from './trace-controls.tsx';

/** A dark frame is among the offset's controls, and spikes are among the baseline's. */
const controls: Partial<Record<Correction['kind'], FunctionComponent<Work>>> = {
  offset: OffsetControls,
  'flat-field': FlatFieldControls,
  background: SmoothBackgroundControls,
  align: AlignmentControls,
  baseline: BaselineControls,
  scatter: ScatterControls,
  'high-pass': HighPassControls,
};

/** Those of the background take much room, and most recordings need none. */
const ofBackground: Correction['kind'][] = ['offset', 'dark-frame', 'flat-field', 'background'];

export function CorrectionsCard(now: Work) {
  const settings = pending.value ?? now.settings;
  const { corrections, priors } = kinds[settings.kind ?? kindOf(now)];
  const ofLoadedModel = settings.loaded?.model.corrections?.map(({ kind }) => kind.replace('-', ' ')) ?? [];
  const folded = corrections.includes('offset') ? corrections.filter((kind) => ofBackground.includes(kind)) : [];
  const isAnyChosen = settings.corrections?.some(({ kind }) => folded.includes(kind)) ?? false;
  function controlsOf(kind: Correction['kind']) {
    const Controls = controls[kind];
    return Controls && <Controls key={kind} {...now} />;
  }
  return (
    <section class="card stack" aria-label="Corrections">
      <h2>Corrections</h2>
      {ofLoadedModel.length > 0 && <p class="muted">The model brings its own: {ofLoadedModel.join(', ')}.</p>}
      {corrections.filter((kind) => !folded.includes(kind)).map(controlsOf)}
      {priors.includes('spectral-library') && <RangeControls {...now} />}
      {folded.length > 0 && (
        <Disclosure title="Background and lighting" open={isAnyChosen}>
          {folded.map(controlsOf)}
        </Disclosure>
      )}
    </section>
  );
}
