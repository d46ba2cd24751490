// The corrections that the kind offers.
import type { FunctionComponent } from 'preact';
import type { Correction } from '../../lib/index.ts';
import { kinds } from '../kinds/index.ts';
import { Disclosure } from '../ui/actions.tsx';
import { Checkbox } from '../ui/controls.tsx';
import { listed } from '../ui/format.ts';
import { choose } from '../viewer/choices.ts';
import { channelViewsOf } from '../work/channel-views.ts';
import { shownView } from '../work/preview.ts';
import { currentSettings, kindOf, type Work } from '../work/session.ts';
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

/** What each corrects for. */
const names: Record<Correction['kind'], string> = {
  offset: 'an offset',
  'dark-frame': 'a dark frame',
  'flat-field': 'uneven lighting',
  background: 'a smooth background',
  mirror: 'a mirrored side',
  align: 'misalignment',
  'align-leaks': 'shifts between channels',
  scatter: 'scatter',
  spikes: 'cosmic spikes',
  baseline: 'baselines',
  'high-pass': 'drift',
};

/** Where a kind offers several of these, they are folded away: they take much room, and most recordings need none. */
const ofBackground: Correction['kind'][] = ['offset', 'dark-frame', 'flat-field', 'background'];

function ShowCorrected(now: Work) {
  const views = channelViewsOf(now);
  const place = views.findIndex(({ remix }) => !remix);
  if (place < 0) return null;
  return (
    <Checkbox
      label="Show before and after correcting"
      value={shownView.value === place}
      onChange={(on) => choose({ view: { index: on ? place : -1, among: views.length } })}
    />
  );
}

export function CorrectionsCard(now: Work) {
  const settings = currentSettings();
  const { corrections, leavesOutRanges } = kinds[settings.kind ?? kindOf(now)];
  // Ranges that were typed under another kind still hold, so their boxes stay.
  const hasRanges = leavesOutRanges || settings.excludeRanges || settings.skippedRanges;
  const ofLoadedModel = settings.loaded?.model.corrections?.map(({ kind }) => names[kind]) ?? [];
  const offered = corrections.filter((kind) => ofBackground.includes(kind));
  const folded = offered.length > 1 ? offered : [];
  const isAnyChosen = settings.corrections?.some(({ kind }) => folded.includes(kind)) ?? false;
  function controlsOf(kind: Correction['kind']) {
    const Controls = controls[kind];
    return Controls && <Controls key={kind} {...now} />;
  }
  return (
    <section class="card stack" aria-label="Corrections">
      <h2>Corrections</h2>
      {ofLoadedModel.length > 0 && <p class="muted">The loaded model corrects for {listed(ofLoadedModel)}.</p>}
      {corrections.filter((kind) => !folded.includes(kind)).map(controlsOf)}
      {hasRanges && <RangeControls {...now} />}
      {folded.length > 0 && (
        <Disclosure title="Background and lighting" open={isAnyChosen}>
          {folded.map(controlsOf)}
        </Disclosure>
      )}
      <ShowCorrected {...now} />
    </section>
  );
}
