import type { Model } from '../../lib/index.ts';
import { channelsAreMixtures } from '../work/bands.ts';
import type { KindBehaviour, MixingView } from './kind.ts';
import { coloursInTurn, peakScaledSpectra, plainMatrix } from './shared.ts';

/** Beyond this many mixtures, the marks on a line would run together. */
const mostMarks = 60;

const amounts = (model: Model): MixingView => ({
  ...plainMatrix,
  title: 'Amounts',
  meaning:
    model.options?.amounts === 'sum-to-one'
      ? 'The fraction of each mixture that each compound makes up. A mixture’s fractions sum to one.'
      : 'How much of each compound is in each mixture, relative to its largest.',
  channel: 'Mixture',
  marksEntries: model.mixing.length <= mostMarks,
});

export const spectra: KindBehaviour = {
  meaning: 'Each spectrum is a sum of pure spectra.',
  view: { type: 'traces', overlaid: true, hasSampleRate: false },
  mixing: (model) => (channelsAreMixtures(model) ? amounts(model) : peakScaledSpectra),
  check: 'cone',
  addControl: 'Add spectra',
  addRecordings: 'Add more runs',
  priors: ['table-constraints', 'spectral-library'],
  corrections: ['baseline', 'spikes', 'scatter'],
  leavesOutRanges: true,
  statesLackOfFit: true,
  remix: { purpose: 'The mixtures without some compounds, such as the solvent.', normalises: false, isMainJob: false },
  explainsCount: true,
  formats: () => ['csv', 'npy'],
  suggestNames: () => [],
  scripts: () => [],
  ...coloursInTurn,
};
