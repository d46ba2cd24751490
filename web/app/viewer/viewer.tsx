import './viewer.css';
import { useSignal } from '@preact/signals';
import { useLayoutEffect } from 'preact/hooks';
import { Segmented, Select } from '../ui/controls.tsx';
import type { KindName } from '../work/kinds.ts';
import { contrast, panels } from './look.ts';
import type { Panel, Surface } from './paint.ts';
import { ComparePane, Pane } from './pane.tsx';
import { Readout } from './readout.tsx';
import { Adjustments, ToolBar, ToolHelp } from './tools.tsx';
import { resetViewport } from './viewport.ts';

/** So many panes across that the rows are even, and few pictures are large. */
const across = (count: number): number => (count <= 6 ? Math.max(count, 2) : Math.min(Math.ceil(count / 2), 5));

function Gallery({
  side,
  shown,
  surface,
  columns,
}: {
  side: string;
  shown: Panel[];
  surface: Surface;
  columns: number;
}) {
  return (
    <section
      class="gallery"
      aria-label={side}
      style={{ '--across': columns, '--shape': surface.width / surface.height }}
    >
      <h2>{side}</h2>
      {shown.map((panel, i) => (
        <Pane key={i} panel={panel} surface={surface} side={side} />
      ))}
    </section>
  );
}

function Comparison({ before, after, surface }: { before: Panel[]; after: Panel[]; surface: Surface }) {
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
export function Viewer({ kind }: { kind: KindName }) {
  const chosen = useSignal<'compare' | 'all'>();
  useLayoutEffect(() => {
    resetViewport();
    contrast.value = 0;
  }, []);
  if (!panels.value) return null;
  const { before, after, surface } = panels.value;
  const mode = chosen.value ?? (kind === 'fluorescence' ? 'compare' : 'all');
  const columns = across(Math.max(before.length, after.length));
  return (
    <section class="card stack" aria-label="Viewer">
      <div class="row spread">
        <Segmented label="View" value={mode} choices={modes} onChange={(value) => (chosen.value = value)} />
        <ToolBar />
      </div>
      <ToolHelp />
      {mode === 'compare' && after.length > 0 ? (
        <Comparison before={before} after={after} surface={surface} />
      ) : (
        <>
          <Gallery side="Before" shown={before} surface={surface} columns={columns} />
          {after.length > 0 && <Gallery side="After" shown={after} surface={surface} columns={columns} />}
        </>
      )}
      <Adjustments />
      <Readout />
    </section>
  );
}
