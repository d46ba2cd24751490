import './workspace.css';
import { useEffect } from 'preact/hooks';
import { currentBatch } from '../batch/batch.ts';
import { BatchCard } from '../batch/batch-card.tsx';
import { mainDownload } from '../export/main-download.ts';
import { kinds } from '../kinds/index.ts';
import { Curves } from '../results/curves.tsx';
import { Geometry } from '../results/geometry.tsx';
import { LeakPlots } from '../results/leak-plots.tsx';
import { Mixing } from '../results/mixing.tsx';
import { Traces } from '../results/traces.tsx';
import { PickFiles } from '../ui/actions.tsx';
import { Button, Notice } from '../ui/controls.tsx';
import { counted } from '../ui/format.ts';
import { Viewer } from '../viewer/viewer.tsx';
import { isZarr } from '../work/opening/folders.ts';
import { receive } from '../work/opening/incoming-files.ts';
import { interrupted, isShown, preview, refreshPreview } from '../work/preview.ts';
import { future, kindOf, past, redo, undo, type Work, work } from '../work/session.ts';
import { CarriedModel } from './carried-model.tsx';
import { CorrectionsCard } from './corrections-card.tsx';
import { DataCard } from './data-card.tsx';
import { ExportCard } from './export-card.tsx';
import { RemixCard } from './remix-card.tsx';
import { ResultCard } from './result-card.tsx';

function onShortcut(event: KeyboardEvent): void {
  const typing = event.target instanceof HTMLInputElement && ['text', 'number'].includes(event.target.type);
  if (typing || !(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== 'z') return;
  event.preventDefault();
  (event.shiftKey ? redo : undo)();
}

function Heading(now: Work) {
  const { input, result } = now;
  const { label, save } = mainDownload(now);
  const others = isZarr(input.origin.files) ? 0 : input.origin.files.length - 1;
  return (
    <header class="row spread">
      <h1 tabIndex={-1}>
        {input.origin.name} {others > 0 && <span class="muted">and {counted(others, 'more file')}</span>}
      </h1>
      <div class="row">
        <Button kind="quiet" disabled={past.value.length === 0} onClick={undo}>
          Undo
        </Button>
        <Button kind="quiet" disabled={future.value.length === 0} onClick={redo}>
          Redo
        </Button>
        <PickFiles onPick={receive}>Open</PickFiles>
        <Button kind="primary" disabled={!result} onClick={save}>
          Download {label}
        </Button>
      </div>
    </header>
  );
}

function Stage({ now }: { now: Work }) {
  const shown = preview.value;
  if (!isShown(now)) return <Notice>This is too large to show. Its sources can still be downloaded.</Notice>;
  if (!shown) return <div class="card awaited" />;
  const { view } = kinds[kindOf(shown.work)];
  return view.type === 'pictures' ? <Viewer shown={shown} view={view} /> : <Traces {...shown} {...view} />;
}

export function Workspace() {
  useEffect(() => {
    // The control that led here is gone, so the keyboard starts again at the top.
    document.querySelector('h1')?.focus({ preventScroll: true });
    addEventListener('keydown', onShortcut);
    return () => removeEventListener('keydown', onShortcut);
  }, []);
  const now = work.value;
  if (!now) return null;
  const { input, result } = now;
  const remixesFirst = kinds[kindOf(now)].remix?.isMainJob;
  return (
    <div class="workspace">
      <Heading {...now} />
      <div class="stage stack">
        {interrupted.value && (
          <Notice>
            <div class="row spread">
              The view is not up to date.
              <Button onClick={refreshPreview}>Update it</Button>
            </div>
          </Notice>
        )}
        <CarriedModel {...input.origin} />
        <Stage now={now} />
      </div>
      <div class="side">
        <DataCard {...now} />
        <CorrectionsCard {...now} />
        <ResultCard {...now} />
        {result && <ExportCard {...now} result={result} />}
      </div>
      <div class="findings">
        {currentBatch.value?.inputId === input.origin.id && <BatchCard />}
        {result && (
          <>
            {remixesFirst && <RemixCard {...now} result={result} />}
            <div class="columns">
              <Mixing {...now} result={result} />
              <Geometry {...now} result={result} />
            </div>
            <LeakPlots {...now} result={result} />
            {!remixesFirst && <RemixCard {...now} result={result} />}
            <Curves input={input} model={result.model} />
          </>
        )}
      </div>
    </div>
  );
}
