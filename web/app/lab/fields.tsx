import type { Settings } from '../../lib/lab.ts';
import { type Choices, NumberField, Select } from '../ui/controls.tsx';

type Field = { label: string } & ({ choices: Choices<string | number> } | { min: number; max: number; step?: 'any' });

const percentages = (shares: number[]): Choices<number> => shares.map((share) => [share, `At most ${100 * share}%`]);

/** The control for each setting, in the order shown. */
const fields: Record<keyof Settings | 'scale', Field> = {
  criterion: {
    label: 'Criterion',
    choices: [
      ['quadratic', 'Quadratic Q̂'],
      ['mutual-information', 'Information Î'],
      ['reduced', 'Reduced Ĉ'],
    ],
  },
  kernel: {
    label: 'Kernel of Q̂',
    choices: [
      ['gaussian', 'Gaussian'],
      ['cauchy', 'Cauchy'],
    ],
  },
  bandwidth: { label: 'Bandwidth h', min: 0.05, max: 10, step: 'any' },
  law: {
    label: 'Sources',
    choices: [
      ['uniform', 'Uniform'],
      ['laplace', 'Laplace'],
      ['gaussian', 'Gaussian'],
    ],
  },
  angle: { label: 'Rotation (degrees)', min: 0, max: 45, step: 'any' },
  samples: { label: 'Samples', min: 50, max: 100_000 },
  correlation: { label: 'Added correlation', min: 0, max: 0.99, step: 'any' },
  purity: {
    label: 'Purest sample',
    choices: [[0, 'Unchanged'], [1, 'One is pure'], ...percentages([0.99, 0.95, 0.9, 0.8, 0.7, 0.6])],
  },
  snr: {
    label: 'Noise',
    choices: [[0, 'None'], ...[100, 80, 60, 50, 40, 30, 20, 10].map((snr) => [snr, `SNR ${snr} dB`] as const)],
  },
  distortion: { label: 'Distortion λ', min: 0, max: 100, step: 'any' },
  convention: {
    label: 'SNR is a ratio of',
    choices: [
      ['norms', 'Norms (paper)'],
      ['powers', 'Powers (usual)'],
    ],
  },
  scale: {
    label: 'Colour scale',
    choices: [
      ['linear', 'Linear'],
      ['logarithmic', 'Logarithmic'],
    ],
  },
  runs: { label: 'Runs', min: 1, max: 10_000 },
  seed: { label: 'Seed', min: 0, max: 1_000_000_000 },
};

/** A control for each of `values` that is a setting. */
export function Fields({ values, change }: { values: object; change(changes: object): void }) {
  const present = new Map<string, string | number>(Object.entries(values));
  return (
    <>
      {Object.entries(fields).map(([name, field]) => {
        const value = present.get(name);
        const onChange = (chosen: string | number): void => change({ [name]: chosen });
        if (value === undefined) return null;
        if (!('choices' in field))
          return <NumberField key={name} {...field} value={Number(value)} onChange={onChange} />;
        // A link may hold a value that is not on the list.
        const listed = field.choices.some(([choice]) => choice === value);
        const choices: Choices<string | number> = listed ? field.choices : [...field.choices, [value, String(value)]];
        return <Select key={name} label={field.label} choices={choices} value={value} onChange={onChange} />;
      })}
    </>
  );
}

/** Each of `values` that is a setting, by the label of its control and as the control shows it. */
export function settingsInWords(values: object): Record<string, string> {
  const present = new Map<string, string | number>(Object.entries(values));
  const entries = Object.entries(fields).flatMap(([name, field]) => {
    const value = present.get(name);
    const named = 'choices' in field && field.choices.find(([choice]) => choice === value)?.[1];
    return value === undefined ? [] : [[field.label, String(named || value)] as const];
  });
  return Object.fromEntries(entries);
}
