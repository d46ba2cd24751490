import { useMemo, useState } from 'preact/hooks';
import type { Descent } from '../../lib/index.ts';
import {
  descend,
  type LandscapeFigure,
  type LandscapeName,
  landscapes,
  type Place,
  type Survey,
  shown,
  survey,
} from '../../lib/lab.ts';
import { Button, NumberField } from '../ui/controls.tsx';
import { linked, rowsToText, textToRows } from './address.ts';
import { contourMap } from './contour-map.ts';
import { Frame, type Rows, type ViewProps } from './frame.tsx';
import { type Pen, Plane } from './plane.tsx';
import { Table } from './table.tsx';
import { together, useWork } from './work.ts';

/** The cells along each side of the map. The rough map is shown while the fine one is computed. */
const roughSize = 12;
const fineSize = 72;

/** Each start is marked by one digit. */
const mostDescents = 9;

const endOf = ({ path }: Descent): Place => path.at(-1) ?? [0, 0];

/** A descent that met the edge or ran out of steps is at no minimum. The independence test tells global from local. */
function verdictOf({ independent, atEdge, converged }: Descent): string {
  if (atEdge) return 'Stopped at the edge';
  if (!converged) return 'Still descending';
  return independent ? 'Global minimum' : 'Local minimum';
}

const isGlobalMinimum = ({ independent, atEdge, converged }: Descent): boolean => independent && converged && !atEdge;

function drawDescents(pen: Pen, descents: Descent[]): void {
  for (const { path } of descents) {
    pen.line(path, '#000', 3.5);
    pen.line(path, '#fff', 1.5);
  }
  for (const [i, descent] of descents.entries()) {
    const [start = endOf(descent)] = descent.path;
    pen.dots([start], '#000', 9);
    pen.write(start, String(i + 1), '#fff');
    pen.dots([endOf(descent)], '#000', 5.5);
    pen.dots([endOf(descent)], isGlobalMinimum(descent) ? '#fff' : '#ff6a3d', 4);
  }
}

function Descents({ descents, axes }: { descents: Descent[]; axes: string[] }) {
  const place = (at?: Place): string => `(${at?.map((value) => shown(value, 2)).join(', ')})`;
  const symbols = `(${axes.map((axis) => axis.split(' ')[0]).join(', ')})`;
  return (
    <Table label="Descents" headings={['Start', `End ${symbols}`, 'p-value', 'Verdict', 'Error (dB)']}>
      {descents.map((descent, i) => (
        <tr key={i}>
          <th scope="row">{i + 1}</th>
          <td class="lab-value">{place(endOf(descent))}</td>
          <td>{descent.pValue < 0.001 ? '<0.001' : shown(descent.pValue, 3)}</td>
          <td>{verdictOf(descent)}</td>
          <td>{shown(descent.msse, 1)}</td>
        </tr>
      ))}
    </Table>
  );
}

/** The keyboard's way to do what a click does. */
function StartForm({
  figure: { axes, map, starts },
  onStart,
  onClear,
}: {
  figure: LandscapeFigure;
  onStart(place: Place): void;
  onClear(): void;
}) {
  const [place, setPlace] = useState<Place>(starts[0] ?? map.low);
  const field = (axis: 0 | 1) => (
    <NumberField
      label={`Start at ${axes[axis]}`}
      value={place[axis]}
      min={map.low[axis]}
      max={map.high[axis]}
      step="any"
      onChange={(value) => setPlace(place.with(axis, value) as Place)}
    />
  );
  return (
    <div class="lab-fields">
      {field(0)}
      {field(1)}
      <Button onClick={() => onStart(place)}>Descend</Button>
      <Button onClick={onClear}>Clear the paths</Button>
    </div>
  );
}

const rowsOf = (axes: string[], { across, up, heights }: Survey, descents: Descent[]): Rows => [
  ['point', ...axes, 'criterion', 'p-value', 'verdict', 'error (dB)'],
  ...descents.flatMap((descent, i) => [
    ...descent.path.slice(0, -1).map((place) => [`path ${i + 1}`, ...place]),
    [`end ${i + 1}`, ...endOf(descent), descent.value, descent.pValue, verdictOf(descent), descent.msse],
  ]),
  ...heights.flatMap((row, i) => row.map((height, j) => ['grid', across[j], up[i], height])),
];

export function Landscape(props: ViewProps) {
  const name = props.id as LandscapeName;
  const figure = landscapes[name];
  const settings = linked({
    ...figure.defaults,
    scale: figure.logarithmic ? 'logarithmic' : 'linear',
    starts: rowsToText(figure.starts),
  });
  const { scale, starts: startsText, ...chosen } = settings.values;
  const starts = textToRows(startsText).slice(-mostDescents) as Place[];
  const settingsKey = JSON.stringify(chosen);
  const work = useWork<Survey>(
    async (signal, show) => {
      const first = await survey(name, roughSize, { ...chosen, signal });
      show(() => first);
      return survey(name, fineSize, { ...chosen, signal });
    },
    [settingsKey],
  );
  const descentFrom = useMemo(() => new Map<string, Descent>(), [settingsKey]);
  const descending = useWork(
    async (signal) => {
      const fresh = starts.filter((start) => !descentFrom.has(String(start)));
      await Promise.all(
        fresh.map(async (start) => descentFrom.set(String(start), await descend(name, start, { ...chosen, signal }))),
      );
    },
    [settingsKey, startsText],
  );
  const descents = starts.flatMap((start) => descentFrom.get(String(start)) ?? []);
  const grid = work.result;
  const colourMap = useMemo(() => grid && contourMap(grid.heights, scale === 'logarithmic'), [grid, scale]);
  const start = (place: Place): void =>
    settings.change({
      starts: rowsToText([...starts, place.map((value) => Number(value.toFixed(2)))].slice(-mostDescents)),
    });
  const draw = (pen: Pen): void => {
    if (colourMap) pen.cover(colourMap);
    pen.rings(figure.solutions(chosen), '#fff', 10, 1.5);
    drawDescents(pen, descents);
  };
  const heights = grid?.heights.flat().filter(Number.isFinite) ?? [];
  const form = <StartForm figure={figure} onStart={start} onClear={() => settings.change({ starts: '' })} />;
  return (
    <Frame
      {...props}
      title={figure.title}
      settings={settings}
      after={form}
      work={together(work, descending)}
      rows={() => (grid ? rowsOf(figure.axes, grid, descents) : [])}
    >
      <div class="lab-panel lab-landscape">
        <Plane
          label="The criterion over both parameters, with the descents' paths"
          {...figure.map}
          axes={figure.axes}
          height={440}
          draw={draw}
          onPick={start}
        />
        <div class="stack">
          {descents.length > 0 && <Descents descents={descents} axes={figure.axes} />}
          <p class="muted">
            The criterion runs from {shown(Math.min(...heights))} (dark) to {shown(Math.max(...heights))} (light). A
            ring marks a true solution. A path ends in white if it reaches a minimum whose outputs pass the independence
            test at the 5% level, and otherwise in orange. The error is the centred M-SSE.
          </p>
        </div>
      </div>
    </Frame>
  );
}
