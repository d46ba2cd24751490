// The colour of each channel and source: as light in a composite, and as a line or a swatch in the page's theme.
import type { Model, Signals } from '../../lib/index.ts';
import type { KindName } from '../work/kinds.ts';
import { isColourPicture } from '../work/layout.ts';
import { columnsOf, ownChannels } from '../work/mixing-columns.ts';
import type { Colour } from './paint.ts';

export interface Hue {
  light: Colour;
  /** Which of the theme's series it is. */
  series: number;
}

const blue: Hue = { light: [0.1, 0.32, 1], series: 0 };
const green: Hue = { light: [0.05, 0.95, 0.3], series: 2 };
const red: Hue = { light: [1, 0.08, 0.1], series: 6 };

const hues: Hue[] = [
  blue,
  green,
  { light: [1, 0.42, 0], series: 1 },
  { light: [0.95, 0.1, 0.85], series: 3 },
  { light: [0, 0.85, 0.95], series: 5 },
  { light: [0.9, 0.85, 0], series: 4 },
  red,
  { light: [0.7, 0.7, 0.7], series: 7 },
];

export const hueAt = (index: number): Hue => hues[index % hues.length] ?? blue;

export const channelHue = (x: Pick<Signals, 'names'>, c: number): Hue =>
  (isColourPicture(x) && [red, green, blue][c]) || hueAt(c);

/** A dye has the hue of its own channel, so that the composites before and after can be compared. */
export function sourceHue(model: Model, kind: KindName, j: number): Hue {
  const own = kind === 'fluorescence' ? ownChannels(model)?.[j] : undefined;
  return own === undefined ? hueAt(j) : channelHue({ names: model.channels }, own);
}

/** The CSS colour that stands for a source. A stain has its own. */
export function sourceSwatch(model: Model, kind: KindName, j: number): string {
  const column = columnsOf(model)[j];
  if (kind === 'stain' && column?.length === 3)
    return `rgb(${column.map((density) => 255 * 10 ** (-0.8 * density)).join(' ')})`;
  return `var(--series-${sourceHue(model, kind, j).series})`;
}
