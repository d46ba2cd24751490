import { ownChannels } from '../work/mixing-columns.ts';
import type { KindBehaviour } from './kind.ts';
import { everydayPictures, everydayView } from './shared.ts';

export const page: KindBehaviour = {
  ...everydayPictures,
  meaning: 'The ink on both sides absorbs light.',
  // The sources are amounts of ink, and what a reader wants is the cleaned page.
  view: { ...everydayView, blank: 'paper', downloadsAsShown: true },
  suggestNames: (model) => ownChannels(model)?.map((scan) => `Side ${scan + 1}`) ?? [],
};
