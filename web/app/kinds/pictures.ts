import { levelsIn, picturesAsTaken, residualPanels, sourcePanels } from '../viewer/panels.ts';
import type { KindBehaviour } from './kind.ts';
import { coloursInTurn, everydayFormats, plainMatrix } from './shared.ts';

export const pictures: KindBehaviour = {
  meaning: 'The stored values add up as they are.',
  view: {
    type: 'pictures',
    startsWith: 'all',
    blank: 'background',
    hasEqualContrast: false,
    hasMirroring: true,
    downloadsAsShown: false,
    before: picturesAsTaken,
    // A picture may lie on any level, so its darkest values are drawn black.
    after: (preview, separated) => [
      ...sourcePanels(preview, separated, { levels: (j) => levelsIn(separated.subsample, j) }),
      ...residualPanels(separated),
    ],
  },
  mixing: () => plainMatrix,
  check: 'cone',
  addControl: null,
  explainsCount: false,
  formats: everydayFormats,
  suggestNames: () => [],
  scripts: () => [],
  ...coloursInTurn,
};
