// JPEG without a canvas. jpeg-js repeats subsampled chroma and rounds colours down, so both steps are done here,
// as browsers do them.
import decode from 'jpeg-js/lib/decoder.js';
import type { TypedArray } from '../../signals.ts';
import { deinterleave } from '../data/pixels.ts';
import type { JpegHeader } from './jpeg-header.ts';

/** Interpolates a layer whose samples are each repeated twice across, down or both. */
function smoothed(layer: TypedArray, width: number, { across, down }: JpegHeader['components'][number]): TypedArray {
  if (across > 2 || down > 2 || across * down === 1) return layer;
  const height = layer.length / width;
  const neighbour = (at: number, share: number, length: number): number =>
    share === 2 ? Math.min(Math.max(at + (at & 1 ? 1 : -1), 0), length - 1) : at;
  const smooth = new Uint8Array(layer.length);
  for (let y = 0; y < height; y++) {
    const [near, far] = [y * width, neighbour(y, down, height) * width];
    for (let x = 0; x < width; x++) {
      const beside = neighbour(x, across, width);
      const own = 3 * (layer[near + x] as number) + (layer[far + x] as number);
      smooth[near + x] =
        (3 * own + 3 * (layer[near + beside] as number) + (layer[far + beside] as number) + 8 - (x & 1)) >> 4;
    }
  }
  return smooth;
}

/** JFIF's equations, from luma and chroma. */
export function toRgb([luma, blueness, redness]: [TypedArray, TypedArray, TypedArray]): TypedArray[] {
  const { length } = luma;
  const [red, green, blue] = [
    new Uint8ClampedArray(length),
    new Uint8ClampedArray(length),
    new Uint8ClampedArray(length),
  ];
  for (let t = 0; t < length; t++) {
    const y = luma[t] as number;
    const cb = (blueness[t] as number) - 128;
    const cr = (redness[t] as number) - 128;
    red[t] = y + 1.402 * cr;
    green[t] = y - 0.344136 * cb - 0.714136 * cr;
    blue[t] = y + 1.772 * cb;
  }
  return [red, green, blue].map(({ buffer }) => new Uint8Array(buffer));
}

/** One layer for grey, and three for colour. */
export function decodeJpeg(header: JpegHeader): TypedArray[] {
  const { width, components, yCbCr } = header;
  const limits = { maxResolutionInMP: Infinity, maxMemoryUsageInMB: Infinity };
  const { data } = decode(header.stream, { useTArray: true, formatAsRGBA: false, colorTransform: false, ...limits });
  const stored = deinterleave(data, 3);
  const layers = components.map((component, c) => smoothed(stored[c] as TypedArray, width, component));
  return yCbCr ? toRgb(layers as [TypedArray, TypedArray, TypedArray]) : layers;
}
