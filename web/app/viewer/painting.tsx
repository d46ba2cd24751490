// The canvases of a pane: the plane or its overview, and over that any tiles.
import { useSignal } from '@preact/signals';
import { useEffect, useRef } from 'preact/hooks';
import type { Placement } from '../work/preview.ts';
import type { Rectangle } from '../work/windows.ts';
import { gain, type Scene, type Side, sceneOf } from './display.ts';
import { type Panel, paint } from './paint.ts';
import { tiles } from './tiles.ts';
import {
  cornersInView,
  fullSize,
  type Point,
  paneWidth,
  pixelsBetween,
  type Viewport,
  viewport,
  whole,
} from './viewport.ts';

/** The CSS that puts a box between two places of the plane. */
export function boxBetween(a: Point, b: Point, { x, y, width, height } = viewport.value) {
  const share = (length: number, span: number) => `${(100 * length) / span}%`;
  return {
    left: share(Math.min(a.x, b.x) - x, width),
    top: share(Math.min(a.y, b.y) - y, height),
    width: share(Math.abs(a.x - b.x), width),
    height: share(Math.abs(a.y - b.y), height),
  };
}

/** The pixels of a window that were asked for, among those that it holds. */
export const wantedPart = ({ wanted, held }: Placement): Rectangle => ({
  ...wanted,
  left: wanted.left - held.left,
  top: wanted.top - held.top,
});

/** The place in the plane of a corner between a scene's pixels. */
function placeOf({ window }: Scene, column: number, row: number): Point {
  const { across = 1, down = 1 } = window?.resolution ?? {};
  const { left = 0, top = 0 } = window?.held ?? {};
  return { x: ((left + column) * across) / fullSize.value.width, y: ((top + row) * down) / fullSize.value.height };
}

/** The most pixels that one canvas paints, which bounds the time that it takes. */
const pixelBudget = 2.2e6;

/** Paints an area, skipping pixels where it has at least twice as many across as `room`, and returns its corners. */
async function draw(
  canvas: HTMLCanvasElement,
  scene: Scene,
  panel: Panel,
  area: Rectangle,
  room: number,
): Promise<[Point, Point]> {
  const affordable = Math.ceil(Math.sqrt((area.width * area.height) / pixelBudget));
  const stride = Math.max(1, Math.floor(area.width / room), affordable);
  const image = await paint(panel, scene.surface, area, stride, gain.value);
  Object.assign(canvas, { width: image.width, height: image.height }).getContext('2d')?.putImageData(image, 0, 0);
  const [right, bottom] = [area.left + image.width * stride, area.top + image.height * stride];
  return [placeOf(scene, area.left, area.top), placeOf(scene, right, bottom)];
}

/** A pixel that covers this many of the screen's is drawn as a square, and not blurred. */
const leastSquare = 4;

interface CanvasProps {
  scene: Scene;
  panel: Panel;
  area: Rectangle;
  /** The screen's pixels across the area. */
  room: number;
  view: Viewport;
}

/** The last painting moves with the view at once, and is replaced when the next is ready. */
function Canvas({ scene, panel, area, room, view }: CanvasProps) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const queue = useRef(Promise.resolve());
  const corners = useSignal<[Point, Point]>();
  useEffect(() => {
    let wanted = room > 0;
    queue.current = queue.current.then(async () => {
      if (wanted && canvas.current) corners.value = await draw(canvas.current, scene, panel, area, room);
    });
    return () => {
      wanted = false;
    };
  }, [panel, JSON.stringify(area), room, gain.value]);
  const magnified = (paneWidth.value * devicePixelRatio) / (view.width * fullSize.value.width) >= leastSquare;
  const imageRendering = magnified && (scene.window?.resolution.across ?? 1) === 1 ? 'pixelated' : 'auto';
  return <canvas ref={canvas} style={corners.value && { ...boxBetween(...corners.value, view), imageRendering }} />;
}

/** All of a plane, whatever part is in view. */
export function Thumbnail({ scene, panel, width }: { scene: Scene; panel: Panel; width: number }) {
  const area = pixelsBetween({ x: 0, y: 0 }, { x: 1, y: 1 }, scene.surface);
  return <Canvas scene={scene} panel={panel} area={area} room={width * devicePixelRatio} view={whole} />;
}

/** One of a scene's panels, by its place on its side. */
export function Painting({ scene, side, index }: { scene: Scene; side: Side; index: number }) {
  const view = viewport.value;
  const panel = scene[side][index];
  if (!panel) return null;
  // An overview's last pixels may reach beyond the plane.
  const end = placeOf(scene, scene.surface.width, scene.surface.height);
  const inScene = ({ x, y }: Point) => ({ x: x / end.x, y: y / end.y });
  const [from, to] = cornersInView();
  const inView = pixelsBetween(inScene(from), inScene(to), scene.surface);
  const room = (paneWidth.value * devicePixelRatio) / Math.max(view.width, 1);
  return (
    <>
      <Canvas scene={scene} panel={panel} area={inView} room={room} view={view} />
      {tiles.value.map(({ key, preview }) => {
        const tile = sceneOf(preview);
        const part = tile[side][index];
        if (!part || !tile.window) return null;
        const area = wantedPart(tile.window);
        return <Canvas key={key} scene={tile} panel={part} area={area} room={area.width} view={view} />;
      })}
    </>
  );
}
