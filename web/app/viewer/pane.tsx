import { useSignal } from '@preact/signals';
import type { ComponentChildren } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { gestures, keyboardHelp } from './gestures.ts';
import { gain } from './look.ts';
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
const pixelBudget = 1.2e6;

/** Paints the part in view, at no more pixels than the screen has for it. */
function draw(canvas: HTMLCanvasElement, panel: Panel, surface: Surface): void {
  const { x, y, span } = viewport.value;
  const area = pixelsBetween({ x, y }, { x: x + span, y: y + span }, surface);
  const shownWidth = (canvas.parentElement?.clientWidth || 1) * devicePixelRatio;
  const stride = Math.max(
    1,
    Math.floor(area.width / shownWidth),
    Math.ceil(Math.sqrt((area.width * area.height) / pixelBudget)),
  );
  const image = paint(panel, surface, area, stride, gain.value);
  Object.assign(canvas, { width: image.width, height: image.height }).getContext('2d')?.putImageData(image, 0, 0);
  const place = (left: number, top: number) => ({ x: left / surface.width, y: top / surface.height });
  Object.assign(
    canvas.style,
    boxBetween(place(area.left, area.top), place(area.left + image.width * stride, area.top + image.height * stride)),
  );
  canvas.style.imageRendering = shownWidth >= 4 * area.width ? 'pixelated' : 'auto';
}

function Painting({ panel, surface }: { panel: Panel; surface: Surface }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [view, brightness] = [viewport.value, gain.value];
  useEffect(() => {
    const element = canvas.current;
    if (!element?.parentElement) return;
    // Each pane paints in a task of its own. The observer also reports once at the start.
    let timer: ReturnType<typeof setTimeout>;
    const resized = new ResizeObserver(() => {
      clearTimeout(timer);
      timer = setTimeout(() => draw(element, panel, surface));
    });
    resized.observe(element.parentElement);
    return () => resized.disconnect();
  }, [panel, surface, view, brightness]);
  return <canvas ref={canvas} />;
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
