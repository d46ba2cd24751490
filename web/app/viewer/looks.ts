// Lays the user's colours, levels and visibility over the panels that a kind of data builds.

import type { Levels } from '../../lib/levels.ts';
import { kinds } from '../kinds/index.ts';
import { columnsOf, strongestChannel } from '../work/mixing-columns.ts';
import type { Preview, Separated } from '../work/preview.ts';
import { kindOf } from '../work/session.ts';
import { channelLook, type Look, sourceLook } from './choices.ts';
import { colourOf, hexOf, stainAbsorbance } from './colours.ts';
import type { Colour, Layer, Panel } from './paint.ts';
import type { Display } from './panels.ts';

/** The amounts of a dye that give the levels chosen for its strongest channel, if any were. */
function levelsLikeChannel({ model }: Separated, dye: number): Levels | undefined {
  if (model.curves.kind !== 'linear' || model.amounts === 'sum-to-one') return undefined;
  const column = columnsOf(model)[dye] ?? [];
  const channel = strongestChannel(column);
  const { levels } = channelLook(channel);
  const amount = (level: number) => (level - (model.offset[channel] ?? 0)) / Math.abs(column[channel] ?? 1);
  return levels && [amount(levels[0]), amount(levels[1])];
}

export function lookOf({ of: { signals, index } }: Layer, preview: Preview, { equalContrast }: Display): Look {
  const { plane, separated, work } = preview;
  if (signals === plane) return channelLook(index);
  if (signals !== separated?.sources) return {};
  const follows = kinds[kindOf(work)].sourcesFollowChannels;
  const look = sourceLook(separated.model, index, follows);
  return {
    ...look,
    levels: look.levels ?? (follows && equalContrast ? levelsLikeChannel(separated, index) : undefined),
  };
}

/** The least share of light that a chosen colour lets through, since none at all would be an infinite absorbance. */
const leastTransmitted = 1 / 255;

const mapPrimaries = (colour: Colour, change: (primary: number) => number): Colour => [
  change(colour[0]),
  change(colour[1]),
  change(colour[2]),
];

/** A layer's colour as it is seen. In the tone 'density', the layer holds what it absorbs. */
export const seenColour = ({ colour }: Layer, tone: Panel['tone']): string =>
  hexOf(tone === 'density' ? mapPrimaries(colour, (absorbed) => 10 ** (-stainAbsorbance * absorbed)) : colour);

function layerColour(seen: string, tone: Panel['tone']): Colour {
  const absorbed = (transmitted: number) => -Math.log10(Math.max(transmitted, leastTransmitted)) / stainAbsorbance;
  return tone === 'density' ? mapPrimaries(colourOf(seen), absorbed) : colourOf(seen);
}

export const withLook = (layer: Layer, { colour, levels }: Look, tone: Panel['tone']): Layer => ({
  ...layer,
  colour: colour ? layerColour(colour, tone) : layer.colour,
  levels: levels ?? layer.levels,
});

/** What is hidden leaves the composite, and loses its own pane. */
export function withLooks(panels: Panel[], preview: Preview, display: Display): Panel[] {
  return panels.flatMap((panel) => {
    const looks = panel.layers.map((layer) => lookOf(layer, preview, display));
    const layers = panel.layers
      .map((layer, i) => withLook(layer, looks[i] ?? {}, panel.tone))
      .filter((_, i) => !looks[i]?.hidden);
    const swatch = panel.swatch && (looks[0]?.colour ?? panel.swatch);
    return layers.length > 0 || panel.isComposite ? [{ ...panel, layers, swatch }] : [];
  });
}
