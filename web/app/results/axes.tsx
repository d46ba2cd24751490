// A square scatter plot with numbered axes.
import type { ComponentChildren } from 'preact';
import { useMemo } from 'preact/hooks';
import type { TypedArray } from '../../lib/index.ts';
import { type Levels, levelsOf } from '../../lib/levels.ts';
import { shortNumber } from '../ui/format.ts';
import { roundStep } from '../ui/round-step.ts';
import { Dots } from './dots.tsx';

export interface PlotAxis {
  name: string;
  values: TypedArray;
  range: Levels;
}

/** The room that is left below and above the values, as shares of their range. */
const [roomBelow, roomAbove] = [0.06, 0.12];

/** An axis that holds nearly all the values, and `origin` too. */
export function axisFor(name: string, values: TypedArray, origin: number): PlotAxis {
  const levels = levelsOf(values);
  const [low, high] = [Math.min(levels[0], origin), Math.max(levels[1], origin)];
  return { name, values, range: [low - roomBelow * (high - low), high + roomAbove * (high - low)] };
}

export const shareOf = (value: number, { range: [low, high] }: PlotAxis): number => (value - low) / (high - low);

/** The longest step between ticks, as a share of the axis. */
const longestStep = 0.4;

function Ticks({ axis, edge }: { axis: PlotAxis; edge: 'left' | 'bottom' }) {
  const [low, high] = axis.range;
  const step = roundStep(longestStep * (high - low));
  const first = Math.ceil(low / step);
  const ticks = Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => (first + i) * step);
  return (
    <div class={`axis ${edge}`} aria-hidden="true">
      {ticks.map((tick) => (
        <span key={tick} style={{ '--at': `${100 * shareOf(tick, axis)}%` }}>
          {shortNumber(tick + 0)}
        </span>
      ))}
      <b>{axis.name}</b>
    </div>
  );
}

interface Props {
  title: string;
  across: PlotAxis;
  up: PlotAxis;
  /** What is laid over the dots. */
  children?: ComponentChildren;
}

export function ScatterPlot({ title, across, up, children }: Props) {
  const dots = useMemo(
    () =>
      Array.from(across.values, (value, t) => ({ x: shareOf(value, across), y: 1 - shareOf(up.values[t] ?? 0, up) })),
    [across, up],
  );
  return (
    <figure class="scatter-plot">
      <figcaption>{title}</figcaption>
      <div class="square">
        <Dots dots={dots} label={`${title}: ${up.name} against ${across.name}`} />
        <Ticks axis={across} edge="bottom" />
        <Ticks axis={up} edge="left" />
        {children}
      </div>
    </figure>
  );
}
