// The mixing matrix: as leaks, stain vectors, spectra or plain numbers. Every entry and name can be edited.
import './results.css';
import { useSignal } from '@preact/signals';
import { kinds } from '../kinds/index.ts';
import { Copyable, Disclosure } from '../ui/actions.tsx';
import { Button, NumberInput, Scroll, Select, TextInput } from '../ui/controls.tsx';
import { axisTitle } from '../ui/format.ts';
import { Plot } from '../ui/plot.tsx';
import { sourceColour } from '../viewer/swatches.ts';
import { rename, restoreFittedColumns, setEntry } from '../work/editing.ts';
import { takes } from '../work/fit-options.ts';
import { positions } from '../work/layout.ts';
import { columnsOf, fewChannels, isUsed, sourceNames } from '../work/mixing-columns.ts';
import { refitAroundEdits } from '../work/priors/known-sources.ts';
import { canFixLeaks } from '../work/priors/leaks.ts';
import { editedSources, type Result, rangeOf } from '../work/result.ts';
import type { Outcome } from '../work/session.ts';
import { FixLeak } from '../workspace/fix-leak.tsx';

/** More boxes than this would make the page slow, so larger matrices are edited in the model's file. */
const mostEntries = 1500;

/** More sources than this hide each other in one plot, so one is plotted at a time. */
const mostPlotted = 10;

/** A matrix of more channels than this needs the page's full width. */
const mostChannelsInHalf = 4;

function SourceName({ result: { kind, model }, j }: { result: Result; j: number }) {
  return (
    <div class="source-name">
      <span class="swatch" style={{ background: sourceColour({ kind, model }, j) }} />
      <TextInput
        label={`Name of source ${j + 1}`}
        value={sourceNames(model)[j] ?? ''}
        onChange={(name) => rename(j, name)}
      />
    </div>
  );
}

/** One entry of the matrix, and under it the range that the data allow. */
function Entry({ result, label, j, c }: { result: Result; label: string; j: number; c: number }) {
  const { kind, model } = result;
  if (!isUsed(model, c)) return <td class="muted">left out</td>;
  // A range has at most two decimals, so that it fits on one line.
  const [scale, digits, rangeDigits] = kinds[kind].mixing(model).asLeaks ? [100, 1, 1] : [1, 3, 2];
  const shown = (value: number, decimals = digits) => +(scale * value).toFixed(decimals);
  const range = rangeOf(result, j);
  const [low, high] = [shown(range?.low[c] ?? 0, rangeDigits), shown(range?.high[c] ?? 0, rangeDigits)];
  const entry = model.mixing[c]?.[j] ?? 0;
  return (
    <td style={{ '--share': Math.min(Math.abs(entry), 1) }}>
      <NumberInput label={label} value={shown(entry)} step="any" onChange={(value) => setEntry(j, c, value / scale)} />
      {low < high && (
        <div class="range">
          {low} to {high}
        </div>
      )}
    </td>
  );
}

/** A row a source, and a column a channel. Beside a plot, the names are edited under the plot. */
function Matrix({ input, result, withNames }: Outcome & { withNames: boolean }) {
  const names = sourceNames(result.model);
  return (
    <Scroll label="Entries of the matrix">
      <table class="matrix">
        <thead>
          <tr>
            <td />
            {input.channelNames.map((name, c) => (
              <th key={c} scope="col">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {names.map((name, j) => (
            <tr key={j}>
              <th scope="row">{withNames ? <SourceName result={result} j={j} /> : name}</th>
              {input.channelNames.map((channel, c) => (
                <Entry key={c} result={result} label={`${name} in ${channel}`} j={j} c={c} />
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroll>
  );
}

function Spectra(outcome: Outcome) {
  const { input, result } = outcome;
  const { model } = result;
  const { channel, marksEntries } = kinds[result.kind].mixing(model);
  const axis = input.description.channelAxis;
  const at = positions(axis, model.mixing.length);
  const order = [...at.keys()].sort((a, b) => (at[a] ?? 0) - (at[b] ?? 0));
  const plotted = (values: number[]) => order.map((c) => (isUsed(model, c) ? (values[c] ?? null) : null));
  const names = sourceNames(model);
  const lines = columnsOf(model).map((column, j) => {
    const range = rangeOf(result, j);
    return {
      name: names[j] ?? '',
      values: plotted(column),
      band: range && { low: plotted(range.low), high: plotted(range.high) },
      colour: sourceColour(result, j),
      points: marksEntries,
    };
  });
  const chosen = useSignal(0);
  const alone = names.length > mostPlotted ? Math.min(chosen.value, names.length - 1) : undefined;
  const xLabel = axis ? axisTitle(axis) : channel;
  return (
    <>
      {alone !== undefined && (
        <Select
          label="Plotted source"
          value={alone}
          choices={[...names.entries()]}
          onChange={(j) => (chosen.value = j)}
        />
      )}
      <Plot
        label={`Each source’s weight, against ${xLabel}`}
        x={order.map((c) => at[c] ?? 0)}
        lines={alone === undefined ? lines : lines.slice(alone, alone + 1)}
        xLabel={xLabel}
        height={250}
        options={{ legend: { show: false } }}
      />
      <div class="source-names">
        {names.map((_, j) => (
          <SourceName key={j} result={result} j={j} />
        ))}
      </div>
      {model.mixing.length * names.length <= mostEntries && (
        <Disclosure title="Numbers">
          <Matrix {...outcome} withNames={false} />
        </Disclosure>
      )}
    </>
  );
}

/** Further matches would not be looked at. */
const mostMatches = 3;

/** The closest spectra of the library. A click gives the source that name. */
function Matches({ model, matches = [] }: Result) {
  return (
    <Scroll label="Closest spectra of the library">
      <table>
        <thead>
          <tr>
            <td />
            <th class="text">Closest in the library, and its correlation</th>
          </tr>
        </thead>
        <tbody>
          {sourceNames(model).map((source, j) => (
            <tr key={j}>
              <th scope="row">{source}</th>
              <td class="text">
                {matches[j]?.slice(0, mostMatches).map(({ name, correlation }, i) => (
                  <Button key={i} kind="quiet" onClick={() => rename(j, name)}>
                    {name} <span class="muted">{correlation.toFixed(3)}</span>
                  </Button>
                ))}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </Scroll>
  );
}

export function Mixing(outcome: Outcome) {
  const { input, settings, result } = outcome;
  const { model } = result;
  const kind = kinds[result.kind];
  const many = model.mixing.length > fewChannels;
  const { title, meaning } = kind.mixing(model);
  const hasRanges = sourceNames(model).some((_, j) => rangeOf(result, j));
  const isWide = many ? sourceNames(model).length > mostPlotted : model.mixing.length > mostChannelsInHalf;
  return (
    <section class={`card stack ${isWide ? 'wide' : ''}`} aria-label={title}>
      <div>
        <h2>{title}</h2>
        <p class="muted">
          {meaning}{' '}
          {hasRanges &&
            (many ? 'The bands show what else the data allow.' : 'Under each is the range that the data allow.')}
        </p>
      </div>
      {many ? <Spectra {...outcome} /> : <Matrix {...outcome} withNames />}
      {result.matches && <Matches {...result} />}
      {editedSources(result).length > 0 && (
        <div class="row">
          <Button onClick={restoreFittedColumns}>Back to the {settings.loaded ? 'model' : 'fit'}</Button>
          {!settings.loaded && takes(settings.method, 'known') && (
            <Button onClick={refitAroundEdits}>Keep these, and refit the rest</Button>
          )}
        </div>
      )}
      {canFixLeaks(outcome) && (
        <Disclosure title="Fix one leak">
          <FixLeak {...outcome} />
        </Disclosure>
      )}
      {kind.scripts(input, model).map(({ program, text }) => (
        <Copyable key={program} isScript text={text} action={`Copy for ${program}`} />
      ))}
    </section>
  );
}
