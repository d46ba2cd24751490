import {
  type Cell,
  type ExperimentName,
  experiments,
  type Panel,
  runExperiment,
  type Series,
  shown,
} from '../../lib/lab.ts';
import { type Line, Plot } from '../ui/plot.tsx';
import { linked } from './address.ts';
import { Frame, type Rows, type ViewProps } from './frame.tsx';
import { ownFiles, SourceChoice, type SourceName, sourcesInWords, sourcesNamed } from './sources.tsx';
import { Table } from './table.tsx';
import { useWork } from './work.ts';

function Entry({ cell, decimals }: { cell?: Cell; decimals?: number }) {
  const { value, paper, answered = 0, unanswered = 0 } = cell ?? {};
  return (
    <td>
      <span class="lab-value">{value !== undefined ? shown(value, decimals) : unanswered ? 'none' : '…'}</span>
      {unanswered > 0 && <small>{`no answer in ${unanswered} of ${answered + unanswered}`}</small>}
      {paper !== undefined && <small>paper {shown(paper, decimals)}</small>}
    </td>
  );
}

function Entries({ title, xLabel, x, series }: Panel) {
  return (
    <Table label={`Table: ${title}`} headings={[xLabel, ...series.map(({ name }) => name)]}>
      {x.map((at, i) => (
        <tr key={at}>
          <th scope="row">{at}</th>
          {series.map(({ name, cells, decimals }) => (
            <Entry key={name} cell={cells[i]} decimals={decimals} />
          ))}
        </tr>
      ))}
    </Table>
  );
}

function Chart({ title, x, series, ...axes }: Panel) {
  const drawable = (value?: number): number | null => (value === undefined || (axes.logY && value <= 0) ? null : value);
  // Methods often agree to the last digit, and a dashed line leaves the one beneath it in view.
  const line = ({ name, cells }: Series, i: number): Line => ({
    name,
    values: cells.map(({ value }) => drawable(value)),
    points: true,
    dashed: i % 2 === 1,
  });
  return <Plot label={`Chart: ${title}`} x={x.map(Number)} lines={series.map(line)} height={280} {...axes} />;
}

const rowsOf = (panels: Panel[]): Rows => [
  ['panel', 'x axis', 'x', 'series', 'value', 'paper', 'runs with an answer', 'runs with no answer'],
  ...panels.flatMap(({ title, xLabel, x, series }) =>
    series.flatMap(({ name, cells }) =>
      cells.map((cell, i) => [title, xLabel, x[i], name, cell.value, cell.paper, cell.answered, cell.unanswered]),
    ),
  ),
];

/** How many of the runs that were asked for are behind the entries so far, such as "3 to 4 of 100". */
function runsInWords(panels: Panel[], asked: number): string {
  const cells = panels.flatMap(({ series }) => series.flatMap(({ cells }) => cells));
  const made = cells.map(({ answered, unanswered }) => answered + unanswered);
  const [fewest, most] = [Math.min(...made), Math.max(...made)];
  if (fewest === asked) return String(asked);
  return `${fewest === most ? most : `${fewest} to ${most}`} of ${asked}`;
}

/** A table or figure whose entries are means over runs. */
export function Experiment(props: ViewProps) {
  const name = props.id as ExperimentName;
  const { title, defaults, sample } = experiments[name];
  const settings = linked<typeof defaults & { sources?: SourceName }>({
    ...(sample && { sources: sample }),
    ...defaults,
  });
  const { sources, ...chosen } = settings.values;
  const work = useWork<Panel[]>(
    async (signal, onUpdate) =>
      runExperiment(name, { ...chosen, pictures: sources && (await sourcesNamed(sources, signal)), signal, onUpdate }),
    [settings.link, ownFiles.value],
  );
  const choice = sources && <SourceChoice value={sources} onChange={(other) => settings.change({ sources: other })} />;
  return (
    <Frame
      {...props}
      title={title}
      settings={settings}
      before={choice}
      facts={{
        ...(sources && { Sources: sourcesInWords(sources) }),
        Runs: runsInWords(work.result ?? [], chosen.runs),
      }}
      work={work}
      rows={() => rowsOf(work.result ?? [])}
    >
      {work.result?.map((panel) => (
        <div key={panel.title} class="stack">
          <h3>{panel.title}</h3>
          <div class="lab-table-and-chart">
            <Entries {...panel} />
            {typeof panel.x[0] === 'number' && <Chart {...panel} />}
          </div>
        </div>
      ))}
    </Frame>
  );
}
