import { useSignal } from '@preact/signals';
import type { ComponentChildren } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { gain } from './display.ts';
import { gestures, keyboardHelp } from './gestures.ts';
import { type Panel, paint, type Surface } from './paint.ts';
import { marked, type Point, pixelsBetween, pointer, tool, viewport } from './viewport.ts';

/** The CSS that puts a box between two places of the plane. */
function boxBetween(a: Point, b: Point) {
  const { x, y, span } = viewport.value;
  const share = (length: number) => `${(100 * length) / span}%`;
  return {
    left: share(Math.min(a.x, b.x) - x),
    top: share(Math.min(a.y, b.y) - y),
    width: share(Math.abs(a.x - b.x)),
    height: share(Math.abs(a.y - b.y)),
  };
}

/** The most pixels that one pane paints, which bounds the time that it takes. */
const pixelBudget = 2.2e6;

/** Paints the part in view, at no more pixels than the screen has for it, and returns that part's corners. */
async function draw(canvas: HTMLCanvasElement, panel: Panel, surface: Surface): Promise<[Point, Point]> {
  const { x, y, span } = viewport.value;
  const area = pixelsBetween({ x, y }, { x: x + span, y: y + span }, surface);
  const shownWidth = (canvas.parentElement?.clientWidth || 1) * devicePixelRatio;
  const affordable = Math.ceil(Math.sqrt((area.width * area.height) / pixelBudget));
  const stride = Math.max(1, Math.floor(area.width / shownWidth), affordable);
  const image = await paint(panel, surface, area, stride, gain.value);
  Object.assign(canvas, { width: image.width, height: image.height }).getContext('2d')?.putImageData(image, 0, 0);
  canvas.style.imageRendering = shownWidth >= 4 * area.width ? 'pixelated' : 'auto';
  const place = (right: number, down: number) => ({
    x: (area.left + right * stride) / surface.width,
    y: (area.top + down * stride) / surface.height,
  });
  return [place(0, 0), place(image.width, image.height)];
}

/** The last painting moves with the view at once, and is replaced when the next is ready. */
function Painting({ panel, surface }: { panel: Panel; surface: Surface }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const queue = useRef(Promise.resolve());
  const corners = useSignal<[Point, Point]>();
  const [view, brightness] = [viewport.value, gain.value];
  useEffect(() => {
    const element = canvas.current;
    if (!element?.parentElement) return;
    let wanted = true;
    // The observer also reports once at the start.
    const resized = new ResizeObserver(() => {
      queue.current = queue.current.then(async () => {
        if (wanted) corners.value = await draw(element, panel, surface);
      });
    });
    resized.observe(element.parentElement);
    return () => {
      wanted = false;
      resized.disconnect();
    };
  }, [panel, surface, view, brightness]);
  return <canvas ref={canvas} style={corners.value && boxBetween(...corners.value)} />;
}

function Marks() {
  return (
    <>
      {marked.value && <div class="region" style={boxBetween(...marked.value)} />}
      {pointer.value && <div class="cursor" style={boxBetween(pointer.value, pointer.value)} />}
    </>
  );
}

interface FrameProps {
  label: string;
  surface: Surface;
  flipped?: boolean;
  children: ComponentChildren;
}

function Frame({ label, surface, flipped = false, children }: FrameProps) {
  const holdsTouch = tool.value !== 'move' || viewport.value.span < 1;
  return (
    <div
      class={`pane ${tool.value} ${flipped ? 'flipped' : ''} ${holdsTouch ? 'holds-touch' : ''}`}
      style={{ aspectRatio: `${surface.width} / ${surface.height}` }}
      role="application"
      aria-label={label}
      aria-description={keyboardHelp}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the pane takes keys
      tabIndex={0}
      {...gestures(flipped)}
    >
      {children}
      <Marks />
    </div>
  );
}

export function Pane({
  panel,
  surface,
  side,
  opensRow,
}: {
  panel: Panel;
  surface: Surface;
  side: string;
  opensRow?: boolean;
}) {
  return (
    <figure class={opensRow ? 'opens-row' : undefined}>
      <Frame label={`${side}: ${panel.name}`} surface={surface} flipped={panel.flipped}>
        <Painting panel={panel} surface={surface} />
      </Frame>
      <figcaption>
        <span class="muted">{side}</span> {panel.swatch && <span class="swatch" style={{ background: panel.swatch }} />}{' '}
        {panel.name}
      </figcaption>
    </figure>
  );
}

/** One pane with a divider to drag: `before` on its left, and `after` on its right. */
export function ComparePane({ before, after, surface }: { before: Panel; after: Panel; surface: Surface }) {
  const divider = useSignal(50);
  const hidden = after.flipped ? `0 ${divider.value}% 0 0` : `0 0 0 ${divider.value}%`;
  return (
    <div class="compare" style={{ '--shape': surface.width / surface.height, '--divider': `${divider.value}%` }}>
      <Frame label={`${before.name} before, and ${after.name} after`} surface={surface} flipped={after.flipped}>
        <Painting panel={before} surface={surface} />
        <div class="after" style={{ clipPath: `inset(${hidden})` }}>
          <Painting panel={after} surface={surface} />
        </div>
      </Frame>
      <span class="tag">Before</span>
      <span class="tag">After</span>
      <input
        type="range"
        aria-label="Divider between before and after"
        step={0.5}
        value={divider.value}
        onInput={(event) => (divider.value = event.currentTarget.valueAsNumber)}
      />
    </div>
  );
}
