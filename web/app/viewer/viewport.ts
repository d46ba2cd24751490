// What every pane shares: the part of the plane in view, the pointer and the tool. Places are shares of the plane's sides.
import { batch, computed, signal } from '@preact/signals';
import { planeSize } from '../work/layout.ts';
import { currentInput } from '../work/session.ts';

export interface Point {
  x: number;
  y: number;
}

/** The part in view: its top left corner, and the share of each side that it spans. */
export interface Viewport extends Point {
  span: number;
}

export const whole: Viewport = { x: 0, y: 0, span: 1 };

/** The plane's own pixels, at full resolution. */
export const fullSize = computed(() => planeSize(currentInput.value?.description ?? {}));
/** The width of a pane, in the pixels of CSS. All are alike. */
export const paneWidth = signal(0);

export const viewport = signal(whole);
export const pointer = signal<Point>();
export const tool = signal<'move' | 'mark' | 'white'>('move');
/** Two opposite corners of the marked rectangle. */
export const marked = signal<[Point, Point]>();

export const clamp = (value: number, low: number, high: number): number => Math.min(Math.max(value, low), high);

function show({ x, y, span }: Viewport): void {
  viewport.value = { x: clamp(x, 0, 1 - span), y: clamp(y, 0, 1 - span), span };
}

export const middle: Point = { x: 0.5, y: 0.5 };

/** The place in the plane of a place in a pane. */
export function inPlane(inPane: Point): Point {
  const { x, y, span } = viewport.value;
  return { x: x + clamp(inPane.x, 0, 1) * span, y: y + clamp(inPane.y, 0, 1) * span };
}

/** Moves the view by shares of a pane. */
export function pan(right: number, down: number): void {
  const { x, y, span } = viewport.value;
  show({ x: x + right * span, y: y + down * span, span });
}

export function centreOn({ x, y }: Point): void {
  const { span } = viewport.value;
  show({ x: x - span / 2, y: y - span / 2, span });
}

/** Zooming in ends when the longer side of a pane shows this many pixels. */
const fewestPixels = 8;

/** Zooms, and keeps a place of the pane still. */
export function zoom(factor: number, about = middle): void {
  const still = inPlane(about);
  const { width, height } = fullSize.value;
  const span = clamp(viewport.value.span / factor, fewestPixels / Math.max(width, height), 1);
  show({ x: still.x - about.x * span, y: still.y - about.y * span, span });
}

export function resetViewport(): void {
  batch(() => {
    viewport.value = whole;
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
