// Spectra and signals, before and after. All plots zoom together.
import { type Signal, signal, useSignal } from '@preact/signals';
import { useMemo } from 'preact/hooks';
import type uPlot from 'uplot';
import { type Signals, sampleRateOf, type TypedArray } from '../../lib/index.ts';
import type { TraceView } from '../kinds/kind.ts';
import { ZoomButtons } from '../ui/actions.tsx';
import { Button, Slider } from '../ui/controls.tsx';
import { axisTitle } from '../ui/format.ts';
import { type Line, Plot } from '../ui/plot.tsx';
import { token } from '../ui/theme.ts';
import { sourceColour } from '../viewer/swatches.ts';
import { ViewChoice } from '../viewer/view-choice.tsx';
import { clamp } from '../viewer/viewport.ts';
import { someSpectraOf } from '../work/bands.ts';
import { isAudible, positionOf, rises, sampleCount } from '../work/layout.ts';
import { sourceNames } from '../work/mixing-columns.ts';
import type { Preview } from '../work/preview.ts';
import { kindOf } from '../work/session.ts';
import { Listen, rateForListening } from './listen.tsx';

/** The samples in view. */
interface Stretch {
  start: number;
  length: number;
}

/** A plot is about this many pixels wide, so it needs no more strokes. */
const mostRuns = 700;
/** The extremes of a longer run are taken from this many of its samples. */
const mostPerRun = 400;
/** More traces than these cannot be told apart, in rows of their own or in one plot. */
const mostRows = 10;
const mostLines = 40;

/** Zooming stops at this many samples. */
const leastInView = 8;

/** The opacity of the recording under what was made of it, as two more hexadecimal digits of its colour. */
const faint = '48';

/** The first sample of each run that is drawn as one stroke. */
function runsOf({ start, length }: Stretch): number[] {
  const count = length <= 2 * mostRuns ? length : 2 * mostRuns;
  return Array.from({ length: count }, (_, i) => start + Math.floor((i * length) / count));
}

/** The values in view or, where they are too many, the least and the greatest of each pair of runs. */
function outline(
  values: TypedArray,
  mask: Uint8Array | undefined,
  runs: number[],
  stretch: Stretch,
): (number | null)[] {
  const valueAt = (t: number) => (mask?.[t] === 0 ? Number.NaN : (values[t] as number));
  function extreme(i: number): number {
    const [from = 0, to = stretch.start + stretch.length] = [runs[i - (i % 2)], runs[i - (i % 2) + 2]];
    const sign = i % 2 ? 1 : -1;
    let most = Number.NEGATIVE_INFINITY;
    for (let t = from, stride = Math.ceil((to - from) / mostPerRun); t < to; t += stride)
      if (sign * valueAt(t) > most) most = sign * valueAt(t);
    return sign * most;
  }
  return runs
    .map((t, i) => (runs.length === stretch.length ? valueAt(t) : extreme(i)))
    .map((value) => (Number.isFinite(value) ? value : null));
}

interface SideProps {
  side: 'Before' | 'After';
  x: Signals;
  names: string[];
  stretch: Signal<Stretch>;
  overlaid: boolean;
  /** The first trace in view. */
  first: number;
  colourOf(trace: number): string;
  /** The recording, to draw faintly under channels that were made from it. */
  under?: Signals;
}

function Side({ side, x, names, stretch, overlaid, first, colourOf, under }: SideProps) {
  const axis = x.axes?.length === 1 ? x.axes[0] : undefined;
  const runs = runsOf(stretch.value);
  const at = runs.map((t) => positionOf(axis, t));
  // The plot needs its places to rise.
  const inOrder = <T,>(list: T[]) => (rises(at) ? list : list.toReversed());
  const shown = names.slice(first, first + (overlaid ? mostLines : mostRows));
  const valuesOf = ({ channels, mask }: Signals, c: number) =>
    inOrder(outline(channels[first + c] as TypedArray, mask, runs, stretch.value));
  // A line through the amounts of a lone spectrum has no length.
  const points = sampleCount(x) === 1;
  const lines = shown.map((name, c): Line => ({ name, values: valuesOf(x, c), colour: colourOf(first + c), points }));
  function zoomTo(plot: uPlot) {
    const ends = [plot.select.left, plot.select.left + plot.select.width].map(
      (left) => inOrder(runs)[plot.posToIdx(left)] ?? 0,
    );
    const length = Math.max(...ends) - Math.min(...ends) + 1;
    if (length >= leastInView) stretch.value = { start: Math.min(...ends), length };
  }
  const linked: Partial<uPlot.Options> = {
    cursor: { y: false, drag: { setScale: false } },
    hooks: { setSelect: [zoomTo] },
  };
  // A column with no name that gives a sample rate was taken for seconds.
  const isSeconds = !overlaid && axis?.name === 'position' && sampleRateOf(x);
  const xLabel = isSeconds ? 'Time (s)' : axis ? axisTitle(axis) : 'Sample';
  const row = (line: Line, c: number) => {
    const last = c === lines.length - 1;
    return (
      <div key={c} class="trace">
        <div class="row spread">
          <span class="muted">{line.name}</span>
          <Listen name={line.name} values={x.channels[first + c] as TypedArray} rate={sampleRateOf(x)} />
        </div>
        <Plot
          label={`${side}: ${line.name}`}
          x={inOrder(at)}
          lines={
            under ? [{ name: 'Before', values: valuesOf(under, c), colour: token('series-7') + faint }, line] : [line]
          }
          xLabel={xLabel}
          height={last ? 120 : 76}
          withoutAxis={!last}
          options={{ ...linked, legend: { show: false } }}
        />
      </div>
    );
  };
  return (
    <section aria-label={side}>
      <h2>
        {side}{' '}
        {shown.length < names.length && (
          <span class="muted">
            {first + 1} to {first + shown.length} of {names.length}
          </span>
        )}
      </h2>
      {overlaid ? (
        <Plot
          label={`The spectra ${side.toLowerCase()}`}
          x={inOrder(at)}
          lines={lines}
          xLabel={xLabel}
          height={230}
          options={{ ...linked, legend: { show: side === 'After' && !under, live: false } }}
        />
      ) : (
        lines.map(row)
      )}
    </section>
  );
}

/** The stretch in view. It starts again as the whole when the number of samples changes. */
const useStretch = (count: number): Signal<Stretch> => useMemo(() => signal({ start: 0, length: count }), [count]);

export function Traces({ work, plane, separated, changed, overlaid }: Preview & TraceView) {
  // Where the channels are bands, the spectra run across them, and the sources are amounts on another axis.
  const acrossChannels = overlaid && separated?.model.spectraAlong === 'channels';
  const tracesOf = (x: Signals) =>
    acrossChannels
      ? someSpectraOf(x, work.input.description.channelAxis, mostLines)
      : { ...x, names: work.input.channelNames };
  const before = tracesOf(plane);
  const count = sampleCount(before);
  const [stretch, ofAmounts] = [useStretch(count), useStretch(sampleCount(plane))];
  const { start, length } = stretch.value;
  function zoom(factor: number) {
    const next = clamp(Math.round(length / factor), Math.min(leastInView, count), count);
    stretch.value = { start: clamp(Math.round(start + (length - next) / 2), 0, count - next), length: next };
  }
  function showAll() {
    zoom(0);
    ofAmounts.value = { start: 0, length: sampleCount(plane) };
  }
  const perPage = overlaid ? mostLines : mostRows;
  const lastPageOf = (names: string[]) => Math.ceil(names.length / perPage) - 1;
  const page = useSignal(0);
  const lastPage = lastPageOf(before.names);
  const side = (x: Signals, names: string[]) => ({
    x,
    names,
    stretch,
    overlaid,
    first: perPage * Math.min(page.value, lastPageOf(names)),
  });
  return (
    <section class="card stack" aria-label="Viewer">
      <div class="row spread">
        <ViewChoice {...work} />
        {lastPage > 0 && (
          <div class="joined">
            <Button disabled={page.value === 0} onClick={() => page.value--}>
              Previous traces
            </Button>
            <Button disabled={page.value >= lastPage} onClick={() => page.value++}>
              Next traces
            </Button>
          </div>
        )}
      </div>
      <div class={overlaid ? 'stack' : 'columns'}>
        <Side side="Before" {...side(before, before.names)} colourOf={() => token('series-7')} />
        {changed && (
          <Side
            side="After"
            {...side(tracesOf(changed.channels), before.names)}
            colourOf={() => token('accent')}
            under={before}
          />
        )}
        {separated && !changed && (
          <Side
            side="After"
            {...side(separated.sources, sourceNames(separated.model))}
            stretch={acrossChannels ? ofAmounts : stretch}
            colourOf={(j) => sourceColour({ kind: kindOf(work), model: separated.model }, j)}
          />
        )}
      </div>
      <div class="row spread adjustments">
        {length < count ? (
          <Slider
            label="Position"
            min={0}
            max={count - length}
            value={start}
            onChange={(start) => (stretch.value = { start, length })}
          />
        ) : (
          <p class="muted">
            Drag across a plot to zoom.
            {acrossChannels &&
              sampleCount(plane) > mostLines &&
              ` Of the ${sampleCount(plane)} spectra, ${mostLines} are drawn.`}
            {changed && !overlaid && ' The faint line is the recording.'}
            {!overlaid && !isAudible(sampleRateOf(plane)) && ` These play at ${rateForListening} samples a second.`}
          </p>
        )}
        <ZoomButtons onZoom={zoom} onFit={showAll} />
      </div>
    </section>
  );
}
