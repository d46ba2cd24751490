// How the user has chosen to see the pictures.
import { computed, signal } from '@preact/signals';
import { kinds } from '../kinds/index.ts';
import { planeSize } from '../work/layout.ts';
import { preview } from '../work/preview.ts';
import { kindOf } from '../work/session.ts';

/** Doublings of the contrast. */
export const contrast = signal(0);
export const gain = computed(() => 2 ** contrast.value);
export const equalContrast = signal(true);
export const chosenBand = signal<number>();

/** The channel in view, where there are too many to show each. */
export const band = computed(() => {
  const count = preview.value?.plane.channels.length ?? 1;
  return Math.min(chosenBand.value ?? count >> 1, count - 1);
});

/** The panels of the plane in view. */
export const panels = computed(() => {
  if (!preview.value) return undefined;
  const { plane, separated, work } = preview.value;
  const { view } = kinds[kindOf(work)];
  if (view.type !== 'pictures') return undefined;
  const display = { equalContrast: equalContrast.value, band: band.value };
  return {
    before: view.before(preview.value, display),
    after: separated ? view.after(preview.value, separated, display) : [],
    surface: { ...planeSize(plane), mask: plane.mask },
  };
});
