import type { Model, ModelOptions } from '../../lib/index.ts';

/** A rectangle of one plane, in pixels. */
export interface Region {
  plane: number;
  left: number;
  top: number;
  width: number;
  height: number;
}

/** What the user has chosen for one input, as plain JSON. Whatever is absent is left to the library. */
export interface Settings extends ModelOptions {
  /** Where to fit, if not everywhere. */
  region?: Region;
  /** A model from other data, which is used in place of a fit. */
  loaded?: { name: string; model: Model };
}
