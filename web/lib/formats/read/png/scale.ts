// What reading and writing PNG share.
import type { Place } from '../../data/stack.ts';

export const scaleKeyword = 'Unblend';

/** What Unblend records in a tEXt chunk, as JSON. A value is `offset + scale × stored`. */
export interface PngScale {
  version: 1;
  offset: number;
  scale: number;
  /** 'srgb' if the stored numbers have to be made linear first. */
  transfer: 'linear' | 'srgb';
  name?: string;
  place?: Place;
}

/** The sRGB curve and its inverse, from 0 to 1. */
export const toSrgb = (light: number): number =>
  light <= 0.0031308 ? 12.92 * light : 1.055 * light ** (1 / 2.4) - 0.055;
export const fromSrgb = (level: number): number =>
  level <= 0.04045 ? level / 12.92 : ((level + 0.055) / 1.055) ** 2.4;
