import { type Kind, type KindTraits, kinds as traits } from '../../lib/index.ts';
import { fluorescence } from './fluorescence.ts';
import type { KindBehaviour } from './kind.ts';
import { page } from './page.ts';
import { photographs } from './photographs.ts';
import { pictures } from './pictures.ts';
import { signals } from './signals.ts';
import { spectra } from './spectra.ts';
import { spectralImage } from './spectral-image.ts';
import { stains } from './stains.ts';

const behaviours: Record<Kind, KindBehaviour> = {
  fluorescence,
  stains,
  'spectral-image': spectralImage,
  photographs,
  page,
  pictures,
  spectra,
  signals,
};

/** Every kind of data: what the library says of it, and how the page behaves for it. */
export const kinds = Object.fromEntries(traits.map((row) => [row.name, { ...row, ...behaviours[row.name] }])) as Record<
  Kind,
  KindTraits & KindBehaviour
>;

export const isPictureKind = (kind: Kind): boolean => kinds[kind].view.type === 'pictures';
