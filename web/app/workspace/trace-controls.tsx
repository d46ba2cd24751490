// The controls for correcting spectra and signals.
import { type Axis, isImage, sampleRateOf } from '../../lib/index.ts';
import { Checkbox, type Choices, Notice, NumberField, Select, useDraft } from '../ui/controls.tsx';
import { axisTitle, shortNumber } from '../ui/format.ts';
import { intervalsIn, intervalsText, isInAny } from '../ui/number-ranges.ts';
import { chooseCorrection, chosenCorrection, removeCorrection } from '../work/corrections/choosing.ts';
import { fitAnew } from '../work/fitting.ts';
import { isAudible, product } from '../work/layout.ts';
import { fewChannels, sourceNames } from '../work/mixing-columns.ts';
import { placesOn } from '../work/priors/spectra-files.ts';
import { currentSettings, type Work } from '../work/session.ts';

const removals: Choices<'' | 'spikes' | 'baseline'> = [
  ['', 'Keep both'],
  ['spikes', 'Remove spikes'],
  ['baseline', 'Remove both'],
];

/** The library's limit. */
const highestDegree = 40;
const degrees: Choices<number> = Array.from({ length: highestDegree + 1 }, (_, n) => [n, n ? `${n}` : 'Automatic']);

/** Each cosmic spike counts as a source, and so does each shape of baseline. Few real mixtures have more than this. */
const mostLikelySources = 10;

function BaselineHint({ settings, result }: Work) {
  const found = settings.sources || !result?.report ? 0 : sourceNames(result.model).length;
  if (found <= mostLikelySources) return null;
  return (
    <Notice>
      As many as {found} sources were found. Cosmic spikes or baselines can do that, so try removing them.
    </Notice>
  );
}

export function BaselineControls(now: Work) {
  const [baseline, spikes] = [chosenCorrection('baseline'), chosenCorrection('spikes')];
  return (
    <>
      {!baseline && <BaselineHint {...now} />}
      <div class="pairs">
        <Select
          label="Baseline and spikes"
          value={(baseline ?? spikes)?.kind ?? ''}
          choices={removals}
          onChange={(kind) => (kind ? chooseCorrection({ kind }) : removeCorrection('baseline'))}
        />
        {baseline && (
          <Select
            label="Baseline’s degree"
            value={baseline.degree ?? 0}
            choices={degrees}
            onChange={(degree) => chooseCorrection({ kind: 'baseline', degree: degree || undefined })}
          />
        )}
      </div>
    </>
  );
}

export function ScatterControls() {
  return (
    <Checkbox
      label="Correct for scatter (MSC)"
      value={chosenCorrection('scatter') !== undefined}
      onChange={(on) => (on ? chooseCorrection({ kind: 'scatter' }) : removeCorrection('scatter'))}
    />
  );
}

function RangeBox({
  axis,
  places,
  setting,
}: {
  axis: Axis;
  places: number[];
  setting: 'excludeRanges' | 'skippedRanges';
}) {
  const extent = [places[0], places.at(-1)].map(shortNumber).join(' to ');
  const firstTenth = [places[0] ?? 0, places[Math.floor(places.length / 10)] ?? 0];
  const example = intervalsText([firstTenth.map((place) => +shortNumber(place)).sort((a, b) => a - b)]);
  const box = useDraft(intervalsText(currentSettings()[setting] ?? []), (input) => {
    const ranges = intervalsIn(input.value);
    const holdSome = ranges?.every((range) => places.some((place) => isInAny([range], place)));
    input.setCustomValidity(
      holdSome ? '' : `Give ranges within ${extent}, such as ${example}, with commas between them.`,
    );
    return input.reportValidity() && fitAnew({ [setting]: ranges?.length ? ranges : undefined });
  });
  return (
    <label class="field">
      <span>Leave out ranges of {axisTitle(axis).replace(/^(?!Raman)./, (first) => first.toLowerCase())}</span>
      <input type="text" placeholder={`Such as ${example}`} {...box} />
    </label>
  );
}

/** A box for each axis that has positions. A picture's pixels are chosen by marking them. */
export function RangeControls({ input: { description, channelNames } }: Work) {
  const { channelAxis, axes, shape = [] } = description;
  const sampleAxis = isImage(description) || shape.length > 1 ? undefined : axes?.[0];
  const [ofChannels, ofSamples] = [channelAxis?.values, placesOn(sampleAxis, product(shape))];
  return (
    <>
      {channelAxis && ofChannels && channelNames.length > fewChannels && (
        <RangeBox axis={channelAxis} places={ofChannels} setting="excludeRanges" />
      )}
      {sampleAxis && ofSamples && <RangeBox axis={sampleAxis} places={ofSamples} setting="skippedRanges" />}
    </>
  );
}

/** In hertz: the lower limit of hearing, and the cutoff that is usual before ICA of an EEG. */
const usualCutoff = { sound: 20, other: 1 };
/** The filter takes no cutoff above this share of the sample rate. Slow recordings start at a tenth of that. */
const highestCutoffShare = 0.1;

export function HighPassControls({ input }: Work) {
  const [filter, rate] = [chosenCorrection('high-pass'), sampleRateOf(input.description)];
  if (!rate && !filter) return <p class="muted">To filter out drift, enter the sample rate under “Data”.</p>;
  const highest = highestCutoffShare * (rate ?? 0);
  const usual = Math.min(isAudible(rate) ? usualCutoff.sound : usualCutoff.other, +(highest / 10).toPrecision(1));
  const choose = (cutoff: number) => chooseCorrection({ kind: 'high-pass', cutoff });
  return (
    <>
      <Checkbox
        label="Filter out drift (high-pass)"
        value={filter !== undefined}
        onChange={(on) => (on ? choose(usual) : removeCorrection('high-pass'))}
      />
      {filter && (
        <NumberField label="Cutoff (Hz)" value={filter.cutoff} min={1e-9} max={highest} step="any" onChange={choose} />
      )}
    </>
  );
}
