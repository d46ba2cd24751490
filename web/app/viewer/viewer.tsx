import './viewer.css';
import { useSignal } from '@preact/signals';
import { useLayoutEffect } from 'preact/hooks';
import type { PictureView } from '../kinds/kind.ts';
import { Segmented, Select } from '../ui/controls.tsx';
import { chosenBand, contrast, panels } from './display.ts';
import type { Panel, Surface } from './paint.ts';
import { ComparePane, Pane } from './pane.tsx';
import { Readout } from './readout.tsx';
import { Adjustments, ToolBar, ToolHelp } from './tools.tsx';
import { resetViewport } from './viewport.ts';

interface Sides {
  before: Panel[];
  after: Panel[];
  surface: Surface;
}

/** Any others can be chosen in the comparison. */
const mostPanes = 22;

/** Equal numbers of panes stand in two rows, each above its like. A lone mixture shares its row with the sources. */
function Gallery({ before, after, surface }: Sides) {
  const total = before.length + Math.min(after.length, mostPanes);
  const inRows = before.length > 2 || before.length >= after.length;
  const widest = inRows ? Math.max(before.length, after.length) : Math.ceil(total / 2);
  const across = widest <= 6 ? Math.max(widest, 2) : Math.min(Math.ceil(widest / 2), 5);
  return (
    <div class="gallery" style={{ '--across': across, '--shape': surface.width / surface.height }}>
      {before.map((panel, i) => (
        <Pane key={`before ${i}`} panel={panel} surface={surface} side="Before" />
      ))}
      {after.slice(0, mostPanes).map((panel, i) => (
        <Pane key={`after ${i}`} panel={panel} surface={surface} side="After" opensRow={inRows && i === 0} />
      ))}
    </div>
  );
}

function Comparison({ before, after, surface }: Sides) {
  const [left, right] = [useSignal(0), useSignal(0)];
  const [shownBefore, shownAfter] = [before[left.value] ?? before[0], after[right.value] ?? after[0]];
  const choices = (list: Panel[]) => list.map(({ name }, i) => [i, name] as const);
  if (!shownBefore || !shownAfter) return null;
  return (
    <>
      <ComparePane before={shownBefore} after={shownAfter} surface={surface} />
      <div class="row spread sides">
        <Select
          label="Before"
          value={before.indexOf(shownBefore)}
          choices={choices(before)}
          onChange={(i) => (left.value = i)}
        />
        <Select
          label="After"
          value={after.indexOf(shownAfter)}
          choices={choices(after)}
          onChange={(i) => (right.value = i)}
        />
      </div>
    </>
  );
}

const modes = [
  ['compare', 'Compare'],
  ['all', 'Side by side'],
] as const;

/** The pictures before and after. All panes pan and zoom together. */
export function Viewer({ view }: { view: PictureView }) {
  const chosen = useSignal<'compare' | 'all'>();
  useLayoutEffect(() => {
    resetViewport();
    contrast.value = 0;
    chosenBand.value = undefined;
  }, []);
  if (!panels.value) return null;
  const { before, after, surface } = panels.value;
  const mode = chosen.value ?? view.startsWith;
  return (
    <section class="card stack" aria-label="Viewer">
      <div class="row spread">
        <Segmented label="View" value={mode} choices={modes} onChange={(value) => (chosen.value = value)} />
        <ToolBar />
      </div>
      <ToolHelp {...view} />
      {mode === 'compare' && after.length > 0 ? (
        <Comparison before={before} after={after} surface={surface} />
      ) : (
        <Gallery before={before} after={after} surface={surface} />
      )}
      <Adjustments {...view} />
      <Readout />
    </section>
  );
}
