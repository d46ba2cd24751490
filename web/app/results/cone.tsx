// The samples inside the cone of the mixing columns. Dragging a corner edits its column.
import { useSignal } from '@preact/signals';
import { useMemo, useRef } from 'preact/hooks';
import { apply, type Model, type Signals } from '../../lib/index.ts';
import { useAsync } from '../ui/async.ts';
import { Select } from '../ui/controls.tsx';
import { sourceColour } from '../viewer/swatches.ts';
import { clamp, type Point } from '../viewer/viewport.ts';
import { setColumn } from '../work/editing.ts';
import { columnsOf, forColumns, peakOf, sourceNames, withPeak } from '../work/mixing-columns.ts';
import type { Outcome } from '../work/session.ts';
import { Dots } from './dots.tsx';
import { projection } from './projection.ts';

const samplesIn = ({ channels }: Signals): number[][] =>
  Array.from(channels[0] ?? [], (_, t) => channels.map((values) => values[t] ?? 0));

/** Each column of `model`, as amounts of the sources of `basis`. */
async function columnsIn(basis: Model, model: Model): Promise<number[][]> {
  return samplesIn(await apply(forColumns(basis), { channels: model.mixing.map((row) => Float64Array.from(row)) }));
}

/** How far a key moves a corner, as a share of the plot's side. */
const [shortStep, longStep] = [0.005, 0.02];

const steps: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

interface CornerProps {
  name: string;
  colour: string;
  at: Point;
  onMove(to: Point, continued: boolean): void;
}

function Corner({ name, colour, at, onMove }: CornerProps) {
  const moved = useRef(false);
  function drag({ currentTarget: handle, pointerId, clientX, clientY }: PointerEvent & { currentTarget: HTMLElement }) {
    const box = handle.parentElement?.getBoundingClientRect();
    if (!box || !handle.hasPointerCapture(pointerId)) return;
    onMove(
      { x: clamp((clientX - box.left) / box.width, 0, 1), y: clamp((clientY - box.top) / box.height, 0, 1) },
      moved.current,
    );
    moved.current = true;
  }
  function nudge(event: KeyboardEvent) {
    const [step, size] = [steps[event.key], event.shiftKey ? longStep : shortStep];
    if (!step) return;
    event.preventDefault();
    onMove({ x: at.x + size * step.x, y: at.y + size * step.y }, event.repeat);
  }
  return (
    <button
      type="button"
      class={`corner ${at.y < 0.5 ? 'high' : ''}`}
      style={{ left: `${100 * clamp(at.x, 0, 1)}%`, top: `${100 * clamp(at.y, 0, 1)}%`, '--colour': colour }}
      aria-label={`Corner of ${name}. The arrow keys move it.`}
      onPointerDown={({ currentTarget, pointerId }) => {
        moved.current = false;
        currentTarget.setPointerCapture(pointerId);
      }}
      onPointerMove={drag}
      onKeyDown={nudge}
    >
      <span>{name}</span>
    </button>
  );
}

/** `basis` is the fitted model with no constraint, and `amounts` are the subsample's sources under it. */
export function Cone({ result: { kind, model }, basis, amounts }: Outcome & { basis: Model; amounts: Signals }) {
  const names = sourceNames(model);
  const chosen = useSignal([0, 1, 2].slice(0, names.length));
  const shown = chosen.value;
  const view = useMemo(() => projection(amounts.channels, shown), [amounts, shown]);
  const dots = useMemo(() => samplesIn(amounts).flatMap((sample) => view.dot(sample) ?? []), [view]);
  // While a corner moves, its amounts are known at once. After any other edit they are solved for.
  const dragged = useRef<{ mixing: string; columns: number[][] } | undefined>(undefined);
  const known = dragged.current?.mixing === `${columnsOf(model)}` ? dragged.current.columns : undefined;
  const solved = useAsync(async () => known ?? columnsIn(basis, model), [basis, model]);
  const columns = known ?? solved;
  if (!columns) return <div class="square" />;

  function move(j: number, to: Point, continued: boolean) {
    const [before = [], column = []] = [columns?.[j], columnsOf(model)[j]];
    const after = view.moved(before, to);
    const shifted = column.map((entry, c) =>
      after.reduce((sum, amount, k) => sum + (amount - (before[k] ?? 0)) * (basis.mixing[c]?.[k] ?? 0), entry),
    );
    const scale = peakOf(shifted) / peakOf(column);
    const [edited, inSources] = [withPeak(shifted, peakOf(column)), after.map((amount) => amount / scale)];
    dragged.current = { mixing: `${columnsOf(model).with(j, edited)}`, columns: columns?.with(j, inSources) ?? [] };
    setColumn(j, edited, continued);
  }
  const corners = shown.map((j) => view.corner(columns[j] ?? []));
  const outline = view.apex ? corners.toSpliced(1, 0, view.apex) : [...corners, ...corners.slice(0, 1)];
  const choices = names.map((name, j) => [j, name] as const);
  const choose = (i: number, j: number) =>
    (chosen.value = shown.map((each, k) => (k === i ? j : each === j ? (shown[i] ?? 0) : each)));
  return (
    <>
      <div class="square">
        <Dots dots={dots} label="The samples, among the corners of the cone" />
        <svg viewBox="0 0 1 1" aria-hidden="true">
          <polyline points={outline.map(({ x, y }) => `${x},${y}`).join(' ')} />
        </svg>
        {shown.map((j, i) => (
          <Corner
            key={j}
            name={names[j] ?? ''}
            colour={sourceColour({ kind, model }, j)}
            at={corners[i] ?? { x: 0, y: 0 }}
            onMove={(to, continued) => move(j, to, continued)}
          />
        ))}
      </div>
      {names.length > 3 && (
        <div class="corner-choices">
          {shown.map((j, i) => (
            <Select
              key={i}
              label={['Top', 'Left', 'Right'][i] ?? ''}
              value={j}
              choices={choices}
              onChange={(to) => choose(i, to)}
            />
          ))}
        </div>
      )}
    </>
  );
}
