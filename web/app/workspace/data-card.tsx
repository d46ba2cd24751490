import { isImage, sampleRateOf } from '../../lib/index.ts';
import { isPictureKind, kinds } from '../kinds/index.ts';
import { Disclosure, PickFiles } from '../ui/actions.tsx';
import { Checkbox, Notice, NumberField, Segmented } from '../ui/controls.tsx';
import { counted, shortNumber } from '../ui/format.ts';
import { reinterpret } from '../work/fitting.ts';
import { type Input, isPairOfPictures, originOf } from '../work/input.ts';
import { hasColourAxis, planeSize, product, stackAxes } from '../work/layout.ts';
import { isZarr } from '../work/opening/folders.ts';
import { reread, start } from '../work/opening/opening.ts';
import { inPageTerms } from '../work/page-terms.ts';
import { currentSettings, droppedByFit, kindOf, pending, type Work } from '../work/session.ts';
import { ChannelChoice } from './channel-choice.tsx';
import { ImagesCard } from './images-card.tsx';
import { ReadOptionControls } from './read-options.tsx';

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
    `${width}\u00a0×\u00a0${height} pixels${step && unit ? ` of\u00a0${shortNumber(step)}\u00a0${unit}` : ''}`,
  ].join(' · ');
}

function Mirrors({ origin, mirrored }: Input) {
  return origin.files.map(({ name }, i) => (
    <Checkbox
      key={i}
      label={`Mirror ${name}`}
      value={mirrored.includes(i)}
      onChange={(on) => reread(origin, { mirror: on ? [...mirrored, i] : mirrored.filter((each) => each !== i) })}
    />
  ));
}

function SampleRate({ origin, description }: Input) {
  const rate = sampleRateOf(description);
  return (
    <NumberField
      label="Sample rate (Hz)"
      value={rate ? +rate.toPrecision(7) : Number.NaN}
      min={1e-9}
      step="any"
      onChange={(sampleRate) => reread(origin, { sampleRate })}
    />
  );
}

/** Every file of a large input may bring a note, and a few are enough to tell what happened. */
const mostNotes = 4;

/** A note that differs between files only in the file's name is given once. */
function withoutRepeats(notes: string[], files: File[]): string[] {
  const alike = new Map<string, string[]>();
  for (const note of new Set(notes)) {
    const rest = note.slice(files.find(({ name }) => note.startsWith(name))?.name.length);
    alike.set(rest, [...(alike.get(rest) ?? []), note]);
  }
  return [...alike.values()].map(([first = '', ...others]) =>
    others.length > 0 ? `${first} The same holds for ${counted(others.length, 'more file')}.` : first,
  );
}

function notesOn({ origin, description }: Input): string[] {
  const [first, ...others] = origin.leftOut ?? [];
  const leftOut = `Left out of the folder: ${first}${others.length > 0 ? ` and ${others.length} more` : ''}.`;
  const { notes = [], images } = description.metadata ?? {};
  // The card of images already shows how many there are.
  const own = notes.filter((note) => !images || !note.includes(`holds ${images.length} images`));
  return [...(first ? [leftOut] : []), ...withoutRepeats(own, origin.files)].slice(0, mostNotes);
}

function Data(now: Work) {
  const { input } = now;
  const { origin, description, channelNames } = input;
  const kind = pending.value?.kind ?? kindOf(now);
  const { meaning, view } = kinds[kind];
  const choices = Object.values(kinds)
    .filter(({ name }) => isPictureKind(name) === isImage(description))
    .map(({ name, label }) => [name, label] as const);
  return (
    <section class="card stack" aria-label="Data">
      <div>
        <h2>Data</h2>
        <p class="muted">{summary(input)}</p>
      </div>
      <Segmented label="Kind of data" value={kind} choices={choices} onChange={(kind) => reinterpret({ kind })} />
      <p class="muted">{meaning}</p>
      {view.type === 'pictures' && view.hasMirroring && isPairOfPictures(input) && <Mirrors {...input} />}
      {view.type === 'traces' && view.hasSampleRate && origin.files.length > 0 && <SampleRate {...input} />}
      {notesOn(input).map((note) => (
        <Notice key={note}>{inPageTerms(note)}</Notice>
      ))}
      {channelNames.length > 2 && (
        <Disclosure title="Channels to use">
          <ChannelChoice names={channelNames} exclude={currentSettings().exclude ?? []} dropped={droppedByFit(now)} />
        </Disclosure>
      )}
      {origin.files.length > 0 && (
        <Disclosure title="Axes and files" open={channelNames.length === 1}>
          <ReadOptionControls input={input} />
          {!isZarr(origin.files) && (
            <div>
              <PickFiles onPick={(files) => start(originOf([...origin.files, ...files]))}>
                Add files as channels
              </PickFiles>
            </div>
          )}
        </Disclosure>
      )}
    </section>
  );
}

export function DataCard(now: Work) {
  return (
    <>
      <ImagesCard {...now} />
      <Data {...now} />
    </>
  );
}
