// The colour that each channel and source has until the user chooses another.
import type { Signals } from '../../lib/index.ts';
import { isColourPicture } from '../work/layout.ts';
import type { Colour } from './paint.ts';

const blue: Colour = [0.1, 0.32, 1];
const green: Colour = [0.05, 0.95, 0.3];
const orange: Colour = [1, 0.42, 0];
const magenta: Colour = [0.95, 0.1, 0.85];
const cyan: Colour = [0, 0.85, 0.95];
const yellow: Colour = [0.9, 0.85, 0];
const red: Colour = [1, 0.08, 0.1];
const grey: Colour = [0.7, 0.7, 0.7];

const firstHues = [blue, green, orange, magenta, cyan, yellow, red, grey];

/** Steps of this share of a turn around the colour wheel never come back, and each lands in one of the widest gaps. */
const goldenTurn = (3 - Math.sqrt(5)) / 2;
/** The further hues start from violet, which the first ones lack. */
const violetTurn = 0.75;
/** The share of white in the further hues, in turn. It tells them from the first hues, which are saturated. */
const palenesses = [0.35, 0.55, 0.2];

function furtherHue(n: number): Colour {
  const turn = violetTurn + n * goldenTurn;
  const least = palenesses[n % palenesses.length] ?? 0;
  const primary = (at: number) => least + ((1 - least) * (1 + Math.cos(2 * Math.PI * (turn - at)))) / 2;
  return [primary(0), primary(1 / 3), primary(2 / 3)];
}

export const hueAt = (index: number): Colour => firstHues[index] ?? furtherHue(index - firstHues.length);

/** The colours in which microscopists are used to seeing common dyes. */
const customaryHues: [RegExp, Colour][] = [
  [/dapi|hoechst|bfp|405/i, blue],
  [/cfp|turquoise|cerulean/i, cyan],
  [/gfp|fitc|488/i, green],
  [/yfp|venus|citrine/i, yellow],
  [/cy3|tritc|546|555/i, orange],
  [/rfp|cherry|dsred|tomato|te?xa?s? ?red|568|594/i, red],
  [/cy5|633|647/i, magenta],
  [/\b(bf|dic|esid|t-?pmt|bright ?field|phase)\b|^trans/i, grey],
];

/** The same by the light that a dye emits, each up to a wavelength in nanometres. Far red is drawn as magenta. */
const emissionHues: [number, Colour][] = [
  [470, blue],
  [500, cyan],
  [545, green],
  [565, yellow],
  [600, orange],
  [655, red],
  [Infinity, magenta],
];

type Labels = Pick<Signals, 'names' | 'channelAxis'>;

function customaryHuesOf({ names = [], channelAxis }: Labels): (Colour | undefined)[] {
  const wavelengths = channelAxis?.unit === 'nm' ? (channelAxis.values ?? []) : [];
  return Array.from({ length: Math.max(names.length, wavelengths.length) }, (_, c) => {
    const byName = customaryHues.find(([pattern]) => pattern.test(names[c] ?? ''));
    return (byName ?? emissionHues.find(([end]) => (wavelengths[c] ?? Number.NaN) < end))?.[1];
  });
}

/** The first channel of a common dye or wavelength has its customary hue, and the other channels take the rest in turn. */
export function channelHue(x: Labels, channel: number): Colour {
  if (isColourPicture(x)) return [red, green, blue][channel] ?? grey;
  const customary = customaryHuesOf(x);
  const given = customary.map((hue, c) => (customary.indexOf(hue) === c ? hue : undefined));
  const free = firstHues.filter((hue) => !given.includes(hue));
  const turn = channel - given.slice(0, channel).filter(Boolean).length;
  return given[channel] ?? free[turn] ?? hueAt(firstHues.length + turn - free.length);
}

/** A stain's colour is how it looks at this peak absorbance, which is that of well-stained tissue. */
export const stainAbsorbance = 0.8;

export function hexOf(colour: Colour): string {
  const byte = (primary: number) => Math.round(255 * Math.min(Math.max(primary, 0), 1));
  return `#${colour.map((primary) => byte(primary).toString(16).padStart(2, '0')).join('')}`;
}

/** Reads '#rrggbb' or 'rgb(r g b)'. */
export function colourOf(css: string): Colour {
  const bytes = css.startsWith('#') ? css.match(/\w\w/g)?.map((hex) => Number.parseInt(hex, 16)) : css.match(/[\d.]+/g);
  const primary = (i: number) => Number(bytes?.[i] ?? 0) / 255;
  return [primary(0), primary(1), primary(2)];
}
