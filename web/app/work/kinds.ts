import type { ModelOptions } from '../../lib/index.ts';

interface Kind {
  label: string;
  /** Whether it is a kind of picture, or else of table or recording. */
  image: boolean;
  transfer: NonNullable<ModelOptions['transfer']>;
  /** What choosing it means for the data. */
  meaning: string;
  /** What one of its sources is called. */
  source: string;
}

/** The kinds of data. Each sets the defaults, and how the result is shown. */
export const kinds = {
  fluorescence: {
    label: 'Fluorescence',
    image: true,
    transfer: 'linear',
    source: 'dye',
    meaning: 'The light of the dyes adds up.',
  },
  stain: {
    label: 'Stained slide',
    image: true,
    transfer: 'absorbance',
    source: 'stain',
    meaning: 'Stains absorb light, so their absorbances add up.',
  },
  spectral: {
    label: 'Spectral image',
    image: true,
    transfer: 'linear',
    source: 'material',
    meaning: 'Each pixel is a sum of the materials’ spectra.',
  },
  photo: {
    label: 'Photographs',
    image: true,
    transfer: 'srgb',
    source: 'layer',
    meaning: 'The camera’s sRGB curve is undone first.',
  },
  page: {
    label: 'Two sides of a page',
    image: true,
    transfer: 'absorbance',
    source: 'side',
    meaning: 'The ink on both sides absorbs light.',
  },
  pictures: {
    label: 'Mixed pictures',
    image: true,
    transfer: 'linear',
    source: 'source',
    meaning: 'The stored values add up as they are.',
  },
  spectra: {
    label: 'Spectra',
    image: false,
    transfer: 'linear',
    source: 'compound',
    meaning: 'Each spectrum is a sum of pure spectra.',
  },
  signals: {
    label: 'Signals',
    image: false,
    transfer: 'linear',
    source: 'source',
    meaning: 'Each recording is a mixture of the same sources.',
  },
} as const satisfies Record<string, Kind>;

export type KindName = keyof typeof kinds;

/** Whether a source of this kind can be recorded alone, as a control. */
export const hasControls = (kind: KindName): boolean => ['fluorescence', 'stain', 'spectral'].includes(kind);

/** A rectangle of one plane, in pixels. */
export interface Region {
  plane: number;
  left: number;
  top: number;
  width: number;
  height: number;
}

/** Everything that the user has chosen about a fit. It is plain JSON, and is stored with recent results. */
export interface Settings extends Omit<ModelOptions, 'kind'> {
  kind: KindName;
  /** Where to fit, if not everywhere. */
  region?: Region;
}

export function defaultsFor(kind: KindName, channels: number): Settings {
  // A colour camera leaves one dimension for the residual of two stains, and nearly every slide has two.
  const sources = kind === 'stain' && channels === 3 ? 2 : undefined;
  return { kind, transfer: kinds[kind].transfer, sources };
}
