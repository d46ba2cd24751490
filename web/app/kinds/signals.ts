import { sampleRateOf } from '../../lib/index.ts';
import { isAudible } from '../work/layout.ts';
import { strongestChannel } from '../work/mixing-columns.ts';
import type { KindBehaviour } from './kind.ts';
import { coloursInTurn, plainMatrix } from './shared.ts';

export const signals: KindBehaviour = {
  meaning: 'Each recording is a mixture of the same sources.',
  view: { type: 'traces', overlaid: false, hasSampleRate: true },
  mixing: () => plainMatrix,
  check: 'independence',
  addControl: null,
  addRecordings: 'Add more recordings',
  priors: [],
  corrections: ['high-pass'],
  leavesOutRanges: false,
  statesLackOfFit: false,
  remix: {
    purpose: 'The recording without some sources, such as blinks, a heartbeat or mains hum.',
    normalises: false,
    isMainJob: true,
    // A blink is strongest at the forehead.
    hint: ({ channelNames }, column) => `strongest in ${channelNames[strongestChannel(column)]}`,
  },
  explainsCount: false,
  formats: ({ description }) => (isAudible(sampleRateOf(description)) ? ['wav', 'csv', 'npy'] : ['csv', 'wav', 'npy']),
  suggestNames: () => [],
  scripts: () => [],
  ...coloursInTurn,
};
