// Two channels against each other. A dye alone lies along a line from the offsets, whose slope is its leak.
import './leak-plots.css';
import { useMemo, useRef } from 'preact/hooks';
import type { Model } from '../../lib/index.ts';
import { kinds } from '../kinds/index.ts';
import { useAsync } from '../ui/async.ts';
import { Select } from '../ui/controls.tsx';
import { percent } from '../ui/format.ts';
import { choices, choose } from '../viewer/choices.ts';
import { sourceColour } from '../viewer/swatches.ts';
import { clamp } from '../viewer/viewport.ts';
import { correctedSubsample } from '../work/corrections/corrected-samples.ts';
import { setLeak } from '../work/editing.ts';
import { columnsOf, isUsed, ownChannels, sourceNames } from '../work/mixing-columns.ts';
import { preview } from '../work/preview.ts';
import type { Result } from '../work/result.ts';
import type { Outcome } from '../work/session.ts';
import { axisFor, type PlotAxis, ScatterPlot, shareOf } from './axes.tsx';

type Pair<T> = [across: T, up: T];

/** Beyond this, the dye would be brighter in the other channel than in its own. */
const largestLeak = 0.99;
/** What an arrow key adds to a leak, and what it adds with Shift. */
const [keyStep, longKeyStep] = [0.001, 0.01];
const keySigns: Record<string, number> = { ArrowUp: 1, ArrowRight: 1, ArrowDown: -1, ArrowLeft: -1 };
/** How far along its line a handle sits. */
const handlePlace = 0.88;

interface LineProps {
  result: Result;
  dye: number;
  channels: Pair<number>;
  axes: Pair<PlotAxis>;
  /** Which of the two is the dye's own channel. */
  own: 0 | 1;
}

function LeakLine({ result, dye, channels, axes, own }: LineProps) {
  const moved = useRef(false);
  const { mixing, offset } = result.model;
  const other = own === 0 ? 1 : 0;
  const entry = (i: 0 | 1) => mixing[channels[i]]?.[dye] ?? 0;
  const origin = (i: 0 | 1) => offset[channels[i]] ?? 0;
  const leak = entry(other) / entry(own);
  const moveTo = (to: number, continued: boolean) =>
    setLeak(dye, channels[other], clamp(to, 0, largestLeak), continued);

  const amountAtEdge = (i: 0 | 1) => (axes[i].range[entry(i) < 0 ? 0 : 1] - origin(i)) / entry(i);
  const reach = Math.min(amountAtEdge(0), amountAtEdge(1));
  const placeAt = (along: number) => ({
    x: shareOf(origin(0) + along * reach * entry(0), axes[0]),
    y: 1 - shareOf(origin(1) + along * reach * entry(1), axes[1]),
  });
  const [start, end, handle] = [placeAt(0), placeAt(1), placeAt(handlePlace)];

  function drag({ currentTarget, pointerId, clientX, clientY }: PointerEvent & { currentTarget: Element }) {
    const box = currentTarget.closest('.square')?.getBoundingClientRect();
    if (!box || !currentTarget.hasPointerCapture(pointerId)) return;
    const shares: Pair<number> = [(clientX - box.left) / box.width, (box.bottom - clientY) / box.height];
    const lightIn = (i: 0 | 1) => axes[i].range[0] + shares[i] * (axes[i].range[1] - axes[i].range[0]) - origin(i);
    if (lightIn(own) <= 0) return;
    moveTo(lightIn(other) / lightIn(own), moved.current);
    moved.current = true;
  }
  function grab({ currentTarget, pointerId }: PointerEvent & { currentTarget: Element }) {
    moved.current = false;
    currentTarget.setPointerCapture(pointerId);
  }
  function nudge(event: KeyboardEvent) {
    const sign = keySigns[event.key];
    if (!sign && event.key !== 'Home') return;
    event.preventDefault();
    moveTo(sign ? leak + sign * (event.shiftKey ? longKeyStep : keyStep) : 0, event.repeat);
  }
  const ends = { x1: start.x, y1: start.y, x2: end.x, y2: end.y };
  const colour = { '--colour': sourceColour(result, dye) };
  return (
    <>
      <svg class="leak-line" viewBox="0 0 1 1" aria-hidden="true" style={colour}>
        <line {...ends} />
        <line class="grip" {...ends} onPointerDown={grab} onPointerMove={drag} />
      </svg>
      <div
        class={`leak-handle ${own === 0 ? 'across' : 'up'}`}
        style={{ left: `${100 * handle.x}%`, top: `${100 * handle.y}%`, ...colour }}
        role="slider"
        tabIndex={0}
        aria-label={`Leak of ${sourceNames(result.model)[dye]} into ${axes[other].name}`}
        aria-valuemin={0}
        aria-valuemax={100 * largestLeak}
        aria-valuenow={Number((100 * leak).toFixed(1))}
        aria-valuetext={percent(leak)}
        onPointerDown={grab}
        onPointerMove={drag}
        onKeyDown={nudge}
      >
        <span class="leak-size">{percent(leak)}</span>
      </div>
    </>
  );
}

/** The own channel of the dye that leaks most, and the channel that it leaks into. */
function leakiestPair(model: Model, own: number[], used: number[]): Pair<number> {
  const leaks = columnsOf(model).flatMap((column, dye) => {
    const from = own[dye] ?? 0;
    return used.filter((to) => to !== from).map((to) => ({ from, to, leak: (column[to] ?? 0) / (column[from] ?? 1) }));
  });
  const [{ from = 0, to = 1 } = {}] = leaks.sort((a, b) => b.leak - a.leak);
  return [from, to];
}

/** The two dyes, once separated. Each should lie along its own axis. */
function After({ dyes }: { dyes: number[] }) {
  const separated = preview.value?.separated;
  const [across, up] = useMemo(() => {
    const names = separated ? sourceNames(separated.model) : [];
    return dyes.map((dye) => {
      const values = separated?.subsample.channels[dye];
      return values && axisFor(names[dye] ?? '', values, 0);
    });
  }, [separated, `${dyes}`]);
  if (!across || !up) return null;
  const [x, y] = [shareOf(0, across), 1 - shareOf(0, up)];
  return (
    <ScatterPlot title="After" across={across} up={up}>
      <svg class="zero-lines" viewBox="0 0 1 1" aria-hidden="true">
        <path d={`M${x},0V1M0,${y}H1`} />
      </svg>
    </ScatterPlot>
  );
}

function Plots({ input, result, own }: Outcome & { own: number[] }) {
  const { model, basis } = result;
  const used = [...model.mixing.keys()].filter((c) => isUsed(model, c));
  const chosen = choices.value?.scatter;
  // The fit decides the first pair, so that it stays while a line is dragged.
  const channels = chosen?.every((c) => used.includes(c)) ? chosen : leakiestPair(basis, own, used);
  const samples = useAsync(() => correctedSubsample({ input, result }), [input, basis]) ?? input.subsample;
  const axes = useMemo(() => {
    const axisOf = (c: number) =>
      axisFor(input.channelNames[c] ?? '', samples.channels[c] ?? new Float32Array(), model.offset[c] ?? 0);
    return [axisOf(channels[0]), axisOf(channels[1])] as Pair<PlotAxis>;
  }, [samples, `${channels}`, `${model.offset}`]);
  const dyes = channels.map((c) => own.indexOf(c));
  const [across, up] = channels;
  const names = used.map((c) => [c, input.channelNames[c] ?? ''] as const);
  return (
    <section class="card stack" aria-label="Scatter plot">
      <div>
        <h2>Scatter plot</h2>
        <p class="muted">
          Each dot is a pixel, and each line a dye alone. Drag a line to the edge of the dots to correct that leak.
        </p>
      </div>
      <div class="leak-plots">
        <ScatterPlot title="Before" across={axes[0]} up={axes[1]}>
          {([0, 1] as const).map((i) => {
            const dye = dyes[i] ?? -1;
            return dye >= 0 && <LeakLine key={i} result={result} dye={dye} channels={channels} axes={axes} own={i} />;
          })}
        </ScatterPlot>
        <After dyes={dyes} />
        {used.length > 2 && (
          <div class="pairs">
            <Select
              label="Across"
              value={across}
              choices={names}
              onChange={(c) => choose({ scatter: [c, c === up ? across : up] })}
            />
            <Select
              label="Up"
              value={up}
              choices={names}
              onChange={(c) => choose({ scatter: [c === across ? up : across, c] })}
            />
          </div>
        )}
      </div>
    </section>
  );
}

/** There are plots where each dye has a channel of its own, and light adds up as it is stored. */
export function LeakPlots(outcome: Outcome) {
  const { kind, model } = outcome.result;
  const own = ownChannels(model);
  const hasPair = model.mixing.filter((_, c) => isUsed(model, c)).length >= 2;
  return kinds[kind].mixing(model).asLeaks && model.curves.kind === 'linear' && own && hasPair ? (
    <Plots {...outcome} own={own} />
  ) : null;
}
