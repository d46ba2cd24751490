// The controls for what the user may know beforehand. Each kind says which it has.
import type { FunctionComponent } from 'preact';
import { stainPresets } from '../../lib/index.ts';
import type { Prior } from '../kinds/kind.ts';
import { attach } from '../storage/attachments.ts';
import { PickFiles } from '../ui/actions.tsx';
import { Checkbox, Select } from '../ui/controls.tsx';
import { counted } from '../ui/format.ts';
import { channelsAreMixtures } from '../work/bands.ts';
import { takes } from '../work/fit-options.ts';
import { fitAnew, refit } from '../work/fitting.ts';
import { inNaturalOrder } from '../work/input.ts';
import { fewChannels } from '../work/mixing-columns.ts';
import { addUnstainedControl, choosePreset, presetIn } from '../work/priors/known-sources.ts';
import type { Work } from '../work/session.ts';

function UnstainedControl({ settings }: Work) {
  return takes(settings.method, 'known') && <PickFiles onPick={addUnstainedControl}>Add unstained control</PickFiles>;
}

/** The presets give the absorbance of red, green and blue. */
function StainPresets({ input, settings }: Work) {
  if (input.channelNames.length !== 3 || !takes(settings.method, 'known')) return null;
  return (
    <Select
      label="Stain vectors from"
      value={presetIn(settings)?.name ?? ''}
      choices={[['', 'This picture'], ...stainPresets.map(({ name }) => [name, `The textbook: ${name}`] as const)]}
      onChange={(chosen) => choosePreset(stainPresets.find(({ name }) => name === chosen))}
    />
  );
}

/** The methods paragraph cites a library by this name. */
function libraryName(files: File[]): string {
  const names = inNaturalOrder(files).map(({ name }) => name);
  return names.length > 1 ? `${names[0]} to ${names.at(-1)} (${counted(names.length, 'file')})` : (names[0] ?? '');
}

/** A few channels do not make a spectrum. */
function SpectralLibrary({ input, result }: Work) {
  if (input.channelNames.length <= fewChannels && !channelsAreMixtures(result?.model)) return null;
  return (
    <PickFiles onPick={(files) => refit({ library: attach(libraryName(files), files) })}>Name from a library</PickFiles>
  );
}

function TableConstraints({ settings, result }: Work) {
  const amountsAlong = channelsAreMixtures(result?.model) ? 'channels' : 'samples';
  // Where nothing is chosen, a loaded model keeps its own amounts.
  const loadedAmounts = settings.loaded?.model.amounts;
  const withoutClosure = loadedAmounts === 'sum-to-one' ? 'nonnegative' : undefined;
  return (
    <>
      <Checkbox
        label="Amounts sum to one (closure)"
        value={(settings.amounts ?? loadedAmounts) === 'sum-to-one'}
        onChange={(on) => refit({ amounts: on ? 'sum-to-one' : withoutClosure })}
      />
      <Checkbox
        label="Amounts have one peak (unimodality)"
        value={settings.unimodal !== undefined}
        onChange={(on) => fitAnew({ unimodal: on ? amountsAlong : undefined })}
      />
    </>
  );
}

export const priorControls: Record<Prior, FunctionComponent<Work>> = {
  'unstained-control': UnstainedControl,
  'stain-presets': StainPresets,
  'spectral-library': SpectralLibrary,
  'table-constraints': TableConstraints,
};
