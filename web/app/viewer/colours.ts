// The colour of each channel and source: as light in a composite, and as a line or a swatch in the page's theme.
import type { Signals } from '../../lib/index.ts';
import { isColourPicture } from '../work/layout.ts';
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

export const swatchOf = ({ series }: Hue): string => `var(--series-${series})`;
