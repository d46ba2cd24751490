import { applyToMore } from '../batch/starting.ts';
import {
  canSave,
  floatBytes,
  formatNames,
  formatsOf,
  isLarge,
  isOrdinaryColour,
  keepModel,
  saveBrightness,
  saveChannels,
  saveEachSound,
  saveMatrix,
  saveResidual,
  saveSources,
} from '../export/files.ts';
import { methodsParagraph } from '../export/methods-paragraph.ts';
import { savePictures } from '../export/pictures.ts';
import { kinds } from '../kinds/index.ts';
import { ModelName } from '../start/stored-lists.tsx';
import { storageRefused } from '../storage/database.ts';
import { byteCap, bytesOf } from '../storage/recent-work.ts';
import { idOf, savedModels } from '../storage/saved-models.ts';
import { Copyable, Disclosure, PickFiles } from '../ui/actions.tsx';
import { Button, Checkbox } from '../ui/controls.tsx';
import { byteSize } from '../ui/format.ts';
import { choices, choose } from '../viewer/choices.ts';
import { type ChannelView, channelViewsOf } from '../work/channel-views.ts';
import type { Input } from '../work/input.ts';
import { hasBrightness, hasResidual } from '../work/mixing-columns.ts';
import type { Outcome } from '../work/session.ts';

type Choice = [format: string, save: () => void];

function Exports({ what, choices: formats }: { what: string; choices: Choice[] }) {
  return (
    <div class="row spread">
      {what}
      <div class="joined">
        {formats.map(([format, save]) => (
          <Button key={format} aria-label={`${what}, as ${format}`} onClick={save}>
            {format}
          </Button>
        ))}
      </div>
    </div>
  );
}

function StorageNote({ origin }: Input) {
  if (storageRefused.value) {
    return <p class="muted">This browser’s storage is full or denied, so download what you want to keep.</p>;
  }
  if (bytesOf(origin) <= byteCap) return null;
  return (
    <p class="muted">These files are too large to keep in the browser. Open them again, and your work comes back.</p>
  );
}

export function ExportCard(outcome: Outcome) {
  const { input, result } = outcome;
  const { model } = result;
  const kind = kinds[result.kind];
  const formats = formatsOf(outcome);
  const inFormats = (save: typeof saveSources) =>
    formats.map((format): Choice => [formatNames[format], () => save(input, model, format)]);
  const channelChoices = (view: ChannelView): Choice[] =>
    isOrdinaryColour(input)
      ? [['Colour TIFF', () => saveChannels(view, input, model, 'ome-tiff')]]
      : inFormats(saveChannels.bind(null, view));
  const bytes = floatBytes(input, model);
  const id = idOf(model);
  const saved = savedModels.value.find((each) => each.id === id);
  return (
    <section class="card stack" aria-label="Export">
      <h2>Export</h2>
      <Exports what="Sources" choices={inFormats(saveSources)} />
      {formats.includes('ome-tiff') && (
        <Checkbox
          label={`16-bit OME-TIFF: ${byteSize(bytes / 2)}, not ${byteSize(bytes)}`}
          value={choices.value?.bits === 16}
          onChange={(on) => choose({ bits: on ? 16 : 32 })}
        />
      )}
      {formats.includes('wav') && (
        <Exports what="A file for each source" choices={[['WAV', () => saveEachSound(input, model)]]} />
      )}
      {channelViewsOf(outcome)
        .filter((view) => canSave(view, input))
        .map((view) => (
          <Exports key={view.name} what={view.name} choices={channelChoices(view)} />
        ))}
      {hasResidual(model) && !isLarge(input) && (
        <Exports what="Residual" choices={inFormats(saveResidual).slice(0, 1)} />
      )}
      {hasBrightness(model) && !isLarge(input) && (
        <Exports what="Brightness" choices={inFormats(saveBrightness).slice(0, 1)} />
      )}
      <Exports what={kind.mixing(model).exportName} choices={[['CSV', () => saveMatrix(input, model)]]} />
      {kind.view.type === 'pictures' && (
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
      {saved && (
        <div class="field">
          <span aria-hidden="true">Saved in this browser as</span>
          <ModelName {...saved} />
        </div>
      )}
      <StorageNote {...input} />
      <Disclosure title="Methods paragraph">
        <Copyable text={methodsParagraph(outcome)} action="Copy the paragraph" />
      </Disclosure>
    </section>
  );
}
