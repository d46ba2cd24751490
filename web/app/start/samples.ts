import type { ExampleName, Kind } from '../../lib/index.ts';

export interface Sample {
  name: ExampleName;
  title: string;
  about: string;
  kind: Kind;
}

export const samples: Sample[] = [
  { name: 'cells', kind: 'fluorescence', title: 'Cells', about: 'Four dyes that bleed through' },
  { name: 'stain', kind: 'stains', title: 'Stained tissue', about: 'Haematoxylin and eosin' },
  { name: 'scene', kind: 'spectral-image', title: 'Aerial scene', about: 'Materials in 61 bands' },
  { name: 'glass', kind: 'photographs', title: 'Through a window', about: 'A view and a reflection' },
  { name: 'pictures', kind: 'pictures', title: 'Mixed pictures', about: 'Three, laid over each other' },
  { name: 'spectra', kind: 'spectra', title: 'Raman spectra', about: 'Ten blends, none of them pure' },
  { name: 'sounds', kind: 'signals', title: 'Sounds', about: 'A tune, a drum and a bird' },
  { name: 'sensors', kind: 'signals', title: 'Bent sensors', about: 'Mixed, and then distorted' },
];
