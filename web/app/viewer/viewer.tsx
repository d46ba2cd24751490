import './viewer.css';
import { useLayoutEffect } from 'preact/hooks';
import type { PictureView } from '../kinds/kind.ts';
import { Disclosure } from '../ui/actions.tsx';
import { useAsync } from '../ui/async.ts';
import { Notice, Segmented, Select } from '../ui/controls.tsx';
import { capitalised } from '../ui/format.ts';
import type { Preview } from '../work/preview.ts';
import { needsWholePlane } from '../work/window-model.ts';
import { choices, choose } from './choices.ts';
import { type Scene, type Side, sceneOf } from './display.ts';
import { Locator } from './locator.tsx';
import { ComparePane, Pane } from './pane.tsx';
import { Readout } from './readout.tsx';
import { followView, tilesAwaited } from './tiles.ts';
import { Adjustments, ToolBar, ToolHelp } from './tools.tsx';
import { ViewChoice } from './view-choice.tsx';
import { paneShape, resetViewport, tool } from './viewport.ts';

/** The most panes of sources that stand side by side. Any others can be chosen in the comparison. */
const mostPanes = 22;
/** The most panes in a row. More than these are split over further rows. */
const mostAcross = 6;

/** The channels stand in one row, above their sources. One or two pictures with more sources share a row with them. */
function Gallery({ scene }: { scene: Scene }) {
  const { before, after } = scene;
  const total = before.length + Math.min(after.length, mostPanes);
  const inRows = before.length > 2 || (before.length === 2 && after.length <= 2);
  const widest = inRows ? Math.max(before.length, after.length) : Math.ceil(total / 2);
  const across = widest <= mostAcross ? Math.max(widest, 2) : Math.min(Math.ceil(widest / 2), mostAcross - 1);
  return (
    <>
      <div class="gallery" style={{ '--across': across }}>
        {before.map((_, i) => (
          <Pane key={`before ${i}`} scene={scene} side="before" index={i} />
        ))}
        {after.slice(0, mostPanes).map((_, i) => (
          <Pane key={`after ${i}`} scene={scene} side="after" index={i} opensRow={inRows && i === 0} />
        ))}
      </div>
      {after.length > mostPanes && (
        <p class="muted">
          The pictures after {after[mostPanes - 1]?.name} are not shown here. Choose “Compare” to see them.
        </p>
      )}
    </>
  );
}

function Comparison({ scene }: { scene: Scene }) {
  const chosen = (side: Side) => Math.min(choices.value?.[side] ?? 0, scene[side].length - 1);
  const select = (side: Side) => (
    <Select
      label={capitalised(side)}
      value={chosen(side)}
      choices={scene[side].map(({ name }, i) => [i, name] as const)}
      onChange={(i) => choose({ [side]: i })}
    />
  );
  return (
    <>
      <ComparePane scene={scene} before={chosen('before')} after={chosen('after')} />
      <div class="row spread sides">
        {select('before')}
        {select('after')}
      </div>
    </>
  );
}

function LookControls(shown: Preview) {
  const loaded = useAsync(() => import('./look-controls.tsx'), []);
  return loaded ? <loaded.LookControls {...shown} /> : null;
}

function RegionSummary(shown: Preview) {
  const loaded = useAsync(() => import('./region-summary.tsx'), []);
  return loaded ? <loaded.RegionSummary {...shown} /> : null;
}

const modes = [
  ['compare', 'Compare'],
  ['all', 'Side by side'],
] as const;

/** The pictures before and after. All panes pan and zoom together. */
export function Viewer({ shown, view }: { shown: Preview; view: PictureView }) {
  useLayoutEffect(() => {
    resetViewport();
    return followView();
  }, []);
  const scene = sceneOf(shown);
  const mode = choices.value?.mode ?? view.startsWith;
  const { result } = shown.work;
  return (
    <section
      class="card stack"
      aria-label="Viewer"
      aria-busy={tilesAwaited.value > 0}
      style={{ '--shape': paneShape.value }}
    >
      <div class="row spread">
        <Segmented label="View" value={mode} choices={modes} onChange={(mode) => choose({ mode })} />
        <ViewChoice {...shown.work} />
        <ToolBar />
      </div>
      <ToolHelp {...view} />
      {shown.window && result && needsWholePlane(result) && (
        <Notice tone="warn">
          This picture is shown in tiles, without the corrections that need all of it. The sources that you download
          have them.
        </Notice>
      )}
      {mode === 'compare' && scene.before.length > 0 && scene.after.length > 0 ? (
        <Comparison scene={scene} />
      ) : (
        <Gallery scene={scene} />
      )}
      <div class="under-panes">
        <div class="stack">
          <Adjustments {...view} />
          <Readout {...shown} />
        </div>
        {shown.window && <Locator scene={scene} />}
      </div>
      {tool.value === 'mark' && <RegionSummary {...shown} />}
      <Disclosure title="Colours and levels">
        <LookControls {...shown} />
      </Disclosure>
    </section>
  );
}
