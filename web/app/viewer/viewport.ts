// What every pane shares: the part of the plane in view, the pointer and the tool. Places are shares of the plane's sides.
import { batch, signal } from '@preact/signals';

export interface Point {
  x: number;
  y: number;
}

/** The part in view: its top left corner, and the share of each side that it spans. */
export interface Viewport extends Point {
  span: number;
}

export const whole: Viewport = { x: 0, y: 0, span: 1 };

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

/** Zooms, and keeps a place of the pane still. */
export function zoom(factor: number, about = middle): void {
  const still = inPlane(about);
  const span = clamp(viewport.value.span / factor, 1 / 256, 1);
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
