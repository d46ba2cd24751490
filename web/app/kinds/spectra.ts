import type { KindBehaviour } from './kind.ts';
import { coloursInTurn, plainMatrix } from './shared.ts';

/** Beyond this many mixtures, the marks on a line would run together. */
const mostMarks = 60;

export const spectra: KindBehaviour = {
  meaning: 'Each spectrum is a sum of pure spectra.',
  view: { type: 'traces', overlaid: true, hasSampleRate: false },
  mixing: (model) => ({
    ...plainMatrix,
    title: 'Amounts',
    meaning:
      model.options?.amounts === 'sum-to-one'
        ? 'The fraction of each mixture that each compound makes up. A mixture’s fractions sum to one.'
        : 'How much of each compound is in each mixture, relative to its largest.',
    channel: 'Mixture',
    marksEntries: model.mixing.length <= mostMarks,
  }),
  check: 'cone',
  addControl: null,
  explainsCount: true,
  formats: () => ['csv', 'npy'],
  suggestNames: () => [],
  scripts: () => [],
  ...coloursInTurn,
};
