// Which channels take part in the fit. Brightfield, or a band of noise, can be left out.
import { Checkbox, useDraft } from '../ui/controls.tsx';
import { numberRanges, numbersIn } from '../ui/number-ranges.ts';
import { fitAnew, refit } from '../work/fitting.ts';
import { currentSettings } from '../work/session.ts';

/** More channels than this are chosen by their numbers. */
const mostBoxes = 16;

interface Props {
  names: string[];
  exclude: number[];
}

const leaveOut = (channels: number[]) =>
  fitAnew({ exclude: channels.length > 0 ? channels.toSorted((a, b) => a - b) : undefined });

function ByNumber({ names, exclude }: Props) {
  const box = useDraft(numberRanges(exclude), (input) => {
    const channels = numbersIn(input.value, names.length);
    input.setCustomValidity(channels ? '' : `Give numbers from 1 to ${names.length}, such as 1-3, 7.`);
    return input.reportValidity() && channels && leaveOut(channels);
  });
  return (
    <label class="field">
      <span>Leave out, by number from 1 to {names.length}</span>
      <input type="text" placeholder="Such as 1-3, 7" {...box} />
    </label>
  );
}

function Choice({ names, exclude, dropped }: Props & { dropped: number[] }) {
  if (names.length > mostBoxes) return <ByNumber names={names} exclude={exclude} />;
  return (
    <div class="pairs">
      {names.map((name, c) =>
        dropped.includes(c) ? (
          <span key={c} class="muted">
            The fit leaves out {name}
          </span>
        ) : (
          <Checkbox
            key={c}
            label={`Use ${name}`}
            value={!exclude.includes(c)}
            onChange={(used) => leaveOut(used ? exclude.filter((each) => each !== c) : [...exclude, c])}
          />
        ),
      )}
    </div>
  );
}

/** `dropped` are the channels that the fit left out by itself. */
export function ChannelChoice(props: Props & { dropped: number[] }) {
  const { carriesLeftOut = false, excludeRanges } = currentSettings();
  const anyLeftOut = props.exclude.length + props.dropped.length > 0 || excludeRanges !== undefined;
  return (
    <>
      <Choice {...props} />
      {anyLeftOut && (
        <Checkbox
          label="Carry what is left out to the output"
          value={carriesLeftOut}
          onChange={(on) => refit({ carriesLeftOut: on || undefined })}
        />
      )}
    </>
  );
}
