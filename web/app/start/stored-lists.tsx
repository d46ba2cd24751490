// What the browser has kept from earlier visits: recent work, and saved models.
import { clearCache } from '../../lib/index.ts';
import { currentBatch, discardBatch, mayDiscardBatch, runBatch } from '../batch/batch.ts';
import { downloadModel } from '../export/files.ts';
import { kinds } from '../kinds/index.ts';
import { openRecent } from '../shell/route.ts';
import { storageLasts, storageRefused } from '../storage/database.ts';
import { byteCap, forgetRecentWork, recents } from '../storage/recent-work.ts';
import type { SavedModel } from '../storage/records.ts';
import { deleteModel, savedModels, saveModel } from '../storage/saved-models.ts';
import { clearScratch } from '../storage/scratch-files.ts';
import { PickFiles } from '../ui/actions.tsx';
import { Button, TextInput } from '../ui/controls.tsx';
import { byteSize, counted } from '../ui/format.ts';
import { runJob } from '../work/jobs.ts';
import { sourceNames } from '../work/mixing-columns.ts';
import { closeWork } from '../work/session.ts';

const when = (time: number): string =>
  new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });

/** The user's files go first, so that nothing else that fails can leave them behind. */
async function clearEverythingRecent(): Promise<void> {
  const batch = currentBatch.value ? ', and the results under “More files”' : '';
  if (!confirm(`Remove the recent results with their files, settings, controls and names${batch}? Saved models stay.`))
    return;
  closeWork();
  await runJob('Clearing', async () => {
    await Promise.all([forgetRecentWork(), discardBatch().then(clearScratch)]);
    await clearCache().catch((cause) => {
      throw new Error('Your files and results were removed, but the cache of fits could not be emptied.', { cause });
    });
  });
}

export function Recents() {
  if (recents.value.length === 0) {
    return (
      storageRefused.value && <p class="muted">This browser’s storage is full or denied, so results are not kept.</p>
    );
  }
  const used = recents.value.reduce(
    (sum, record) => sum + (record.hasFiles ? record.bytes : 0) + JSON.stringify(record).length,
    0,
  );
  return (
    <section class="card stack" aria-label="Recent results">
      <h2>Recent results</h2>
      <ul class="stored-list">
        {recents.value.map(({ origin, result, time, hasFiles }) => (
          <li key={origin.id}>
            {hasFiles || origin.example ? (
              <Button kind="quiet" onClick={() => openRecent(origin.id)}>
                {origin.name}
              </Button>
            ) : (
              <p>
                {origin.name} <span class="muted">Open its files again to go on.</span>
              </p>
            )}
            <span class="muted">
              {result ? kinds[result.kind].label : 'Not separated yet'} · {when(time)}
            </span>
          </li>
        ))}
      </ul>
      <div class="row spread">
        <span class="muted">
          {byteSize(used)} of {byteSize(byteCap)}, kept in this browser
        </span>
        <Button onClick={clearEverythingRecent}>Clear</Button>
      </div>
    </section>
  );
}

export function ModelName(saved: SavedModel) {
  const rename = (name: string) => name.trim() && saveModel({ ...saved, name: name.trim() });
  return <TextInput label="Name of the model" value={saved.name} onChange={rename} />;
}

export function SavedModels() {
  if (savedModels.value.length === 0) return null;
  return (
    <section class="card stack" aria-label="Saved models">
      <h2>Saved models</h2>
      <ul class="stored-list models">
        {savedModels.value.map((saved) => (
          <li key={saved.id}>
            <ModelName {...saved} />
            <span class="muted">
              {counted(sourceNames(saved.model).length, 'source')} · {when(saved.time)}
            </span>
            <div class="row">
              <PickFiles kind="quiet" onPick={(files) => mayDiscardBatch() && runBatch(saved, files)}>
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
      {!storageLasts.value && (
        <p class="muted">A browser may remove what it stores for a site, so keep the downloaded files too.</p>
      )}
    </section>
  );
}
