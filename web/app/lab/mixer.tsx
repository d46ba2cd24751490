import { useRef } from 'preact/hooks';
import { isImage, type MethodName, methods, type Signals } from '../../lib/index.ts';
import { figure3, type Mixture, mix, shown, type Trial, trial } from '../../lib/lab.ts';
import { methodLabel } from '../export/methods-paragraph.ts';
import { Button, Checkbox, NumberInput } from '../ui/controls.tsx';
import { Picture } from '../ui/picture.tsx';
import { Plot } from '../ui/plot.tsx';
import { linked, rowsToText, textToRows } from './address.ts';
import { Frame, type Rows, type ViewProps } from './frame.tsx';
import { ownFiles, SourceChoice, type SourceName, sourcesInWords, sourcesNamed } from './sources.tsx';
import { Table } from './table.tsx';
import { useWork } from './work.ts';

const unchanged = { correlation: 0, purity: 0, snr: 0, distortion: 0, seed: 0 };

/** `methods` are joined by dots. `mixing` is used if it has a row for each source; otherwise the matrix is random. */
type MixerSettings = typeof unchanged & { sources: SourceName; mixing: string; methods: string };

interface Comparison {
  mixture: Mixture;
  /** Says which mixing matrix was used, for the caption. */
  matrixInWords: string;
  /** One a method. One that is still running has neither scores nor a refusal. */
  trials: Trial[];
}

const chosenMethods = (settings: MixerSettings): MethodName[] =>
  settings.methods.split('.').filter(Boolean) as MethodName[];

const papersMatrix = rowsToText(figure3.mixing);

const mixingInWords = (rows: number[][]): string => `[${rows.map((row) => row.join(' ')).join('; ')}]`;

async function compare(
  settings: MixerSettings,
  signal: AbortSignal,
  show: (result: () => Comparison, fraction: number) => void,
) {
  const { sources: name, mixing, methods: _, ...changes } = settings;
  const sources = await sourcesNamed(name, signal);
  const given = textToRows(mixing);
  const fits = given.length === sources.channels.length;
  const recipe = { ...changes, mixing: fits ? given : undefined };
  const matrixInWords = fits ? (mixing === papersMatrix ? "the paper's" : mixingInWords(given)) : 'random';
  const mixture = await mix(recipe, sources, { signal });
  const trials: Trial[] = chosenMethods(settings).map((method) => ({ method }));
  const soFar = (): Comparison => ({ mixture, matrixInWords, trials: [...trials] });
  let done = 0;
  show(soFar, 0);
  await Promise.all(
    trials.map(async ({ method }, i) => {
      trials[i] = await trial({ ...recipe, method, show: true }, sources, { signal });
      show(soFar, ++done / trials.length);
    }),
  );
  return soFar();
}

function Channels({ heading, noun, signals }: { heading: string; noun: string; signals: Signals }) {
  const [height = 1, width = 1] = signals.shape ?? [];
  return (
    <div class="lab-channels">
      <h3>{heading}</h3>
      <div>
        {signals.channels.map((values, i) => {
          const name = `${noun} ${i + 1}`;
          if (isImage(signals))
            return <Picture key={name} values={values} width={width} height={height} caption={name} />;
          const x = Float64Array.from(values, (_, t) => t);
          const bare = { axes: [{ show: false }, { show: false }] };
          return (
            <Plot
              key={name}
              label={`${heading}: ${name}`}
              x={x}
              lines={[{ name, values }]}
              height={80}
              options={bare}
            />
          );
        })}
      </div>
    </div>
  );
}

const headings = ['Method', 'M-SSE (dB)', 'Centred (dB)', 'Crosstalk (dB)', 'Time (s)'];

const scoresOf = ({ scores }: Trial) => [scores?.msse, scores?.centred, scores?.crosstalk, scores?.seconds];

function Scores({ trials }: { trials: Trial[] }) {
  return (
    <Table label="Scores" headings={headings}>
      {trials.map((each) => (
        <tr key={each.method}>
          <th scope="row">{methodLabel(each.method)}</th>
          {each.scores ? (
            scoresOf(each).map((value = 0, i) => (
              <td key={headings[i + 1]} class="lab-value">
                {shown(value, i < 3 ? 1 : 3)}
              </td>
            ))
          ) : (
            <td colSpan={4} class="text">
              {each.refusal ? `No answer. ${each.refusal}` : '…'}
            </td>
          )}
        </tr>
      ))}
    </Table>
  );
}

function Matrix({ rows, onChange, onDraw }: { rows: number[][]; onChange(rows: number[][]): void; onDraw(): void }) {
  const rounded = rows.map((row) => row.map((entry) => Number(entry.toPrecision(3))));
  return (
    <fieldset class="lab-group">
      <legend>Mixing matrix: a row for each mixture</legend>
      <div class="lab-matrix" style={{ gridTemplateColumns: `repeat(${rows.length}, minmax(0, 96px))` }}>
        {rounded.flatMap((row, i) =>
          row.map((entry, j) => {
            const label = `Source ${j + 1} in mixture ${i + 1}`;
            const set = (value: number): void => onChange(rounded.with(i, row.with(j, value)));
            return <NumberInput key={label} label={label} value={entry} step="any" onChange={set} />;
          }),
        )}
      </div>
      <Button onClick={onDraw}>Draw another</Button>
    </fieldset>
  );
}

function MethodChoice({ chosen, onChange }: { chosen: MethodName[]; onChange(chosen: MethodName[]): void }) {
  return (
    <fieldset class="lab-group">
      <legend>Methods</legend>
      <div class="lab-methods">
        {methods.map(({ name, label }) => {
          const set = (wanted: boolean): void =>
            onChange(wanted ? [...chosen, name] : chosen.filter((other) => other !== name));
          return <Checkbox key={name} label={label} value={chosen.includes(name)} onChange={set} />;
        })}
      </div>
    </fieldset>
  );
}

function MethodComparison({ title, defaults, ...props }: ViewProps & { title: string; defaults: MixerSettings }) {
  const settings = linked(defaults);
  const { values, change } = settings;
  const work = useWork<Comparison>((signal, show) => compare(values, signal, show), [settings.link, ownFiles.value]);
  const { mixture, matrixInWords = '', trials = [] } = work.result ?? {};
  // The last matrix stays in view until the next one is known, so that the controls below it do not move.
  const lastMatrix = useRef<number[][]>([]);
  if (mixture) lastMatrix.current = mixture.mixing;
  const given = textToRows(values.mixing);
  const showsGiven =
    !mixture && given.length > 0 && (work.state === 'failed' || given.length === lastMatrix.current.length);
  const facts = { Sources: sourcesInWords(values.sources), 'Mixing matrix': matrixInWords };
  const rows = (): Rows => [
    [...headings, 'No answer'],
    ...trials.map((each) => [methodLabel(each.method), ...scoresOf(each), each.refusal]),
  ];
  // Sounds take both signs, so they have no purity.
  const choose = (sources: SourceName): void => change({ sources, ...(sources === 'sounds' && { purity: 0 }) });
  const choice = <SourceChoice value={values.sources} onChange={choose} />;
  const groups = (
    <div class="columns">
      <Matrix
        rows={showsGiven ? given : lastMatrix.current}
        onChange={(matrix) => change({ mixing: rowsToText(matrix) })}
        onDraw={() => change({ mixing: '', seed: values.seed + 1 })}
      />
      <MethodChoice chosen={chosenMethods(values)} onChange={(chosen) => change({ methods: chosen.join('.') })} />
    </div>
  );
  return (
    <Frame
      {...props}
      title={title}
      settings={settings}
      before={choice}
      after={groups}
      facts={facts}
      work={work}
      rows={rows}
    >
      {trials.length > 0 && <Scores trials={trials} />}
      <div class="lab-panel">
        {mixture && (
          <>
            <Channels
              heading={`Sources, with a mean correlation of ${shown(mixture.correlation, 2)}`}
              noun="Source"
              signals={mixture.truth}
            />
            <Channels heading="Mixtures" noun="Mixture" signals={mixture.mixed} />
          </>
        )}
        {trials.map(
          ({ method, found, scores }) =>
            found &&
            scores && (
              <Channels
                key={method}
                heading={`${methodLabel(method)}, ${shown(scores.msse, 1)} dB`}
                noun="Estimate"
                signals={found}
              />
            ),
        )}
      </div>
    </Frame>
  );
}

export const Mixer = (props: ViewProps) => (
  <MethodComparison
    {...props}
    title="Mixer"
    defaults={{ sources: 'pictures', mixing: '', methods: 'pp.fastica.auto', ...unchanged, purity: 1 }}
  />
);

const faces: MixerSettings = {
  sources: figure3.sample,
  mixing: papersMatrix,
  methods: figure3.methods.join('.'),
  ...unchanged,
};

export const Faces = (props: ViewProps) => <MethodComparison {...props} title={figure3.title} defaults={faces} />;
