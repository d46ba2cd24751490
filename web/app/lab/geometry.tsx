import type { Geometry as Drawn, Scatter } from '../../lib/index.ts';
import { figure1, type Place } from '../../lib/lab.ts';
import { seriesColour, token } from '../ui/theme.ts';
import { linked } from './address.ts';
import { Frame, type Rows, type ViewProps } from './frame.tsx';
import { type Pen, Plane } from './plane.tsx';
import { useWork } from './work.ts';

const placesOf = ([across = [], up = []]: number[][]): Place[] => across.map((x, i) => [x, up[i] ?? 0]);

function ScatterPlot({ title, scatter, found }: { title: string; scatter: Scatter; found?: number[][] }) {
  const reach = 1.1 * [...scatter.samples, ...scatter.columns].flat().reduce((most, v) => Math.max(most, Math.abs(v)));
  const corners = placesOf(found ?? []);
  const draw = (pen: Pen): void => {
    if (found) pen.line([...corners, ...corners.slice(0, 1)], seriesColour(2), 1.5);
    pen.dots(placesOf(scatter.samples), token('accent'), 1.6);
    pen.rings(placesOf(scatter.columns), seriesColour(1), 7, 2);
  };
  return (
    <div class="stack">
      <h3>{title}</h3>
      <Plane
        label={`The samples and the mixing columns. ${title}`}
        low={[-reach, -reach]}
        high={[reach, reach]}
        height={380}
        draw={draw}
      />
    </div>
  );
}

function rowsOf({ before, after, found }: Drawn): Rows {
  const sets = [
    ['before', 'sample', before.samples],
    ['before', 'true column', before.columns],
    ['after', 'sample', after.samples],
    ['after', 'true column', after.columns],
    ['after', 'found column', found],
  ] as const;
  return [
    ['mapping', 'point', 'x', 'y'],
    ...sets.flatMap(([stage, kind, rows]) => placesOf(rows).map((place) => [stage, kind, ...place])),
  ];
}

export function Geometry(props: ViewProps) {
  const settings = linked(figure1.defaults);
  const work = useWork((signal) => figure1.draw(settings.values, { signal }), [settings.link]);
  const { result } = work;
  return (
    <Frame {...props} title={figure1.title} settings={settings} work={work} rows={() => (result ? rowsOf(result) : [])}>
      {result && (
        <div class="columns">
          <ScatterPlot title="(a) Before the mapping" scatter={result.before} />
          <ScatterPlot title="(b) After the mapping" scatter={result.after} found={result.found} />
        </div>
      )}
      <p class="muted">
        Dots are samples, and rings are the true mixing columns. The triangle joins the columns that projection pursuit
        finds.
      </p>
    </Frame>
  );
}
