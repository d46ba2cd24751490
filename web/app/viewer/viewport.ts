// What every pane shares: the part of the plane in view, the pointer and the tool. A place is in shares of the sides.
import { batch, computed, signal } from '@preact/signals';
import { planeSize } from '../work/layout.ts';
import { currentInput } from '../work/session.ts';
import { hasLargePlanes } from '../work/windows.ts';

export interface Point {
  x: number;
  y: number;
}

/** The part in view: its top left corner, and the share of each side that it spans. It may reach beyond the plane. */
export interface Viewport extends Point {
  width: number;
  height: number;
}

export const whole: Viewport = { x: 0, y: 0, width: 1, height: 1 };
export const middle: Point = { x: 0.5, y: 0.5 };

/** The plane's own pixels, at full resolution. */
export const fullSize = computed(() => planeSize(currentInput.value?.description ?? {}));

/** A large picture is mostly seen in parts, so its panes have this shape and not the picture's. */
const fieldShape = 4 / 3;

/** A pane's width over its height. */
export const paneShape = computed(() =>
  currentInput.value && hasLargePlanes(currentInput.value) ? fieldShape : fullSize.value.width / fullSize.value.height,
);
/** The width of a pane, in the pixels of CSS. All are alike. */
export const paneWidth = signal(0);

/** It is 1 where the whole plane just fits in a pane. */
export const magnification = signal(1);
const centre = signal(middle);

export const clamp = (value: number, low: number, high: number): number => Math.min(Math.max(value, low), high);

export const viewport = computed((): Viewport => {
  const wider = paneShape.value / (fullSize.value.width / fullSize.value.height);
  const [width, height] = [Math.max(wider, 1) / magnification.value, Math.max(1 / wider, 1) / magnification.value];
  const start = (at: number, span: number) => (span > 1 ? (1 - span) / 2 : clamp(at - span / 2, 0, 1 - span));
  return { x: start(centre.value.x, width), y: start(centre.value.y, height), width, height };
});

export const pointer = signal<Point>();
export const tool = signal<'move' | 'mark' | 'white'>('move');
/** Two opposite corners of the marked rectangle. */
export const marked = signal<[Point, Point]>();

/** The place in the plane that is nearest to a place in a pane. */
export function inPlane(inPane: Point): Point {
  const { x, y, width, height } = viewport.value;
  return { x: clamp(x + clamp(inPane.x, 0, 1) * width, 0, 1), y: clamp(y + clamp(inPane.y, 0, 1) * height, 0, 1) };
}

/** The top left and the bottom right corner of the part in view. */
export const cornersInView = (): [Point, Point] => [inPlane({ x: 0, y: 0 }), inPlane({ x: 1, y: 1 })];

export function centreOn(place: Point): void {
  centre.value = place;
}

/** Moves the view by shares of a pane. */
export function pan(right: number, down: number): void {
  const { x, y, width, height } = viewport.value;
  centreOn({ x: x + (0.5 + right) * width, y: y + (0.5 + down) * height });
}

/** Zooming in ends when about this many pixels fill a pane from side to side. */
const fewestPixels = 8;

/** Zooms, and keeps a place of the pane still. */
export function zoom(factor: number, about = middle): void {
  const still = inPlane(about);
  const most = Math.max(fullSize.value.width, fullSize.value.height, fewestPixels) / fewestPixels;
  batch(() => {
    magnification.value = clamp(magnification.value * factor, 1, most);
    const { width, height } = viewport.value;
    centreOn({ x: still.x + (0.5 - about.x) * width, y: still.y + (0.5 - about.y) * height });
  });
}

export function showAll(): void {
  magnification.value = 1;
}

export function resetViewport(): void {
  batch(() => {
    showAll();
    tool.value = 'move';
    pointer.value = marked.value = undefined;
  });
}

/** The whole pixels between two places of a plane. There is at least one. */
export function pixelsBetween(a: Point, b: Point, plane: { width: number; height: number }) {
  function range(from: number, to: number, length: number): [first: number, count: number] {
    const first = Math.min(Math.floor(Math.min(from, to) * length), length - 1);
    return [first, clamp(Math.ceil(Math.max(from, to) * length) - first, 1, length - first)];
  }
  const [[left, width], [top, height]] = [range(a.x, b.x, plane.width), range(a.y, b.y, plane.height)];
  return { left, top, width, height };
}
