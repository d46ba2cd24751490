import type { Levels } from '../../lib/levels.ts';
import { hueAt } from '../viewer/colours.ts';
import type { Colour } from '../viewer/paint.ts';
import {
  channelComposite,
  channelLevels,
  channelPanels,
  composite,
  type Display,
  residualPanels,
  sourcePanels,
} from '../viewer/panels.ts';
import type { Preview, Separated } from '../work/preview.ts';
import type { KindBehaviour } from './kind.ts';
import { coloursInTurn, measurementFormats, peakScaledSpectra } from './shared.ts';

/** Materials cover the whole of a map, where the pure hues of dyes would glare. */
function softened([red, green, blue]: Colour): Colour {
  const soften = (primary: number) => 0.16 + 0.62 * primary;
  return [soften(red), soften(green), soften(blue)];
}

function before(preview: Preview, display: Display) {
  function levels(band: number): Levels {
    const [low, high] = channelLevels(preview, band);
    return [Math.min(low, 0), high];
  }
  return [channelComposite(preview, levels), ...channelPanels(preview, display, { levels })];
}

function after(preview: Preview, separated: Separated) {
  const maps = sourcePanels(preview, separated, { swatch: (j) => coloursInTurn.swatch(separated.model, j) });
  const tinted = sourcePanels(preview, separated, { colour: (j) => softened(hueAt(j)) });
  const layers = tinted.flatMap((panel) => panel.layers);
  return [composite(layers, maps[0]?.tone ?? 'plain'), ...maps, ...residualPanels(separated)];
}

export const spectralImage: KindBehaviour = {
  meaning: 'Each pixel is a sum of the materials’ spectra.',
  view: {
    type: 'pictures',
    startsWith: 'all',
    blank: 'background',
    hasEqualContrast: false,
    hasMirroring: false,
    downloadsAsShown: false,
    before,
    after,
  },
  mixing: () => peakScaledSpectra,
  check: 'cone',
  addControl: 'Add spectra',
  addRecordings: 'Add more cubes',
  priors: ['spectral-library'],
  corrections: ['baseline', 'spikes', 'scatter'],
  leavesOutRanges: true,
  statesLackOfFit: false,
  remix: { purpose: 'The cube without some materials, such as the substrate.', normalises: false, isMainJob: false },
  explainsCount: true,
  formats: measurementFormats,
  suggestNames: () => [],
  scripts: () => [],
  ...coloursInTurn,
};
