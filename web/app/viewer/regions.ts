// From places in the viewer to regions of the data.

import { planeSize } from '../work/layout.ts';
import { planeIndex, work } from '../work/session.ts';
import type { Region } from '../work/settings.ts';
import { takeWhiteFrom } from '../work/white.ts';
import { marked, type Point, pixelsBetween, tool } from './viewport.ts';

const size = () => planeSize(work.value?.input.description ?? {});

const regionBetween = (a: Point, b: Point): Region => ({ plane: planeIndex.value, ...pixelsBetween(a, b, size()) });

/** Hands on the marked region, and puts the tool away. */
export function withMark(action: (region: Region) => void): void {
  if (marked.value) action(regionBetween(...marked.value));
  marked.value = undefined;
  tool.value = 'move';
}

/** White is the mean of the pixels within this distance of a click, since one alone is noisy. */
const whiteRadius = 2;

export function pickWhite({ x, y }: Point): void {
  const [dx, dy] = [whiteRadius / size().width, whiteRadius / size().height];
  void takeWhiteFrom(regionBetween({ x: Math.max(x - dx, 0), y: Math.max(y - dy, 0) }, { x: x + dx, y: y + dy }));
  tool.value = 'move';
}
