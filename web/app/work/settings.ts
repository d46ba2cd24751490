import type { Correction, Model, ModelOptions, ReadOptions } from '../../lib/index.ts';

/** A rectangle of one plane, in pixels. */
export interface Region {
  plane: number;
  left: number;
  top: number;
  width: number;
  height: number;
}

/** Further files that the settings rest on. They are stored apart, since they are large and do not change. */
export interface Attachment {
  /** Their key in the store. It is the same for the same files. */
  id: string;
  name: string;
  bytes: number;
}

/** A field, file or run that takes part in the fit: other files, or one of the images in the input's own. */
export type Companion = { name: string; files: Attachment; read: ReadOptions } | { name: string; series: number };

/** A correction that the user has asked for. `from` names the file or the region that it was measured on. */
export type ChosenCorrection = Correction & { from?: string };

export interface NamedModel {
  name: string;
  model: Model;
}

/** What the user has chosen for one input, as plain JSON. Whatever is absent is left to the library. */
export interface Settings extends Omit<ModelOptions, 'corrections' | 'carry'> {
  /** Those that the kind does not offer are kept, and not made. */
  corrections?: ChosenCorrection[];
  /** Pairs of positions along the samples, between which none is fitted on. */
  skippedRanges?: number[][];
  /** Where to fit, if not everywhere. */
  region?: Region;
  /** The recordings that share the model. The input is the first of them, unless images of its file are listed. */
  together?: Companion[];
  /** A model from other data, which is used in place of a fit. */
  loaded?: NamedModel;
  /** Whether the channels that take no part follow the sources in the output. */
  carriesLeftOut?: true;
  /** Reference spectra, after which the sources are named. */
  library?: Attachment;
  /** The model in whose colours the channels are put back together. */
  colours?: NamedModel;
}

export const attachmentsOf = ({ together = [], library }: Settings): Attachment[] =>
  together
    .flatMap((companion) => ('files' in companion ? companion.files : []))
    .concat(library ?? [])
    .filter(({ id }, i, all) => all.findIndex((other) => other.id === id) === i);
