import type { KindBehaviour } from './kind.ts';
import { everydayPictures, everydayView } from './shared.ts';

export const photographs: KindBehaviour = {
  ...everydayPictures,
  meaning: 'The camera’s sRGB curve is undone first.',
  view: everydayView,
};
