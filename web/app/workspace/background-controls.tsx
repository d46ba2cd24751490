// The controls for what the detector and the lighting add to a picture.

import { PickFiles } from '../ui/actions.tsx';
import { Button, Checkbox, NumberField } from '../ui/controls.tsx';
import { startMarking } from '../viewer/regions.ts';
import { chooseCorrection, chosenCorrection, removeCorrection, takeFrameFrom } from '../work/corrections/choosing.ts';
import { fewChannels } from '../work/mixing-columns.ts';
import type { Work } from '../work/session.ts';
import { Given } from './given.tsx';

/** A level is shown to this many figures, and keeps the rest until it is typed over. */
const levelFigures = 5;

/** Many channels come from one detector, and share a typed level. */
function OffsetLevels({ levels, names }: { levels: number[]; names: string[] }) {
  const field = (label: string, level: number, changed: (level: number) => number[]) => (
    <NumberField
      key={label}
      label={label}
      value={+level.toPrecision(levelFigures)}
      step="any"
      onChange={(typed) => chooseCorrection({ kind: 'offset', levels: changed(typed) })}
    />
  );
  const mean = levels.reduce((sum, level) => sum + level, 0) / levels.length;
  return (
    <div class="pairs">
      {names.length > fewChannels
        ? field('Offset of every channel', mean, (typed) => levels.map(() => typed))
        : names.map((name, c) => field(`Offset of ${name}`, levels[c] ?? 0, (typed) => levels.with(c, typed)))}
    </div>
  );
}

export function OffsetControls({ input, result }: Work) {
  const [offset, dark] = [chosenCorrection('offset'), chosenCorrection('dark-frame')];
  const remove = () => removeCorrection('offset');
  // Typing starts from what the fit has estimated.
  const levels =
    offset?.levels ?? input.channelNames.map((_, c) => +(result?.model.offset[c] ?? 0).toPrecision(levelFigures));
  return (
    <>
      <div class="row spread">
        Offset
        <div class="joined">
          <Button aria-label="Type the offset" onClick={() => chooseCorrection({ kind: 'offset', levels })}>
            Type
          </Button>
          <Button aria-label="Mark a region of background" onClick={startMarking}>
            Mark a region
          </Button>
          <PickFiles onPick={(files) => takeFrameFrom('dark-frame', files)}>Dark frame</PickFiles>
        </div>
      </div>
      {dark && <Given onRemove={remove}>{`The dark frame is ${dark.from}`}</Given>}
      {offset && (
        <>
          <Given onRemove={remove}>{offset.from ? `Measured on ${offset.from}` : 'The offset is typed'}</Given>
          <OffsetLevels levels={offset.levels} names={input.channelNames} />
        </>
      )}
    </>
  );
}

export function FlatFieldControls() {
  const flat = chosenCorrection('flat-field');
  return (
    <>
      <div class="row spread">
        Uneven lighting
        <div class="joined">
          <PickFiles onPick={(files) => takeFrameFrom('flat-field', files)}>Flat field</PickFiles>
        </div>
      </div>
      {flat && <Given onRemove={() => removeCorrection('flat-field')}>{`The flat field is ${flat.from}`}</Given>}
    </>
  );
}

/** The library's default and limits, in pixels. */
const objectSize = { usual: 64, min: 8, max: 4096 };

export function SmoothBackgroundControls() {
  const background = chosenCorrection('background');
  const { usual, ...limits } = objectSize;
  const choose = (size: number) => chooseCorrection({ kind: 'background', size });
  return (
    <>
      <Checkbox
        label="Subtract a smooth background"
        value={background !== undefined}
        onChange={(on) => (on ? choose(usual) : removeCorrection('background'))}
      />
      {background && (
        <NumberField
          label="Largest object to keep (pixels)"
          value={background.size ?? usual}
          {...limits}
          onChange={choose}
        />
      )}
    </>
  );
}
