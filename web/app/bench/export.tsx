import { isImage } from '../../lib/index.ts';
import { byteCap, bytesOf, storageRefused } from '../storage/shelf.ts';
import { Copyable, Disclosure, PickFiles } from '../ui/actions.tsx';
import { Button } from '../ui/controls.tsx';
import { savePictures } from '../viewer/snapshots.ts';
import { runBatch } from '../work/batch.ts';
import {
  fileName,
  formatNames,
  formatsFor,
  forReuse,
  isLarge,
  keepModel,
  saveMatrix,
  saveResidual,
  saveSources,
} from '../work/exports.ts';
import { hasResidual } from '../work/preview.ts';
import type { Outcome } from '../work/session.ts';
import { methodsParagraph } from './paragraph.ts';

export function ExportCard(outcome: Outcome) {
  const { input, kind, result } = outcome;
  const { model } = result;
  const formats = formatsFor(input);
  async function applyToMore(files: File[]) {
    const saved = await forReuse(input, model);
    if (saved) await runBatch(saved, files);
  }
  return (
    <section class="card stack" aria-label="Export">
      <h2>Export</h2>
      <div class="row spread">
        Sources
        <div class="joined">
          {formats.map((format) => (
            <Button
              key={format}
              aria-label={`Sources as ${formatNames[format]}`}
              onClick={() => saveSources(input, model, format)}
            >
              {formatNames[format]}
            </Button>
          ))}
        </div>
      </div>
      <div class="pairs">
        <Button onClick={() => saveMatrix(input, model)}>{kind === 'spectral' ? 'Spectra' : 'Matrix'} as CSV</Button>
        {isImage(input.description) && (
          <Button onClick={() => savePictures(fileName(input, 'pictures', 'zip'))}>Pictures as shown</Button>
        )}
        {hasResidual(model) && !isLarge(input) && (
          <Button onClick={() => saveResidual(input, model, formats[0])}>Residual</Button>
        )}
        <Button onClick={() => keepModel(input, model)}>Save the model</Button>
        <PickFiles onPick={applyToMore}>Apply to more files</PickFiles>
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
