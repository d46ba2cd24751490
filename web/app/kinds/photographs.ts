import { picturesAsTaken, residualPanels, sourcePanels } from '../viewer/panels.ts';
import type { KindBehaviour } from './kind.ts';
import { coloursInTurn, everydayFormats, plainMatrix } from './shared.ts';

export const photographs: KindBehaviour = {
  meaning: 'The camera’s sRGB curve is undone first.',
  view: {
    type: 'pictures',
    startsWith: 'all',
    blank: 'background',
    hasEqualContrast: false,
    hasMirroring: true,
    downloadsAsShown: false,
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
