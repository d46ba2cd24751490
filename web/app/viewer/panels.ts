// The parts from which each kind of picture builds its panels, before and after.
import type { Signals, TypedArray } from '../../lib/index.ts';
import { type Levels, levelsOf } from '../../lib/levels.ts';
import { hasColourAxis, isColourPicture } from '../work/layout.ts';
import { columnsOf, fewChannels, isUsed, sourceNames, strongestChannel } from '../work/mixing-columns.ts';
import type { Preview, Separated } from '../work/preview.ts';
import { channelHue } from './colours.ts';
import { type Colour, fullDensity, type Layer, type Panel } from './paint.ts';

/** How the user has chosen to see the pictures. */
export interface Display {
  /** Draws a dye on the same scale as the channel where it is strongest. */
  equalContrast: boolean;
  /** The channel in view, where there are too many to show each. */
  band: number;
}

/** How each channel or source is drawn. By default it is grey, and has no swatch. */
interface Style {
  levels?(index: number): Levels;
  colour?(index: number): Colour | undefined;
  swatch?(index: number): string;
}

const white: Colour = [1, 1, 1];
const primaries: Colour[] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];
const nothing = new Float32Array();

export const hasFewChannels = ({ channels }: Signals): boolean => channels.length <= fewChannels;

export const composite = (layers: Layer[], tone: Panel['tone']): Panel => ({
  name: 'Composite',
  tone,
  layers,
  isComposite: true,
});

const knownLevels = new WeakMap<TypedArray, Levels>();

/** The levels of one channel, which are worked out only once. */
export function levelsIn({ channels }: Signals, c: number): Levels {
  const values = channels[c] ?? nothing;
  const levels = knownLevels.get(values) ?? levelsOf(values);
  knownLevels.set(values, levels);
  return levels;
}

const fromZero = ([, high]: Levels): Levels => [0, high > 0 ? high : 1];

/** A channel as one layer, or as three where it is a colour picture. */
export function layersOf(x: Signals, c: number, levels: Levels, colour = white): Layer[] {
  const values = x.channels[c] ?? nothing;
  const of = { signals: x, index: c };
  if (!hasColourAxis(x) || x.shape?.[0] !== 3) return [{ values, levels, colour, of }];
  const size = values.length / 3;
  return primaries.map((primary, i) => ({
    values: values.subarray(i * size, (i + 1) * size),
    levels,
    colour: primary,
    of,
  }));
}

/** The levels that show a camera's pictures as they were taken. */
function cameraLevels(subsample: Signals): Levels {
  if (subsample.channels[0]?.BYTES_PER_ELEMENT === 1) return [0, 255];
  return fromZero([0, Math.max(...subsample.channels.map((_, c) => levelsIn(subsample, c)[1]))]);
}

export function channelLevels({ work, separated }: Preview, c: number): Levels {
  const { subsample, description } = work.input;
  const fromCamera = hasColourAxis(description) || (separated !== undefined && 'white' in separated.model.curves);
  return fromCamera ? cameraLevels(subsample) : levelsIn(subsample, c);
}

/** Where red, green and blue lie in a long list of bands, as shares of it. Scenes usually start with the visible ones. */
const falseColourPlaces = [0.45, 0.27, 0.09];

/** Every channel in use, in its own hue or, where there are many, three of them as red, green and blue. */
export function channelComposite({ plane, separated }: Preview, levels: (c: number) => Levels): Panel {
  const layer = (c: number, colour?: Colour) => layersOf(plane, c, levels(c), colour);
  const layers = hasFewChannels(plane)
    ? plane.channels.flatMap((_, c) => (separated && !isUsed(separated.model, c) ? [] : layer(c, channelHue(plane, c))))
    : falseColourPlaces.flatMap((place, i) => layer(Math.floor(plane.channels.length * place), primaries[i]));
  return composite(layers, 'plain');
}

/**
 * A panel for each channel or, where there are many, for the one in view. A channel that was left out, such as
 * brightfield, is grey and comes last, so that each of the others stands above its source.
 */
export function channelPanels(preview: Preview, { band }: Display, style: Style = {}): Panel[] {
  const { plane, work, separated } = preview;
  const isLeftOut = (c: number) => separated !== undefined && !isUsed(separated.model, c);
  const inOrder = [...plane.channels.keys()].sort((a, b) => Number(isLeftOut(a)) - Number(isLeftOut(b)));
  return (hasFewChannels(plane) ? inOrder : [band]).map((c) => ({
    name: work.input.channelNames[c] ?? '',
    tone: 'plain',
    layers: layersOf(
      plane,
      c,
      style.levels?.(c) ?? channelLevels(preview, c),
      isLeftOut(c) ? white : style.colour?.(c),
    ),
    flipped: work.input.mirrored.includes(c),
  }));
}

/** Three channels as the red, green and blue of one picture. */
export function colourPicture({ plane, work }: Preview): Panel {
  const levels = cameraLevels(work.input.subsample);
  return {
    name: 'Picture',
    tone: 'plain',
    layers: primaries.flatMap((primary, c) => layersOf(plane, c, levels, primary)),
  };
}

export const picturesAsTaken = (preview: Preview, display: Display): Panel[] =>
  isColourPicture(preview.plane) ? [colourPicture(preview)] : channelPanels(preview, display);

const tones = { absorbance: 'density', srgb: 'light', linear: 'plain', splines: 'plain' } as const;

/** A source that goes further below zero than this share of its peak has either sign, so zero is not its black. */
const signedShare = 0.25;

export function sourceLevels({ model, subsample }: Separated, j: number): Levels {
  if (model.amounts === 'sum-to-one') return [0, 1];
  const [low, high] = levelsIn(subsample, j);
  return low < -signedShare * high ? [low, high] : fromZero([low, high]);
}

/** A panel for each source. Absorbances are always drawn as they would look on the slide or the page. */
export function sourcePanels({ work }: Preview, separated: Separated, style: Style = {}): Panel[] {
  const { model, sources } = separated;
  const tone = tones[model.curves.kind];
  const levels = (j: number): Levels =>
    tone === 'density' ? [0, fullDensity] : (style.levels?.(j) ?? sourceLevels(separated, j));
  const names = sourceNames(model);
  return columnsOf(model).map((column, j) => ({
    name: names[j] ?? '',
    tone,
    layers: layersOf(sources, j, levels(j), style.colour?.(j)),
    swatch: style.swatch?.(j),
    flipped: work.input.mirrored.includes(strongestChannel(column)),
  }));
}

/** The residual's panel, if there is a residual. Absorbance keeps the stains' scale, so that a small one looks small. */
export function residualPanels({ model, residual }: Separated): Panel[] {
  if (!residual) return [];
  const tone = tones[model.curves.kind];
  const levels: Levels = tone === 'density' ? [0, fullDensity] : fromZero(levelsIn(residual, 0));
  return [{ name: 'Residual', tone, layers: layersOf(residual, 0, levels) }];
}
