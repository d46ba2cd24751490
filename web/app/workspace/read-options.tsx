// How the files are read, where they do not say or say wrong.
import type { Answer, Dimension } from '../../lib/index.ts';
import { Button, Checkbox, type Choices, NumberField, Select } from '../ui/controls.tsx';
import { listed } from '../ui/format.ts';
import type { Input, Origin } from '../work/input.ts';
import { reread } from '../work/opening/opening.ts';

const roles: Record<string, string> = {
  channel: 'Channels',
  z: 'Depth (z)',
  time: 'Time',
  y: 'Height (y)',
  x: 'Width (x)',
};
const inPlane = (name: string): boolean => name === 'x' || name === 'y';

/** The most channels that the pages of a stack can be split into here. */
const mostInterleaved = 64;

/** `movable` says whether other axes than the last two may be the picture's. */
function Axes({ origin, axes, movable }: { origin: Origin; axes: Dimension[]; movable: boolean }) {
  const set = (next: Dimension[]) =>
    reread(origin, { axes: next.map(({ name, length, step, unit }) => ({ name, length, step, unit })) });
  /** The axis that had the role takes this one's. */
  function assign(axis: Dimension, role: string) {
    const roleOf = (each: Dimension) => (each === axis ? role : each.name === role ? axis.name : undefined);
    void set(axes.map((each) => (roleOf(each) ? { name: roleOf(each) ?? '', length: each.length } : each)));
  }
  const [first, ...plane] = axes;
  const pages = first && plane.length === 2 && !movable ? first.length : 0;
  const divisors = Array.from({ length: Math.min(pages - 1, mostInterleaved) }, (_, i) => i + 1).filter(
    (n) => n > 1 && pages % n === 0,
  );
  const split = (n: number) => set([{ name: 'z', length: pages / n }, { name: 'channel', length: n }, ...plane]);
  return (
    <div class="pairs">
      {axes.map((axis, i) => {
        const choices = Object.entries({ [axis.name]: axis.name, ...roles }).filter(
          ([role]) => movable || !inPlane(role),
        );
        const label = `Axis ${i + 1}, of ${axis.length}`;
        return (
          (movable || !inPlane(axis.name)) && (
            <Select key={i} label={label} value={axis.name} choices={choices} onChange={(role) => assign(axis, role)} />
          )
        );
      })}
      {divisors.length > 0 && (
        <Select
          label="Channels are interleaved"
          value={0}
          choices={[[0, 'No'], ...divisors.map((n) => [n, `In groups of ${n}`] as const)]}
          onChange={split}
        />
      )}
    </div>
  );
}

const delimiters: Choices<string> = [
  ['', 'Automatic'],
  [',', 'Commas'],
  [';', 'Semicolons'],
  ['\t', 'Tabs'],
  [' ', 'Spaces'],
  ['|', 'Bars'],
];
const decimals: Choices<string> = [
  ['', 'Automatic'],
  ['.', 'Point'],
  [',', 'Comma'],
];
const directions: Choices<string> = [
  ['', 'Automatic'],
  ['columns', 'Columns'],
  ['rows', 'Rows'],
];

const firstLines: Choices<string> = [
  ['', 'Automatic'],
  ['true', 'Names the columns'],
  ['false', 'Is data'],
];

function TableOption({
  origin,
  option,
  ...rest
}: {
  origin: Origin;
  option: 'delimiter' | 'decimal' | 'channelsIn';
  label: string;
  choices: Choices<string>;
}) {
  return (
    <Select
      {...rest}
      value={origin.read[option] ?? ''}
      onChange={(value) =>
        reread(origin, { [option]: value || undefined, ...(option === 'channelsIn' && { transpose: undefined }) })
      }
    />
  );
}

/** The ways to read a file that leaves something open. */
export function Answers({ origin, answers }: { origin: Origin; answers: Answer[] }) {
  return (
    <div class="row">
      {answers.map(({ label, options }) => (
        <Button key={label} onClick={() => reread(origin, options)}>
          {label}
        </Button>
      ))}
    </div>
  );
}

function TableOptions({ origin }: { origin: Origin }) {
  return (
    <div class="pairs">
      <TableOption origin={origin} option="channelsIn" label="Mixtures are in" choices={directions} />
      <TableOption origin={origin} option="delimiter" label="Cells are separated by" choices={delimiters} />
      <TableOption origin={origin} option="decimal" label="Decimal sign" choices={decimals} />
    </div>
  );
}

/** Of more channels than this, only the first and the last are named. */
const mostNamed = 12;

/** What a file's arrays are called, where they are not variables. */
const variableLabels: Record<string, string> = { xlsx: 'Sheet', opus: 'Spectrum' };

export function ReadOptionControls({ input }: { input: Input }) {
  const { origin, description, channelNames } = input;
  const { format, fileAxes = [], table, variables = [], variable = '', seriesCount } = description.metadata ?? {};
  const array = ['npy', 'mat', 'hdf5'].includes(format ?? '');
  const spectrometer = ['jcamp', 'spc', 'wdf', 'opus', 'omnic'].includes(format ?? '');
  const arrays = variables.map(({ name, shape }) => [name, `${name} (${shape.join(' × ')})`] as const);
  return (
    <>
      <p class="muted">
        {channelNames.length > 1 ? 'The channels are ' : 'The only channel is '}
        {channelNames.length > mostNamed ? `${channelNames[0]} to ${channelNames.at(-1)}` : listed(channelNames)}.
      </p>
      {arrays.length > 1 && (
        <Select
          label={variableLabels[format ?? ''] ?? 'Variable'}
          value={variable}
          choices={arrays}
          onChange={(name) => reread(origin, { variable: name, axes: undefined })}
        />
      )}
      {format === 'edf' && seriesCount && (
        <NumberField
          label={`Group of one sample rate, of ${seriesCount}`}
          value={(origin.read.series ?? 0) + 1}
          min={1}
          max={seriesCount}
          onChange={(n) => reread(origin, { series: n - 1, axes: undefined })}
        />
      )}
      {fileAxes.length > 2 && <Axes origin={origin} axes={fileAxes} movable={array} />}
      {(array || spectrometer) && fileAxes.length === 2 && (
        <TableOption origin={origin} option="channelsIn" label="Mixtures are in" choices={directions} />
      )}
      {origin.read.transpose !== undefined && (
        <Checkbox
          label="Exchange channels and samples"
          value={origin.read.transpose}
          onChange={(transpose) => reread(origin, { transpose })}
        />
      )}
      {table && (
        <>
          <TableOptions origin={origin} />
          <Checkbox
            label={`The first ${table.channelsIn === 'rows' ? 'row' : 'column'} is the axis`}
            value={table.axisColumn}
            onChange={(axisColumn) => reread(origin, { axisColumn })}
          />
          <Select
            label="The first line with numbers"
            value={`${origin.read.header ?? ''}`}
            choices={firstLines}
            onChange={(choice) => reread(origin, { header: choice ? choice === 'true' : undefined })}
          />
        </>
      )}
      {format === 'tiff' && (description.metadata?.colour || origin.read.keepAlpha) && (
        <Checkbox
          label="Read alpha as a channel"
          value={origin.read.keepAlpha ?? false}
          onChange={(keepAlpha) => reread(origin, { keepAlpha })}
        />
      )}
      {format === 'envi' && (
        <Checkbox
          label="Keep the bad bands"
          value={origin.read.keepBadBands ?? false}
          onChange={(keepBadBands) => reread(origin, { keepBadBands })}
        />
      )}
    </>
  );
}
