// The sentences of the methods paragraph on what was done to the samples before and after the unmixing.
import type { Correction, Model } from '../../lib/index.ts';
import { listed } from '../ui/format.ts';
import { shiftsOf } from '../work/corrections/measured-shifts.ts';
import { correctionsFor } from '../work/fit-options.ts';
import { columnsOf } from '../work/mixing-columns.ts';
import { remixOf } from '../work/remixing.ts';
import type { Outcome } from '../work/session.ts';
import { channelsNamed, perChannel, type Sentence } from './wording.ts';

const spectrum = (along?: string): string => `each spectrum (along the ${along ?? 'channels'})`;

/** `from` is what it was measured on, where the page knows. Mirroring is told as part of the reading. */
function sentenceOn(correction: Correction, from: string | undefined): Sentence {
  const frame = from ? `the mean of ${from}` : 'in the model file';
  switch (correction.kind) {
    case 'offset':
      return `Background levels ${perChannel(correction.levels)}${from ? `, the means of ${from},` : ''} were subtracted.`;
    case 'dark-frame':
      return `A dark frame (${frame}) was subtracted.`;
    case 'flat-field':
      return `Each channel was divided by a flat field (${frame}).`;
    case 'background':
      return `A smooth background was subtracted from each plane, keeping objects of up to ${correction.size} pixels.`;
    case 'mirror':
      return undefined;
    case 'align':
      return `The channels were aligned to the first by a ${correction.motion}, measured on their fine detail.`;
    case 'align-leaks':
      return 'Shifts between the channels were measured, and each leak was removed where it fell, so every source stayed on its own channel’s grid.';
    case 'scatter':
      return `Multiplicative scatter correction, against the mean spectrum, was made on ${spectrum(correction.along)}.`;
    case 'spikes':
      return `Cosmic spikes were removed from ${spectrum(correction.along)}.`;
    case 'baseline':
      return `A polynomial baseline of ${correction.degree ? `degree ${correction.degree}` : 'the default degree'} and any cosmic spikes were removed from ${spectrum(correction.along)}.`;
    case 'high-pass':
      return `Drift was removed by a high-pass filter with a cutoff of ${correction.cutoff} Hz.`;
  }
}

export function correctionSentences(outcome: Outcome): Sentence[] {
  const { settings, result } = outcome;
  const chosen = settings.loaded ? [] : correctionsFor(result.kind, settings);
  const shifts = shiftsOf(outcome);
  return [
    ...(result.model.corrections ?? []).map((made) =>
      sentenceOn(made, chosen.find(({ kind }) => kind === made.kind)?.from),
    ),
    shifts.length > 0 && `${shifts.join('; ')}.`,
    chosen.some((each) => each.kind === 'align' && each.motion === 'none') && 'Alignment was turned off.',
  ];
}

export function outputSentences(outcome: Outcome): Sentence[] {
  const { input, result } = outcome;
  const { carried = [] } = result.model;
  const remix = remixOf(outcome.result);
  const dropped = remix?.drop?.map((j) => result.model.sources?.[j] ?? '') ?? [];
  return [
    carried.length > 0 && `What was left out (${channelsNamed(input, carried)}) was carried to the output as recorded.`,
    dropped.length > 0 && `The channels were then put back together without ${listed(dropped)}.`,
    remix?.as && `The picture was mixed again in the colours of ${result.colours?.name}, ${coloursOf(remix.as)}.`,
  ];
}

function coloursOf(model: Model): string {
  const white = 'white' in model.curves ? ` and the white ${perChannel(model.curves.white)}` : '';
  return `with the stain vectors ${columnsOf(model).map(perChannel).join(', ')}, the offsets ${perChannel(model.offset)}${white}`;
}
