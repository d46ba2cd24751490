import { picturesAsTaken, residualPanels, sourcePanels } from '../viewer/panels.ts';
import type { KindBehaviour } from './kind.ts';
import { coloursInTurn, everydayFormats, plainMatrix } from './shared.ts';

export const page: KindBehaviour = {
  meaning: 'The ink on both sides absorbs light.',
  view: {
    type: 'pictures',
    startsWith: 'all',
    blank: 'paper',
    hasEqualContrast: false,
    hasMirroring: true,
    // The sources are amounts of ink, and what a reader wants is the cleaned page.
    downloadsAsShown: true,
    before: picturesAsTaken,
    after: (preview, separated) => [...sourcePanels(preview, separated), ...residualPanels(separated)],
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
