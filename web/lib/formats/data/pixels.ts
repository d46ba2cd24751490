// What the picture formats share: interleaved samples, alpha and colour tables.
import type { TypedArray } from '../../signals.ts';
import { copier } from '../bytes/numbers.ts';
import { damaged } from '../bytes/refusals.ts';
import { arrayLike } from './source.ts';

/** One array for each of `count` interleaved samples. */
export function deinterleave(pixels: TypedArray, count: number): TypedArray[] {
  if (count === 1) return [pixels];
  return Array.from({ length: count }, (_, sample) => {
    const layer = arrayLike(pixels, pixels.length / count);
    copier(layer, pixels, count)(0, sample, layer.length);
    return layer;
  });
}

/** A pixel is missing where it is wholly transparent. */
export function maskOfAlpha(alpha: TypedArray): Uint8Array | undefined {
  if (!alpha.includes(0)) return undefined;
  const mask = new Uint8Array(alpha.length);
  for (let t = 0; t < mask.length; t++) mask[t] = alpha[t] === 0 ? 0 : 1;
  return mask;
}

/** Whether red, green and blue are the same everywhere. */
export function isGrey([red, ...others]: TypedArray[]): boolean {
  return others.every((other) => {
    for (let t = 0; t < other.length; t++) if (other[t] !== red?.[t]) return false;
    return true;
  });
}

/** A step between two entries of a colour table is sudden if it is over this share of the full scale. */
const suddenShare = 1 / 8;
/** A tint has all 256 entries, changes gradually between many of them, and jumps only at its marks of saturation. */
const tint = { entries: 256, leastGradual: 100, mostSudden: 4 };

/**
 * Whether a colour table only tints measured values, as a microscope's does, rather than holding a picture's
 * colours.
 */
export function isTint(table: TypedArray[], fullScale: number): boolean {
  const entries = table[0]?.length ?? 0;
  let [gradual, sudden] = [0, 0];
  for (let i = 1; i < entries; i++) {
    const step = Math.max(...table.map((part) => Math.abs((part[i] as number) - (part[i - 1] as number))));
    if (step > suddenShare * fullScale) sudden++;
    else if (step > 0) gradual++;
  }
  return entries >= tint.entries && gradual >= tint.leastGradual && sudden <= tint.mostSudden;
}

/** A colour table as one table for grey or three for colour, or none if it only tints the stored values. */
export function picturePalette(table: TypedArray[]): TypedArray[] | undefined {
  if (isGrey(table)) return table.slice(0, 1);
  return isTint(table, 255) ? undefined : table;
}

/** The entries of `table` that `indices` name. */
export function lookUp<T extends TypedArray>(table: T, indices: TypedArray): T {
  const values = arrayLike(table, indices.length);
  for (let t = 0; t < values.length; t++) {
    values[t] = table[indices[t] as number] ?? damaged('a pixel lies outside its colour table');
  }
  return values;
}
