import { kinds } from '../kinds/index.ts';
import { type Choices, Select } from '../ui/controls.tsx';
import { chooseCorrection, chosenCorrection, removeCorrection } from '../work/corrections/choosing.ts';
import { shiftsOf } from '../work/corrections/measured-shifts.ts';
import { kindOf, type Work } from '../work/session.ts';

type Choice = 'automatic' | 'always' | 'never';

const choices: Choices<Choice> = [
  ['automatic', 'Automatic'],
  ['always', 'Move onto the first'],
  ['never', 'None'],
];

function choose(choice: Choice): Promise<void> {
  if (choice === 'automatic') return removeCorrection('align');
  return chooseCorrection({ kind: 'align', motion: choice === 'never' ? 'none' : undefined });
}

function outcomeOf(now: Work): string | undefined {
  const made = now.result?.model.corrections?.find(({ kind }) => kind === 'align' || kind === 'align-leaks');
  const shifts = shiftsOf(now);
  if (!made || shifts.length === 0) return undefined;
  const what =
    made.kind === 'align' ? 'Moved onto the first' : 'Each leak was taken off where it fell, and no dye was moved';
  return `${what}. ${shifts.join('; ')}.`;
}

export function AlignmentControls(now: Work) {
  const chosen = chosenCorrection('align');
  const outcome = outcomeOf(now);
  return (
    <>
      <Select
        label="Alignment"
        value={chosen ? (chosen.motion === 'none' ? 'never' : 'always') : 'automatic'}
        // Where the default aligns whatever needs it, there is nothing more to ask for.
        choices={choices.filter(
          ([choice]) => choice !== 'always' || !kinds[kindOf(now)].aligned || (chosen && !chosen.motion),
        )}
        onChange={choose}
      />
      {outcome && <p class="muted">{outcome}</p>}
    </>
  );
}
