import type { SavedModel } from '../storage/records.ts';
import { Select } from '../ui/controls.tsx';
import type { NamedModel } from '../work/settings.ts';

interface Props {
  label: string;
  models: SavedModel[];
  onChoose(chosen: NamedModel): void;
}

/** A menu of saved models, if there are any. */
export function SavedModelChoice({ label, models, onChoose }: Props) {
  if (models.length === 0) return null;
  return (
    <Select
      label={label}
      value={-1}
      choices={[[-1, 'Choose…'], ...models.map(({ name }, i) => [i, name] as const)]}
      onChange={(i) => models[i] && onChoose({ name: models[i].name, model: models[i].model })}
    />
  );
}
