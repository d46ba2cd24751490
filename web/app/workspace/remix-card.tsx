// Puts the channels back together, without some sources or in another slide's colours.
import { remixMore } from '../batch/starting.ts';
import { kinds } from '../kinds/index.ts';
import { savedModels } from '../storage/saved-models.ts';
import { PickFiles } from '../ui/actions.tsx';
import { Checkbox, Notice } from '../ui/controls.tsx';
import { takeColoursFrom, takeColoursOf } from '../work/colours.ts';
import { setDropped } from '../work/editing.ts';
import { columnsOf, sourceNames } from '../work/mixing-columns.ts';
import { remixOf, whyNotColours } from '../work/remixing.ts';
import type { Outcome } from '../work/session.ts';
import { Given } from './given.tsx';
import { SavedModelChoice } from './saved-model-choice.tsx';

function DropChoices({ input, result }: Outcome) {
  const { kind, model, edits } = result;
  const hint = kinds[kind].remix?.hint;
  return (
    <div class="drop-choices">
      {columnsOf(model).map((column, j) => (
        <div key={j}>
          <Checkbox
            label={`Drop ${sourceNames(model)[j]}`}
            value={!!edits[j]?.dropped}
            onChange={(on) => setDropped(j, on)}
          />
          {hint && <div class="muted">{hint(input, column)}</div>}
        </div>
      ))}
    </div>
  );
}

function ColourChoice({ result: { model, colours } }: Outcome) {
  const suitable = savedModels.value.filter((saved) => !whyNotColours(model, saved.model));
  const obstacle = colours && whyNotColours(model, colours.model);
  return (
    <>
      <SavedModelChoice label="Take the colours of a saved model" models={suitable} onChoose={takeColoursOf} />
      {colours && <Given onRemove={() => takeColoursOf(undefined)}>{`The colours are those of ${colours.name}`}</Given>}
      {obstacle && <Notice tone="warn">{obstacle}</Notice>}
    </>
  );
}

export function RemixCard(outcome: Outcome) {
  const { remix } = kinds[outcome.result.kind];
  const isRemixed = remixOf(outcome.result) !== undefined;
  // What was dropped under another kind can still be taken back.
  if (!remix && !isRemixed) return null;
  return (
    <section class="card stack" aria-label="Put it back together">
      <div>
        <h2>Put it back together</h2>
        <p class="muted">
          {remix?.purpose} {isRemixed && '“Show”, in the viewer, goes back to the sources.'}
        </p>
      </div>
      <DropChoices {...outcome} />
      {remix?.normalises && <ColourChoice {...outcome} />}
      {remix?.normalises ? (
        <div class="row">
          <PickFiles onPick={takeColoursFrom}>Take another slide’s colours</PickFiles>
          <PickFiles onPick={remixMore}>Normalise more slides</PickFiles>
        </div>
      ) : (
        isRemixed && (
          <div>
            <PickFiles onPick={remixMore}>Do the same to more files</PickFiles>
          </div>
        )
      )}
    </section>
  );
}
