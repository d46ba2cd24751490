import type { Scene } from './display.ts';
import { boxBetween, Thumbnail } from './painting.tsx';
import { centreOn, cornersInView, fullSize, whole } from './viewport.ts';

/** The longer side, in the pixels of CSS. */
const side = 120;

function goTo({ currentTarget, clientX, clientY, buttons }: PointerEvent & { currentTarget: HTMLElement }): void {
  const { left, top, width, height } = currentTarget.getBoundingClientRect();
  if (buttons === 1) centreOn({ x: (clientX - left) / width, y: (clientY - top) / height });
}

/** A large picture in small, with the part in view outlined. A click or a drag moves the view, as keys do in a pane. */
export function Locator({ scene }: { scene: Scene }) {
  const { width, height } = fullSize.value;
  const scale = side / Math.max(width, height);
  const [panel] = scene.before;
  return (
    <div
      class="locator"
      role="img"
      aria-label="Where the view lies in the whole picture"
      style={{ width: `${scale * width}px`, height: `${scale * height}px` }}
      onPointerDown={goTo}
      onPointerMove={goTo}
    >
      {panel && <Thumbnail scene={scene} panel={panel} width={scale * width} />}
      <div style={boxBetween(...cornersInView(), whole)} />
    </div>
  );
}
