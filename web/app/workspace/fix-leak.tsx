// Fixes one leak at what the user knows it to be, such as none at all.
import { useSignal } from '@preact/signals';
import { Button, NumberField, Select } from '../ui/controls.tsx';
import { isUsed, ownChannels, placesOfKnown, sourceNames } from '../work/mixing-columns.ts';
import { fixLeak } from '../work/priors/known-sources.ts';
import type { Outcome } from '../work/session.ts';

/** A dye must stay strongest in its own channel. */
const mostPercent = 99.9;

export function FixLeak({ input, settings, result: { basis, model } }: Outcome) {
  const [chosenDye, chosenChannel, percent] = [useSignal(0), useSignal(0), useSignal(0)];
  const known = placesOfKnown(settings.known ?? [], basis);
  const dyes = [...sourceNames(model).entries()].filter(([j]) => !known.includes(j));
  const [dye] = dyes.find(([j]) => j === chosenDye.value) ?? dyes[0] ?? [];
  const from = ownChannels(basis)?.[dye ?? -1];
  const channels = [...input.channelNames.entries()].filter(([c]) => c !== from && isUsed(model, c));
  const [to] = channels.find(([c]) => c === chosenChannel.value) ?? channels[0] ?? [];
  if (dye === undefined || from === undefined || to === undefined) return <p class="muted">Every leak is known.</p>;
  return (
    <>
      <p class="muted">The other leaks are fitted around it. Give 0 where the filters let nothing through.</p>
      <div class="pairs">
        <Select label="Leak of" value={dye} choices={dyes} onChange={(j) => (chosenDye.value = j)} />
        <Select label="Into" value={to} choices={channels} onChange={(c) => (chosenChannel.value = c)} />
        <NumberField
          label="Percent"
          value={percent.value}
          min={0}
          max={mostPercent}
          step="any"
          onChange={(value) => (percent.value = value)}
        />
        <Button onClick={() => fixLeak(dye, { from, to, value: percent.value / 100 })}>Fix it</Button>
      </div>
    </>
  );
}
