import { isImage, sampleRateOf } from '../../lib/index.ts';
import { Disclosure, PickFiles } from '../ui/actions.tsx';
import { Checkbox, Notice, Segmented } from '../ui/controls.tsx';
import { counted, shortNumber } from '../ui/format.ts';
import { type Input, isPairOfPictures, originOf } from '../work/input.ts';
import { type KindName, kinds } from '../work/kinds.ts';
import { hasColourAxis, planeSize, product, stackAxes } from '../work/layout.ts';
import { chooseKind, pending, start, type Work } from '../work/session.ts';
import { Reading, reread } from './read-options.tsx';

function summary({ description, channelNames }: Input): string {
  const channels = counted(channelNames.length, hasColourAxis(description) ? 'colour picture' : 'channel');
  if (!isImage(description)) {
    const rate = sampleRateOf(description);
    return [
      channels,
      counted(product(description.shape ?? []), 'sample'),
      ...(rate ? [`${shortNumber(rate)} Hz`] : []),
    ].join(' · ');
  }
  const { width, height } = planeSize(description);
  const { step, unit } = description.axes?.at(-1) ?? {};
  const stack = stackAxes(description).map(({ name, length }) =>
    counted(length, name === 'time' ? 'time point' : 'plane'),
  );
  return [
    channels,
    ...stack,
    `${width} × ${height} pixels${step && unit ? ` of\u00a0${shortNumber(step)}\u00a0${unit}` : ''}`,
  ].join(' · ');
}

function Mirrors({ input, kind }: { input: Input; kind: KindName }) {
  const { origin, mirrored } = input;
  return origin.files.map(({ name }, i) => (
    <Checkbox
      key={i}
      label={`Mirror ${name}`}
      value={mirrored.includes(i)}
      onChange={(on) => reread(origin, { mirror: on ? [...mirrored, i] : mirrored.filter((each) => each !== i) }, kind)}
    />
  ));
}

export function DataCard({ input, settings }: Work) {
  const { origin, description, channelNames } = input;
  const { kind } = pending.value ?? settings;
  const choices = Object.entries(kinds)
    .filter(([, { image }]) => image === isImage(description))
    .map(([name, { label }]) => [name as KindName, label] as const);
  return (
    <section class="card stack" aria-label="Data">
      <div>
        <h2>Data</h2>
        <p class="muted">{summary(input)}</p>
      </div>
      <Segmented label="Kind of data" value={kind} choices={choices} onChange={chooseKind} />
      <p class="muted">{kinds[kind].meaning}</p>
      {isPairOfPictures(input) && kind !== 'fluorescence' && <Mirrors input={input} kind={kind} />}
      {description.metadata?.notes?.slice(0, 4).map((note) => (
        <Notice key={note}>{note}</Notice>
      ))}
      {origin.files.length > 0 && (
        <Disclosure title="Axes and files" open={channelNames.length === 1}>
          <Reading input={input} />
          <div>
            <PickFiles onPick={(files) => start(originOf([...origin.files, ...files]))}>
              Add files as channels
            </PickFiles>
          </div>
        </Disclosure>
      )}
    </section>
  );
}
