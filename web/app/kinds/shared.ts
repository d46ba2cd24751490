// Behaviour that several kinds have in common.
import { hexOf, hueAt } from '../viewer/colours.ts';
import { picturesAsTaken, residualPanels, sourcePanels } from '../viewer/panels.ts';
import type { Input } from '../work/input.ts';
import type { Formats, KindBehaviour, MixingView, PictureView } from './kind.ts';

export const plainMatrix: MixingView = {
  title: 'Mixing matrix',
  meaning: 'How much of each source is in each channel.',
  exportName: 'Matrix',
  channel: 'Channel',
  asLeaks: false,
  marksEntries: false,
};

export const peakScaledSpectra: MixingView = {
  ...plainMatrix,
  title: 'Spectra',
  meaning: 'Each is scaled to a peak of 1.',
  exportName: 'Spectra',
};

/** Colours for sources that have none of their own. */
export const coloursInTurn: Pick<KindBehaviour, 'swatch'> = {
  swatch: (_, source) => hexOf(hueAt(source)),
};

/** The formats for pictures that are measured. */
export function measurementFormats({ description }: Input): Formats {
  return description.metadata?.format === 'envi' ? ['envi', 'tiff', 'npy', 'png'] : ['tiff', 'png', 'envi', 'npy'];
}

/** The formats for pictures that are looked at: PNG comes first, unless the input came in a scientific format. */
function everydayFormats(input: Input): Formats {
  const scientific = ['envi', 'tiff', 'npy', 'mat'].includes(input.description.metadata?.format ?? '');
  return scientific ? measurementFormats(input) : ['png', 'tiff', 'envi', 'npy'];
}

/** The view of pictures that a camera or a scanner took, whose sources are pictures of the same sort. */
export const everydayView: PictureView = {
  type: 'pictures',
  startsWith: 'all',
  blank: 'background',
  hasEqualContrast: false,
  hasMirroring: true,
  downloadsAsShown: false,
  before: picturesAsTaken,
  after: (preview, separated) => [...sourcePanels(preview, separated), ...residualPanels(separated)],
};

/** All that the kinds of such pictures have in common besides. */
export const everydayPictures: Omit<KindBehaviour, 'meaning' | 'view'> = {
  mixing: () => plainMatrix,
  check: 'cone',
  addControl: null,
  addRecordings: null,
  priors: [],
  corrections: ['align'],
  leavesOutRanges: false,
  statesLackOfFit: false,
  remix: null,
  explainsCount: false,
  formats: everydayFormats,
  suggestNames: () => [],
  scripts: () => [],
  ...coloursInTurn,
};
