import { useSignal } from '@preact/signals';
import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { capitalised } from '../ui/format.ts';
import type { Scene, Side } from './display.ts';
import { gestures, keyboardHelp } from './gestures.ts';
import { boxBetween, Painting } from './painting.tsx';
import { ScaleBar } from './scale-bar.tsx';
import { visible } from './swatches.ts';
import { magnification, marked, paneShape, paneWidth, pointer, tool } from './viewport.ts';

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
  flipped?: boolean;
  children: ComponentChildren;
}

function Frame({ label, flipped = false, children }: FrameProps) {
  const frame = useRef<HTMLDivElement>(null);
  // Until then, `paneWidth` is that of the panes before, and each small pane would be painted as large as those.
  const isMeasured = useSignal(false);
  useLayoutEffect(() => {
    const resized = new ResizeObserver(() => {
      paneWidth.value = frame.current?.clientWidth || paneWidth.value;
      isMeasured.value = true;
    });
    if (frame.current) resized.observe(frame.current);
    return () => resized.disconnect();
  }, []);
  const holdsTouch = tool.value !== 'move' || magnification.value > 1;
  return (
    <div
      ref={frame}
      class={`pane ${tool.value} ${flipped ? 'flipped' : ''} ${holdsTouch ? 'holds-touch' : ''}`}
      style={{ aspectRatio: `${paneShape.value}` }}
      role="application"
      aria-label={label}
      aria-description={keyboardHelp}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the pane takes keys
      tabIndex={0}
      {...gestures(flipped)}
    >
      {isMeasured.value && children}
      <Marks />
    </div>
  );
}

interface PaneProps {
  scene: Scene;
  side: Side;
  index: number;
  opensRow?: boolean;
}

/** The first pane of each side has the scale bar. */
export function Pane({ scene, side, index, opensRow }: PaneProps) {
  const { name, flipped, swatch } = scene[side][index] ?? {};
  return (
    <figure class={opensRow ? 'opens-row' : undefined}>
      <Frame label={`${capitalised(side)}: ${name}`} flipped={flipped}>
        <Painting scene={scene} side={side} index={index} />
        {index === 0 && <ScaleBar />}
      </Frame>
      <figcaption>
        <span class="muted">{capitalised(side)}</span>{' '}
        {swatch && <span class="swatch" style={{ background: visible(swatch) }} />} {name}
      </figcaption>
    </figure>
  );
}

/** One pane with a divider to drag: a panel from before on its left, and one from after on its right. */
export function ComparePane({ scene, before, after }: { scene: Scene; before: number; after: number }) {
  const divider = useSignal(50);
  const { name, flipped } = scene.after[after] ?? {};
  const hidden = flipped ? `0 ${divider.value}% 0 0` : `0 0 0 ${divider.value}%`;
  return (
    <div class="compare" style={{ '--divider': `${divider.value}%` }}>
      <Frame label={`${scene.before[before]?.name} before, and ${name} after`} flipped={flipped}>
        <Painting scene={scene} side="before" index={before} />
        <div class="after" style={{ clipPath: `inset(${hidden})` }}>
          <Painting scene={scene} side="after" index={after} />
        </div>
        <ScaleBar />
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
