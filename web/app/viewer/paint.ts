// Turns values into pixels. Contrast is applied here, and never to the data.
import type { Signals, TypedArray } from '../../lib/index.ts';
import type { Levels } from '../../lib/levels.ts';
import { pause } from '../ui/pause.ts';

export type Colour = readonly [red: number, green: number, blue: number];

export interface Layer {
  values: TypedArray;
  levels: Levels;
  colour: Colour;
  /** The channel or source that it shows, by which the user's choices find it. */
  of: { signals: Signals; index: number };
}

/** One thing to look at: the sum of its layers, through a tone curve. */
export interface Panel {
  name: string;
  layers: Layer[];
  tone: keyof typeof tones;
  /** Whether it lays several channels or sources over each other. */
  isComposite?: boolean;
  /** Drawn mirrored, which undoes the mirroring of its input. */
  flipped?: boolean;
  /** The colour that stands for it in plots. */
  swatch?: string;
}

export interface Surface {
  width: number;
  height: number;
  mask?: Uint8Array;
}

/** The absorbance that the tone 'density' draws for a sum of 1. */
export const fullDensity = 3;

/** A tone curve is a table of this many steps, which is enough for sRGB's steep start to skip no grey level. */
const steps = 4095;
const tabulated = (curve: (sum: number) => number) =>
  Uint8ClampedArray.from({ length: steps + 1 }, (_, i) => 255 * curve(i / steps));

/** From a sum of layers to a screen's value: as it is, as linear light by sRGB's curve, or as an absorbance. */
const tones = {
  plain: tabulated((sum) => sum),
  light: tabulated((sum) => (sum < 0.0031308 ? 12.92 * sum : 1.055 * sum ** (1 / 2.4) - 0.055)),
  density: tabulated((sum) => 10 ** (-fullDensity * sum)),
};

/** Adds to `sums`, three a pixel, the layer's samples at start, start + stride, … */
function addRow(
  sums: Float32Array,
  { values, levels, colour }: Layer,
  start: number,
  stride: number,
  gain: number,
): void {
  const [low, high] = levels;
  const [red, green, blue] = colour;
  const scale = (steps * gain) / (high - low);
  for (let i = 0, t = start; i < sums.length; i += 3, t += stride) {
    const amount = ((values[t] as number) - low) * scale;
    if (amount <= 0) continue;
    (sums[i] as number) += amount * red;
    (sums[i + 1] as number) += amount * green;
    (sums[i + 2] as number) += amount * blue;
  }
}

/** Turns a row of sums into pixels. `isMissing` is asked for each of them. */
function toneRow(
  row: Uint8ClampedArray,
  sums: Float32Array,
  tone: Uint8ClampedArray,
  isMissing: (x: number) => boolean,
): void {
  for (let x = 0, out = 0; out < row.length; x++) {
    for (let i = 3 * x; i < 3 * x + 3; i++) {
      const sum = sums[i] as number;
      row[out++] = tone[sum >= steps ? steps : sum > 0 ? sum | 0 : 0] as number;
    }
    row[out++] = Number.isNaN(sums[3 * x]) || isMissing(x) ? 0 : 255;
  }
}

/** More layers than this are dimmed in a composite, or their sum would be white. */
const mostAtFullStrength = 4;

/** The values that are painted before the page may answer the user again. */
const valuesAtOnce = 2 ** 20;

/** Draws every `stride`th pixel of a rectangle. Missing samples are transparent. */
export async function paint(
  panel: Panel,
  surface: Surface,
  area: { left: number; top: number; width: number; height: number },
  stride: number,
  gain: number,
): Promise<ImageData> {
  const image = new ImageData(Math.ceil(area.width / stride), Math.ceil(area.height / stride));
  const { data, width, height } = image;
  const [tone, sums] = [tones[panel.tone], new Float32Array(3 * width)];
  const strength = gain * Math.min(1, mostAtFullStrength / panel.layers.length);
  const rowsAtOnce = Math.ceil(valuesAtOnce / (width * (panel.layers.length + 2)));
  for (let y = 0; y < height; y++) {
    if (y % rowsAtOnce === 0) await pause();
    const start = (area.top + y * stride) * surface.width + area.left;
    sums.fill(0);
    for (const layer of panel.layers) addRow(sums, layer, start, stride, strength);
    toneRow(
      data.subarray(4 * y * width, 4 * (y + 1) * width),
      sums,
      tone,
      (x) => surface.mask?.[start + x * stride] === 0,
    );
  }
  return image;
}
