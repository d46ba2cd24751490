import { type Amounts, type Criterion, methods, type Transfer } from '../../lib/index.ts';
import { savedModels } from '../storage/saved-models.ts';
import { PickFiles } from '../ui/actions.tsx';
import { Button, type Choices, Select } from '../ui/controls.tsx';
import { takes } from '../work/fit-options.ts';
import { chooseMethod, fitAnew, refit, reinterpret } from '../work/fitting.ts';
import { receive } from '../work/opening/incoming-files.ts';
import { adopt, startAfresh } from '../work/opening/opening.ts';
import type { Settings } from '../work/settings.ts';
import { SavedModelChoice } from './saved-model-choice.tsx';

const transfers: Choices<Transfer | ''> = [
  ['', 'Automatic'],
  ['linear', 'Linear'],
  ['srgb', 'sRGB'],
  ['absorbance', 'Transmitted light'],
];
const amounts: Choices<Amounts | ''> = [
  ['', 'Automatic'],
  ['unconstrained', 'Either sign'],
  ['nonnegative', 'Nonnegative'],
  ['sum-to-one', 'Fractions of one'],
];
const criteria: Choices<Criterion | ''> = [
  ['', 'Default'],
  ['mutual-information', 'Mutual information'],
  ['reduced', 'Reduced'],
  ['quadratic', 'Quadratic dependence'],
];
const methodChoices = methods
  .map(({ name, label }) => [name, label] as const)
  .sort(([a], [b]) => Number(b === 'auto') - Number(a === 'auto'));

export function MethodChoices(settings: Settings) {
  const { method = 'auto' } = settings;
  return (
    <>
      <Select label="Method" value={method} choices={methodChoices} onChange={chooseMethod} />
      <p class="muted">{methods.find(({ name }) => name === method)?.summary}</p>
      <div class="pairs">
        <Select
          label="Stored values"
          value={settings.transfer ?? ''}
          choices={transfers}
          onChange={(value) => reinterpret({ transfer: value || undefined })}
        />
        <Select
          label="Amounts"
          value={settings.amounts ?? ''}
          choices={amounts}
          onChange={(value) => refit({ amounts: value || undefined })}
        />
        {takes(method, 'criterion') && (
          <Select
            label="Criterion"
            value={settings.criterion ?? ''}
            choices={criteria}
            onChange={(value) => fitAnew({ criterion: value || undefined })}
          />
        )}
      </div>
      <SavedModelChoice
        label="Use a saved model"
        models={savedModels.value}
        onChoose={({ name, model }) => adopt(name, model)}
      />
      <div class="row">
        <PickFiles onPick={receive}>Use a model file</PickFiles>
        <Button onClick={startAfresh}>Start afresh</Button>
      </div>
    </>
  );
}
