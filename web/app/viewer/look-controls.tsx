// A row for each channel and source: whether it is shown, its colour, and its darkest and brightest values.
import './look-controls.css';
import type { Levels } from '../../lib/levels.ts';
import { Button, NumberInput } from '../ui/controls.tsx';
import { capitalised } from '../ui/format.ts';
import { hasColourAxis } from '../work/layout.ts';
import { sourceNames } from '../work/mixing-columns.ts';
import type { Preview } from '../work/preview.ts';
import { choices, chooseForChannel, chooseForSource, type Look, resetLooks } from './choices.ts';
import { type Drawn, drawnIn, type Side } from './display.ts';

/** The slider runs over this many doublings of the contrast, to either side of the kind's own. */
const doublings = 4;
/** Levels are shown to about this share of their range. */
const precision = 1e-3;

interface RowProps {
  name: string;
  side: Side;
  drawn: Drawn;
  hasColour: boolean;
  onChange(changes: Look): void;
}

/** A level that is typed past the other one takes that along. */
function Row({ name, side, drawn: { colour, levels, usualLevels, hidden }, hasColour, onChange }: RowProps) {
  const [low, high] = levels;
  const label = (what: string) => `${what} of ${name}, ${side}`;
  const unit = 10 ** Math.floor(Math.log10(precision * (high - low)));
  const rounded = (level: number) => Number((Math.round(level / unit) * unit).toPrecision(12));
  const usualRange = usualLevels[1] - usualLevels[0];
  const setLevels = (levels: Levels) => onChange({ levels });
  return (
    <div class="look">
      <label class="check">
        <input
          type="checkbox"
          aria-label={`Show ${name}, ${side}`}
          checked={!hidden}
          onChange={(event) => onChange({ hidden: !event.currentTarget.checked })}
        />
        <span title={name}>{name}</span>
      </label>
      <input
        type="color"
        aria-label={label('Colour')}
        disabled={!hasColour}
        value={colour}
        onInput={(event) => onChange({ colour: event.currentTarget.value })}
      />
      <input
        type="range"
        aria-label={label('Gain')}
        aria-valuetext={`× ${(usualRange / (high - low)).toFixed(1)}`}
        min={-doublings}
        max={doublings}
        step={0.1}
        value={Math.log2(usualRange / (high - low))}
        onInput={(event) => setLevels([low, low + usualRange / 2 ** event.currentTarget.valueAsNumber])}
      />
      <NumberInput
        label={label('Minimum')}
        value={rounded(low)}
        step="any"
        onChange={(to) => setLevels([to, to < high ? high : to + high - low])}
      />
      <NumberInput
        label={label('Maximum')}
        value={rounded(high)}
        step="any"
        onChange={(to) => setLevels([to > low ? low : to - high + low, to])}
      />
    </div>
  );
}

export function LookControls(shown: Preview) {
  const { work, separated, plane } = shown;
  function group(side: Side, names: string[], choose: (index: number, changes: Look) => void) {
    return (
      <div class="looks">
        <div class="look muted" aria-hidden="true">
          <b>{capitalised(side)}</b>
          <span />
          <span>Contrast</span>
          <span>Min</span>
          <span>Max</span>
        </div>
        {drawnIn(shown, side).map((drawn) => (
          <Row
            key={drawn.index}
            name={names[drawn.index] ?? ''}
            side={side}
            drawn={drawn}
            hasColour={!hasColourAxis(plane)}
            onChange={(changes) => choose(drawn.index, changes)}
          />
        ))}
      </div>
    );
  }
  const { channels, sources, contrast } = choices.value ?? {};
  return (
    <>
      <div class="look-groups">
        {group('before', work.input.channelNames, chooseForChannel)}
        {separated &&
          group('after', sourceNames(separated.model), (j, look) => chooseForSource(separated.model, j, look))}
      </div>
      <div class="row">
        <Button disabled={!channels && !sources && !contrast} onClick={resetLooks}>
          Reset the display
        </Button>
        <span class="muted">
          The data stay as they are. An exported TIFF file opens with these colours and levels in Fiji.
        </span>
      </div>
    </>
  );
}
