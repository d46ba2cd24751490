import { isImage } from '../../lib/index.ts';
import { runBatch } from '../batch/batch.ts';
import {
  formatNames,
  formatsFor,
  forReuse,
  isLarge,
  keepModel,
  saveMatrix,
  saveResidual,
  saveSources,
} from '../export/files.ts';
import { methodsParagraph } from '../export/methods-paragraph.ts';
import { savePictures } from '../export/pictures.ts';
import { byteCap, bytesOf, storageRefused } from '../storage/recent-work.ts';
import { Copyable, Disclosure, PickFiles } from '../ui/actions.tsx';
import { Button } from '../ui/controls.tsx';
import { hasResidual } from '../work/preview.ts';
import type { Outcome } from '../work/session.ts';

type Choice = [format: string, save: () => void];

function Exports({ what, choices }: { what: string; choices: Choice[] }) {
  return (
    <div class="row spread">
      {what}
      <div class="joined">
        {choices.map(([format, save]) => (
          <Button key={format} aria-label={`${what}, as ${format}`} onClick={save}>
            {format}
          </Button>
        ))}
      </div>
    </div>
  );
}

export function ExportCard(outcome: Outcome) {
  const { input, kind, result } = outcome;
  const { model } = result;
  const inFormats = (save: typeof saveSources) =>
    formatsFor(input, kind).map((format): Choice => [formatNames[format], () => save(input, model, format)]);
  async function applyToMore(files: File[]) {
    const saved = await forReuse(input, model);
    if (saved) await runBatch(saved, files);
  }
  return (
    <section class="card stack" aria-label="Export">
      <h2>Export</h2>
      <Exports what="Sources" choices={inFormats(saveSources)} />
      {hasResidual(model) && !isLarge(input) && (
        <Exports what="Residual" choices={inFormats(saveResidual).slice(0, 1)} />
      )}
      <Exports what={kind === 'spectral' ? 'Spectra' : 'Matrix'} choices={[['CSV', () => saveMatrix(input, model)]]} />
      {isImage(input.description) && (
        <Exports what="Pictures as shown" choices={[['PNG', () => savePictures(input)]]} />
      )}
      <div class="row spread">
        Model
        <div class="joined">
          <Button aria-label="Save the model" onClick={() => keepModel(input, model)}>
            Save
          </Button>
          <PickFiles onPick={applyToMore}>Apply to more files</PickFiles>
        </div>
      </div>
      {storageRefused.value ? (
        <p class="muted">This browser’s storage is full or denied, so download what you want to keep.</p>
      ) : (
        bytesOf(input.origin) > byteCap && (
          <p class="muted">These files are too large to keep among the recent results.</p>
        )
      )}
      <Disclosure title="Methods paragraph">
        <Copyable text={methodsParagraph(outcome)} action="Copy the paragraph" />
      </Disclosure>
    </section>
  );
}
