// From places in the viewer to regions of the data.
import { computed } from '@preact/signals';
import { takeWhiteFrom } from '../work/priors/white.ts';
import { planeIndex } from '../work/session.ts';
import type { Region } from '../work/settings.ts';
import { fullSize, marked, type Point, pixelsBetween, tool } from './viewport.ts';

const regionBetween = (a: Point, b: Point): Region => ({
  plane: planeIndex.value,
  ...pixelsBetween(a, b, fullSize.value),
});

export const markedRegion = computed(() => marked.value && regionBetween(...marked.value));

/** Turns the marking tool on from elsewhere in the page. */
export function startMarking(): void {
  tool.value = 'mark';
  document.querySelector<HTMLElement>('.pane')?.focus();
}

/** Hands on the marked region, and puts the tool away. */
export function withMark(action: (region: Region) => void): void {
  if (markedRegion.value) action(markedRegion.value);
  marked.value = undefined;
  tool.value = 'move';
}

/** White is the mean of the pixels within this distance of a click, since one alone is noisy. */
const whiteRadius = 2;

export function pickWhite({ x, y }: Point): void {
  const [dx, dy] = [whiteRadius / fullSize.value.width, whiteRadius / fullSize.value.height];
  void takeWhiteFrom(regionBetween({ x: Math.max(x - dx, 0), y: Math.max(y - dy, 0) }, { x: x + dx, y: y + dy }));
  tool.value = 'move';
}
