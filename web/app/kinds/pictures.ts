import { levelsIn, residualPanels, sourcePanels } from '../viewer/panels.ts';
import type { KindBehaviour } from './kind.ts';
import { everydayPictures, everydayView } from './shared.ts';

export const pictures: KindBehaviour = {
  ...everydayPictures,
  meaning: 'The stored values add up as they are.',
  view: {
    ...everydayView,
    // A picture may lie on any level, so its darkest values are drawn black.
    after: (preview, separated) => [
      ...sourcePanels(preview, separated, { levels: (j) => levelsIn(separated.subsample, j) }),
      ...residualPanels(separated),
    ],
  },
};
