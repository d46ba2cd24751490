// The mixing matrix: as leaks, stain vectors, spectra or plain numbers. Every entry and name can be edited.
import './results.css';
import type { Model } from '../../lib/index.ts';
import { forFiji, forQuPath } from '../export/methods-paragraph.ts';
import { Copyable, Disclosure } from '../ui/actions.tsx';
import { Button, NumberInput, Scroll, useDraft } from '../ui/controls.tsx';
import { axisTitle } from '../ui/format.ts';
import { Plot } from '../ui/plot.tsx';
import { seriesColour } from '../ui/theme.ts';
import { sourceHue, sourceSwatch } from '../viewer/hues.ts';
import type { KindName } from '../work/kinds.ts';
import { keepEdits } from '../work/known-sources.ts';
import { positions } from '../work/layout.ts';
import { columnsOf, fewChannels, sourceNames, withColumn } from '../work/mixing-columns.ts';
import { edit, isEdited, type Outcome, takes } from '../work/session.ts';

/** More entries than this are edited in the model's file. */
const mostEntries = 1500;

function SourceName({ model, kind, j }: { model: Model; kind: KindName; j: number }) {
  const names = sourceNames(model);
  const rename = (name: string) => edit({ ...model, sources: names.with(j, name.trim() || `Source ${j + 1}`) });
  const box = useDraft(names[j], (input) => rename(input.value));
  return (
    <div class="source-name">
      <span class="swatch" style={{ background: sourceSwatch(model, kind, j) }} />
      <input type="text" aria-label={`Name of source ${j + 1}`} {...box} />
    </div>
  );
}

/** A row a source, and a column a channel. */
function Matrix({ input, kind, result: { model } }: Outcome) {
  const [scale, digits] = kind === 'fluorescence' ? [100, 1] : [1, 3];
  const names = sourceNames(model);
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
          {columnsOf(model).map((column, j) => (
            <tr key={j}>
              <th scope="row">
                <SourceName model={model} kind={kind} j={j} />
              </th>
              {column.map((entry, c) => (
                <td key={c} style={{ '--share': Math.min(Math.abs(entry), 1) }}>
                  <NumberInput
                    label={`${names[j]} in ${input.channelNames[c]}`}
                    value={+(scale * entry).toFixed(digits)}
                    step="any"
                    onChange={(value) => edit(withColumn(model, j, column.with(c, value / scale)))}
                  />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroll>
  );
}

function Spectra({ input, kind, result: { model } }: Outcome) {
  const axis = input.description.channelAxis;
  const at = positions(axis, model.mixing.length);
  const order = [...at.keys()].sort((a, b) => (at[a] ?? 0) - (at[b] ?? 0));
  const lines = sourceNames(model).map((name, j) => ({
    name,
    values: order.map((c) => (model.weights?.[c] === 0 ? null : (model.mixing[c]?.[j] ?? null))),
    colour: seriesColour(sourceHue(model, kind, j).series),
    points: kind === 'spectra' && at.length <= 60,
  }));
  const xLabel = axis ? axisTitle(axis) : kind === 'spectra' ? 'Mixture' : 'Channel';
  return (
    <Plot
      label={`Each source’s weight, against ${xLabel}`}
      x={order.map((c) => at[c] ?? 0)}
      lines={lines}
      xLabel={xLabel}
      height={250}
    />
  );
}

function wording(kind: KindName, many: boolean): [title: string, meaning: string] {
  if (kind === 'spectra') return ['Amounts', 'How much of each compound is in each mixture, relative to its largest.'];
  if (kind === 'stain')
    return ['Stain vectors', 'How much each stain absorbs in each channel. They are copied at unit length.'];
  if (kind === 'spectral' || (kind === 'fluorescence' && many)) return ['Spectra', 'Each is scaled to a peak of 1.'];
  if (kind === 'fluorescence')
    return ['Leak, in percent', 'How much of each dye (row) shows in each channel (column).'];
  return ['Mixing matrix', 'How much of each source (row) is in each channel (column).'];
}

export function Mixing(outcome: Outcome) {
  const { kind, result } = outcome;
  const { model, basis } = result;
  const many = model.mixing.length > fewChannels;
  const [title, meaning] = wording(kind, many);
  return (
    <section class={`card stack ${!many && model.mixing.length > 4 ? 'wide' : ''}`} aria-label={title}>
      <div>
        <h2>{title}</h2>
        <p class="muted">{meaning}</p>
      </div>
      {many ? <Spectra {...outcome} /> : <Matrix {...outcome} />}
      {many && model.mixing.flat().length <= mostEntries && (
        <Disclosure title="Names and numbers">
          <Matrix {...outcome} />
        </Disclosure>
      )}
      {isEdited(result) && (
        <div class="row">
          <Button onClick={() => edit({ ...model, mixing: basis.mixing })}>Back to the fit</Button>
          {takes(model.options?.method, 'known') && <Button onClick={keepEdits}>Keep these, and refit the rest</Button>}
        </div>
      )}
      {kind === 'stain' && model.mixing.length === 3 && (
        <>
          <Copyable code text={forQuPath(model)} action="Copy for QuPath" />
          <Copyable code text={forFiji(model)} action="Copy for Fiji" />
        </>
      )}
    </section>
  );
}
