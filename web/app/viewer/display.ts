// How the user has chosen to see the pictures.
import { computed, signal } from '@preact/signals';
import { planeSize } from '../work/layout.ts';
import { preview } from '../work/preview.ts';
import { panelsAfter, panelsBefore } from './panels.ts';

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
  const { plane } = preview.value;
  const look = { equalContrast: equalContrast.value, band: band.value };
  return {
    before: panelsBefore(preview.value, look),
    after: panelsAfter(preview.value, look),
    surface: { ...planeSize(plane), mask: plane.mask },
  };
});
