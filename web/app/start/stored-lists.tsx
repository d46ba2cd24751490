import { runBatch } from '../batch/batch.ts';
import { downloadModel } from '../export/files.ts';
import { openRecent } from '../shell/route.ts';
import { byteCap, clearRecents, deleteModel, recents, savedModels, storageRefused } from '../storage/recent-work.ts';
import { PickFiles } from '../ui/actions.tsx';
import { Button } from '../ui/controls.tsx';
import { byteSize, counted } from '../ui/format.ts';
import { runJob } from '../work/jobs.ts';
import { kinds } from '../work/kinds.ts';
import { sourceNames } from '../work/mixing-columns.ts';

const when = (time: number): string =>
  new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export function Recents() {
  if (recents.value.length === 0) {
    return (
      storageRefused.value && <p class="muted">This browser’s storage is full or denied, so results are not kept.</p>
    );
  }
  const used = recents.value.reduce((sum, { bytes, result }) => sum + bytes + JSON.stringify(result).length, 0);
  return (
    <section class="card stack" aria-label="Recent results">
      <h2>Recent results</h2>
      <ul class="stored-list">
        {recents.value.map(({ origin, settings, time }) => (
          <li key={origin.id}>
            <Button kind="quiet" onClick={() => openRecent(origin.id)}>
              {origin.name}
            </Button>
            <span class="muted">
              {kinds[settings.kind].label} · {when(time)}
            </span>
          </li>
        ))}
      </ul>
      <div class="row spread">
        <span class="muted">
          {byteSize(used)} of {byteSize(byteCap)}, kept in this browser
        </span>
        <Button onClick={() => runJob('Clearing', clearRecents)}>Clear</Button>
      </div>
    </section>
  );
}

export function SavedModels() {
  if (savedModels.value.length === 0) return null;
  return (
    <section class="card stack" aria-label="Saved models">
      <h2>Saved models</h2>
      <ul class="stored-list">
        {savedModels.value.map((saved) => (
          <li key={saved.id}>
            <p>
              {saved.name}{' '}
              <span class="muted">
                {counted(sourceNames(saved.model).length, 'source')} · {when(saved.time)}
              </span>
            </p>
            <div class="row">
              <PickFiles kind="quiet" onPick={(files) => runBatch(saved, files)}>
                Apply to files
              </PickFiles>
              <Button kind="quiet" onClick={() => downloadModel(saved)}>
                Download
              </Button>
              <Button kind="quiet" onClick={() => confirm(`Delete the model ${saved.name}?`) && deleteModel(saved.id)}>
                Delete
              </Button>
            </div>
          </li>
        ))}
      </ul>
    </section>
  );
}
