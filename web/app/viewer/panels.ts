// What there is to look at, before and after, for each kind of picture.
import type { Signals, TypedArray } from '../../lib/index.ts';
import { type Levels, levelsOf } from '../ui/levels.ts';
import type { KindName } from '../work/kinds.ts';
import { hasColourAxis, isColourPicture } from '../work/layout.ts';
import { columnsOf, fewChannels, sourceNames, strongestChannel } from '../work/mixing-columns.ts';
import type { Preview, Separated } from '../work/preview.ts';
import { channelHue, hueAt, sourceHue, sourceSwatch } from './hues.ts';
import { type Colour, fullDensity, type Layer, type Panel } from './paint.ts';

export interface Look {
  /** Draws a dye on the same scale as the channel where it is strongest. */
  equalContrast: boolean;
  /** The channel in view, where there are too many to show each. */
  band: number;
}

const white: Colour = [1, 1, 1];
const primaries: Colour[] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];
const nothing = new Float32Array();

const hasComposite = (kind: KindName): boolean => kind === 'fluorescence' || kind === 'spectral';

const scaled = ([red, green, blue]: Colour, share: number, grey = 0): Colour => [
  grey + share * red,
  grey + share * green,
  grey + share * blue,
];

/** More than a few layers are dimmed, or their sum would be white. */
function composite(layers: Layer[], tone: Panel['tone']): Panel {
  const share = Math.min(1, 4 / layers.length);
  return {
    name: 'Composite',
    tone,
    layers: layers.map((layer) => ({ ...layer, colour: scaled(layer.colour, share) })),
  };
}

/** Materials cover the whole of a map, where the pure hues of dyes would glare. */
const softened = (colour: Colour): Colour => scaled(colour, 0.62, 0.16);

const knownLevels = new WeakMap<TypedArray, Levels>();

function levelsIn({ channels }: Signals, c: number): Levels {
  const values = channels[c] ?? nothing;
  const levels = knownLevels.get(values) ?? levelsOf(values);
  knownLevels.set(values, levels);
  return levels;
}

const fromZero = ([, high]: Levels): Levels => [0, high > 0 ? high : 1];

/** A channel as one layer, or as three where it is a colour picture. */
function layersOf(x: Signals, c: number, levels: Levels, colour = white): Layer[] {
  const values = x.channels[c] ?? nothing;
  if (!hasColourAxis(x) || x.shape?.[0] !== 3) return [{ values, levels, colour }];
  const size = values.length / 3;
  return primaries.map((primary, i) => ({
    values: values.subarray(i * size, (i + 1) * size),
    levels,
    colour: primary,
  }));
}

/** The levels that show a camera's pictures as they were taken. */
function cameraLevels(subsample: Signals): Levels {
  if (subsample.channels[0]?.BYTES_PER_ELEMENT === 1) return [0, 255];
  return fromZero([0, Math.max(...subsample.channels.map((_, c) => levelsIn(subsample, c)[1]))]);
}

function channelLevels({ work, separated }: Preview, c: number): Levels {
  const { subsample } = work.input;
  const { kind, transfer } = work.settings;
  if (transfer !== 'linear' || hasColourAxis(work.input.description)) return cameraLevels(subsample);
  const [low, high] = levelsIn(subsample, c);
  if (kind === 'spectral') return [Math.min(low, 0), high];
  const offset = separated?.model.curves.kind === 'linear' ? separated.model.offset[c] : undefined;
  return [kind === 'fluorescence' && offset !== undefined && offset < high ? offset : low, high];
}

/** With many channels, a composite has the one where each source is strongest, or else three from across the range. */
function mixedComposite(preview: Preview): Panel {
  const { plane, separated, work } = preview;
  const layer = (c: number, colour: Colour) => layersOf(plane, c, channelLevels(preview, c), colour);
  const count = plane.channels.length;
  const layers =
    count <= fewChannels
      ? plane.channels.flatMap((_, c) => layer(c, channelHue(plane, c).light))
      : separated && work.settings.kind === 'fluorescence'
        ? columnsOf(separated.model).flatMap((column, j) => layer(strongestChannel(column), hueAt(j).light))
        : primaries.flatMap((primary, i) => layer(Math.floor(count * (0.45 - 0.18 * i)), primary));
  return composite(layers, 'plain');
}

export function panelsBefore(preview: Preview, { band }: Look): Panel[] {
  const { plane, work } = preview;
  const { input, settings } = work;
  if (
    !hasComposite(settings.kind) &&
    (isColourPicture(plane) || (settings.kind === 'stain' && plane.channels.length === 3))
  ) {
    const layers = primaries.flatMap((primary, c) => layersOf(plane, c, cameraLevels(input.subsample), primary));
    return [{ name: 'Picture', tone: 'plain', layers }];
  }
  const few = plane.channels.length <= fewChannels;
  const channels = (few ? [...plane.channels.keys()] : [band]).map((c): Panel => {
    const colour = few && settings.kind === 'fluorescence' ? channelHue(plane, c).light : white;
    const layers = layersOf(plane, c, channelLevels(preview, c), colour);
    return { name: input.channelNames[c] ?? '', tone: 'plain', layers, flipped: input.mirrored.includes(c) };
  });
  return hasComposite(settings.kind) ? [mixedComposite(preview), ...channels] : channels;
}

function sourceLevels(preview: Preview, { model, subsample }: Separated, j: number, { equalContrast }: Look): Levels {
  const { kind } = preview.work.settings;
  const column = columnsOf(model)[j] ?? [];
  if (model.curves.kind === 'absorbance') return [0, fullDensity];
  if (kind === 'fluorescence' && equalContrast && model.curves.kind === 'linear') {
    const c = strongestChannel(column);
    const [low, high] = channelLevels(preview, c);
    return [0, (high - low) / Math.abs(column[c] ?? 1)];
  }
  const [low, high] = levelsIn(subsample, j);
  // An independent source may be mostly negative, and then zero is not its black.
  return kind === 'pictures' || low < -0.25 * high ? [low, high] : fromZero([low, high]);
}

export function panelsAfter(preview: Preview, look: Look): Panel[] {
  const { separated, work } = preview;
  if (!separated) return [];
  const { model, sources, residual } = separated;
  const { kind } = work.settings;
  const tone = model.curves.kind === 'absorbance' ? 'density' : model.curves.kind === 'srgb' ? 'light' : 'plain';
  const layers = (j: number, colour: Colour) => layersOf(sources, j, sourceLevels(preview, separated, j, look), colour);
  const names = sourceNames(model);
  const panels = columnsOf(model).map((column, j): Panel => {
    const [red = 1, green = 1, blue = 1] = kind === 'stain' && column.length === 3 ? column : [];
    return {
      name: names[j] ?? '',
      tone,
      layers: layers(j, kind === 'fluorescence' ? sourceHue(model, kind, j).light : [red, green, blue]),
      swatch: hasComposite(kind) || kind === 'stain' ? sourceSwatch(model, kind, j) : undefined,
      flipped: work.input.mirrored.includes(strongestChannel(column)),
    };
  });
  if (hasComposite(kind)) {
    const hue = (j: number) => (kind === 'spectral' ? softened(hueAt(j).light) : sourceHue(model, kind, j).light);
    const coloured = names.flatMap((_, j) => layers(j, hue(j)));
    panels.unshift(composite(coloured, tone));
  }
  if (residual) {
    // Absorbance is drawn on the stains' own scale, so that a small residual looks small.
    const levels: Levels = tone === 'density' ? [0, fullDensity] : fromZero(levelsIn(residual, 0));
    panels.push({ name: 'Residual', tone, layers: layersOf(residual, 0, levels) });
  }
  return panels;
}
