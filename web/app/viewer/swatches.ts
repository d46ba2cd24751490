// Colours for lines and dots, which must show against the page in either scheme.
import { kinds } from '../kinds/index.ts';
import { isDark } from '../ui/theme.ts';
import type { Result } from '../work/result.ts';
import { sourceLook } from './choices.ts';
import { colourOf, hexOf } from './colours.ts';
import type { Colour } from './paint.ts';

/** WCAG's relative luminance. */
function luminance(colour: Colour): number {
  const [red = 0, green = 0, blue = 0] = colour.map((v) => (v < 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

/** These luminances have the contrast of 3 to 1 that WCAG asks of graphics, against a light card and a dark one. */
const [brightestOnLight, darkestOnDark] = [0.25, 0.22];
/** The share of the way to white or to black that a colour is moved at a time. */
const fadeStep = 0.04;

/** A colour in CSS, made just light or dark enough for the scheme in use. */
export function visible(css: string): string {
  const target = isDark.value ? 1 : 0;
  const shows = (each: Colour) => (target ? luminance(each) >= darkestOnDark : luminance(each) <= brightestOnLight);
  const fade = (primary: number) => primary + fadeStep * (target - primary);
  let colour = colourOf(css);
  while (!shows(colour)) colour = [fade(colour[0]), fade(colour[1]), fade(colour[2])];
  return hexOf(colour);
}

/** The colour that stands for a source: the one that the user chose, or else its kind's. */
export const sourceColour = ({ kind, model }: Pick<Result, 'kind' | 'model'>, source: number): string =>
  visible(sourceLook(model, source, kinds[kind].sourcesFollowChannels).colour ?? kinds[kind].swatch(model, source));
