import type { Model } from '../../lib/index.ts';
import { stainScripts } from '../export/stain-scripts.ts';
import { stainAbsorbance } from '../viewer/colours.ts';
import type { Colour } from '../viewer/paint.ts';
import { channelPanels, colourPicture, residualPanels, sourcePanels } from '../viewer/panels.ts';
import { columnsOf } from '../work/mixing-columns.ts';
import type { KindBehaviour } from './kind.ts';
import { coloursInTurn, measurementFormats, plainMatrix } from './shared.ts';

/** How much a stain absorbs of red, green and blue, if those are the channels. */
function absorbances(model: Model, stain: number): Colour | undefined {
  const [red = 0, green = 0, blue = 0] = columnsOf(model)[stain] ?? [];
  return model.mixing.length === 3 ? [red, green, blue] : undefined;
}

function swatch(model: Model, stain: number): string {
  const transmitted = absorbances(model, stain)?.map((share) => 255 * 10 ** (-stainAbsorbance * share));
  return transmitted ? `rgb(${transmitted.join(' ')})` : coloursInTurn.swatch(model, stain);
}

export const stains: KindBehaviour = {
  meaning: 'Stains absorb light, so their absorbances add up.',
  view: {
    type: 'pictures',
    startsWith: 'all',
    blank: 'glass',
    hasEqualContrast: false,
    hasMirroring: false,
    downloadsAsShown: false,
    before: (preview, display) =>
      preview.plane.channels.length === 3 ? [colourPicture(preview)] : channelPanels(preview, display),
    after: (preview, separated) => [
      ...sourcePanels(preview, separated, {
        colour: (stain) => absorbances(separated.model, stain),
        swatch: (stain) => swatch(separated.model, stain),
      }),
      ...residualPanels(separated),
    ],
  },
  mixing: () => ({ ...plainMatrix, title: 'Stain vectors', meaning: 'How much each stain absorbs in each channel.' }),
  check: 'cone',
  addControl: 'Add a control',
  addRecordings: 'Add more pictures',
  priors: ['stain-presets'],
  corrections: ['flat-field'],
  leavesOutRanges: false,
  statesLackOfFit: false,
  remix: {
    purpose: 'The picture without a stain, or normalised to the colours of another slide.',
    normalises: true,
    isMainJob: true,
  },
  explainsCount: false,
  formats: measurementFormats,
  suggestNames: () => [],
  scripts: stainScripts,
  swatch,
};
