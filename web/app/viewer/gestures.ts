// What the pointer and the keyboard do in a pane.
import { pickWhite } from './regions.ts';
import { inPlane, marked, middle, type Point, pan, pointer, showAll, tool, zoom } from './viewport.ts';

type On<E extends Event> = E & { currentTarget: HTMLElement };

const arrows: Record<string, [right: number, down: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** Where the fingers or the mouse that are down last were, in their pane. */
const pressed = new Map<number, Point>();

/** The place in the pane that the arrow keys move. The view follows it at the edges. */
let cursor = middle;

function applyTool(at: Point): void {
  if (tool.value === 'white') pickWhite(at);
  else if (tool.value === 'mark') marked.value = [at, at];
}

function stretchMark(to: Point): void {
  if (marked.value) marked.value = [marked.value[0], to];
}

function drag(id: number, from: Point, to: Point): void {
  const other = [...pressed].find(([each]) => each !== id)?.[1];
  const apart = (a: Point, b: Point) => Math.hypot(a.x - b.x, a.y - b.y);
  if (other) zoom(apart(to, other) / apart(from, other) || 1, other);
  else if (tool.value === 'mark') stretchMark(inPlane(to));
  else pan(from.x - to.x, from.y - to.y);
}

/** An arrow key moves the cursor by this share of a pane. */
const keyStep = 1 / 20;
/** The turn of the wheel, in pixels, that zooms by a factor of e. A pinch on a touchpad reports smaller turns. */
const [wheelPixels, pinchPixels] = [400, 120];
const keyZoom = 1.5;

function moveCursor(right: number, down: number, stretching: boolean): void {
  const [x, y] = [cursor.x + right * keyStep, cursor.y + down * keyStep];
  const staysInside = Math.min(x, y, 1 - x, 1 - y) > keyStep / 2;
  if (staysInside) cursor = { x, y };
  else pan(right * keyStep, down * keyStep);
  if (stretching && tool.value === 'mark') stretchMark(inPlane(cursor));
}

export const keyboardHelp =
  'Arrow keys move the cursor, plus and minus zoom, and 0 shows everything. Enter picks white or starts a region, and Shift with the arrows stretches the region.';

/** The event handlers of a pane, which may be drawn mirrored. */
export function gestures(flipped: boolean) {
  function placeOf({ currentTarget, clientX, clientY }: On<MouseEvent>): Point {
    const { left, top, width, height } = currentTarget.getBoundingClientRect();
    const x = (clientX - left) / width;
    return { x: flipped ? 1 - x : x, y: (clientY - top) / height };
  }
  const release = (event: PointerEvent) => void pressed.delete(event.pointerId);
  return {
    onPointerDown(event: On<PointerEvent>) {
      if (event.button !== 0) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      pressed.set(event.pointerId, placeOf(event));
      pointer.value = inPlane(placeOf(event));
      applyTool(pointer.value);
    },
    onPointerMove(event: On<PointerEvent>) {
      const [from, to] = [pressed.get(event.pointerId), placeOf(event)];
      if (from) {
        drag(event.pointerId, from, to);
        pressed.set(event.pointerId, to);
      }
      pointer.value = inPlane(to);
    },
    onPointerUp: release,
    onPointerCancel: release,
    onPointerLeave({ pointerType }: PointerEvent) {
      if (pointerType === 'mouse') pointer.value = undefined;
    },
    onDblClick: (event: On<MouseEvent>) => zoom(2, placeOf(event)),
    onWheel(event: On<WheelEvent>) {
      // The wheel scrolls the page until a pane has been clicked. A pinch on a touchpad comes with the Control key.
      if (!event.ctrlKey && document.activeElement !== event.currentTarget) return;
      event.preventDefault();
      zoom(Math.exp(-event.deltaY / (event.ctrlKey ? pinchPixels : wheelPixels)), placeOf(event));
    },
    onKeyDown(event: KeyboardEvent) {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      const arrow = arrows[event.key];
      if (arrow) moveCursor(flipped ? -arrow[0] : arrow[0], arrow[1], event.shiftKey);
      else if (event.key === '+' || event.key === '=') zoom(keyZoom, cursor);
      else if (event.key === '-') zoom(1 / keyZoom, cursor);
      else if (event.key === '0') showAll();
      else if (event.key === 'Enter') applyTool(inPlane(cursor));
      else return;
      event.preventDefault();
      pointer.value = inPlane(cursor);
    },
  };
}
