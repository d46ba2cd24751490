import type { Model } from '../../lib/index.ts';
import type { Levels } from '../../lib/levels.ts';
import { channelHue, hexOf, hueAt } from '../viewer/colours.ts';
import type { Colour } from '../viewer/paint.ts';
import {
  channelComposite,
  channelLevels,
  channelPanels,
  composite,
  type Display,
  hasFewChannels,
  layersOf,
  residualPanels,
  sourceLevels,
  sourcePanels,
} from '../viewer/panels.ts';
import { removesBackground } from '../work/corrections/corrected-samples.ts';
import { columnsOf, fewChannels, ownChannels, strongestChannel } from '../work/mixing-columns.ts';
import type { Preview, Separated } from '../work/preview.ts';
import type { KindBehaviour, MixingView } from './kind.ts';
import { measurementFormats, peakScaledSpectra, plainMatrix } from './shared.ts';

/** A dye has the hue of its own channel, so that the composites before and after can be compared. */
function hue(model: Model, dye: number): Colour {
  const own = ownChannels(model)?.[dye];
  return own === undefined ? hueAt(dye) : channelHue({ names: model.channels, channelAxis: model.channelAxis }, own);
}

const swatch = (model: Model, dye: number): string => hexOf(hue(model, dye));

/** The level of a channel where there is no dye, if that is one number. */
function blackLevel({ separated, changed }: Preview, channel: number): number | undefined {
  if (separated?.model.curves.kind !== 'linear') return undefined;
  const { model } = separated;
  const left = model.offset[channel] ?? 0;
  // Beside the corrected channels, the recorded ones show the background that was taken off.
  if (!removesBackground(model) || (changed && !changed.isRemix)) return left;
  const given = model.corrections?.find((correction) => correction.kind === 'offset')?.levels[channel];
  return given === undefined ? undefined : given + left;
}

/** A channel is drawn black at the detector's offset. */
function levelsAboveOffset(preview: Preview, channel: number): Levels {
  const [low, high] = channelLevels(preview, channel);
  const offset = blackLevel(preview, channel);
  return [offset !== undefined && offset < high ? offset : low, high];
}

/** With equal contrast, a dye is drawn on the scale of the channel where it is strongest. */
function dyeLevels(preview: Preview, separated: Separated, dye: number, { equalContrast }: Display): Levels {
  const { curves, amounts } = separated.model;
  if (!equalContrast || curves.kind !== 'linear' || amounts === 'sum-to-one') return sourceLevels(separated, dye);
  const column = columnsOf(separated.model)[dye] ?? [];
  const channel = strongestChannel(column);
  const [low, high] = levelsAboveOffset(preview, channel);
  return [0, (high - low) / Math.abs(column[channel] ?? 1)];
}

function before(preview: Preview, display: Display) {
  const { plane, separated } = preview;
  const levels = (channel: number) => levelsAboveOffset(preview, channel);
  if (hasFewChannels(plane)) {
    const colour = (channel: number) => channelHue(plane, channel);
    return [channelComposite(preview, levels), ...channelPanels(preview, display, { levels, colour })];
  }
  // Of many channels, the composite takes the one where each dye is strongest.
  const peaks = separated && columnsOf(separated.model).map(strongestChannel);
  const layers = peaks?.flatMap((channel, dye) => layersOf(plane, channel, levels(channel), hueAt(dye)));
  const mixed = layers ? composite(layers, 'plain') : channelComposite(preview, levels);
  return [mixed, ...channelPanels(preview, display, { levels })];
}

function after(preview: Preview, separated: Separated, display: Display) {
  const dyes = sourcePanels(preview, separated, {
    levels: (dye) => dyeLevels(preview, separated, dye, display),
    colour: (dye) => hue(separated.model, dye),
    swatch: (dye) => swatch(separated.model, dye),
  });
  const layers = dyes.flatMap((panel) => panel.layers);
  return [composite(layers, dyes[0]?.tone ?? 'plain'), ...dyes, ...residualPanels(separated)];
}

const leaks: MixingView = {
  ...plainMatrix,
  title: 'Leak, in percent',
  meaning: 'How much of each dye (row) shows in each channel (column).',
  asLeaks: true,
};

export const fluorescence: KindBehaviour = {
  meaning: 'The light of the dyes adds up.',
  view: {
    type: 'pictures',
    startsWith: 'compare',
    blank: 'background',
    hasEqualContrast: true,
    hasMirroring: false,
    downloadsAsShown: false,
    before,
    after,
  },
  mixing: (model) => (model.mixing.length > fewChannels ? peakScaledSpectra : leaks),
  check: 'cone',
  addControl: 'Add a control',
  addRecordings: 'Add more fields',
  priors: ['unstained-control', 'spectral-library'],
  corrections: ['offset', 'dark-frame', 'flat-field', 'background', 'align'],
  leavesOutRanges: true,
  statesLackOfFit: false,
  remix: {
    purpose: 'The channels as they would be without some dyes, such as autofluorescence.',
    normalises: false,
    isMainJob: false,
  },
  explainsCount: false,
  sourcesFollowChannels: true,
  formats: measurementFormats,
  suggestNames: (model) => ownChannels(model)?.map((channel) => model.channels?.[channel]) ?? [],
  scripts: () => [],
  swatch,
};
