// What the marked region holds: its size, the statistics of each channel and source, and its mean spectrum.
import { fileName } from '../export/files.ts';
import { useAsync } from '../ui/async.ts';
import { Button, Scroll } from '../ui/controls.tsx';
import { csvOf } from '../ui/csv.ts';
import { download } from '../ui/download.ts';
import { axisTitle, counted, shortNumber } from '../ui/format.ts';
import { Plot } from '../ui/plot.tsx';
import { token } from '../ui/theme.ts';
import type { Input } from '../work/input.ts';
import { runJob } from '../work/jobs.ts';
import { positions } from '../work/layout.ts';
import { fewChannels, sourceNames } from '../work/mixing-columns.ts';
import { type Preview, previewOfWindow } from '../work/preview.ts';
import type { Region } from '../work/settings.ts';
import { reducedToFit } from '../work/windows.ts';
import { wantedPart } from './painting.tsx';
import { markedRegion } from './regions.ts';
import { lengthText, pixelSize } from './scale-bar.tsx';
import { type Statistics, statisticsIn } from './statistics.ts';

interface Row extends Statistics {
  side: 'Before' | 'After';
  name: string;
}

interface Summary {
  region: Region;
  rows: Row[];
  /** It is 4 where the region was measured at a quarter of the resolution. */
  reduction: number;
}

/** A region is measured once it has kept its shape for this many milliseconds, and not all through a drag. */
const restTime = 150;

async function summaryOf(shown: Preview, region: Region): Promise<Summary | undefined> {
  await new Promise((resolve) => setTimeout(resolve, restTime));
  if (markedRegion.value !== region) return undefined;
  const { input } = shown.work;
  const { plane, separated, window } = shown.window
    ? await previewOfWindow(shown, reducedToFit(input, region), {})
    : shown;
  const rectangle = window ? wantedPart(window) : region;
  const rowsOf = (side: Row['side'], names: string[], all: Statistics[]) =>
    all.slice(0, names.length).map((each, i): Row => ({ side, name: names[i] ?? '', ...each }));
  const rows = rowsOf('Before', input.channelNames, await statisticsIn(plane, rectangle));
  if (separated)
    rows.push(...rowsOf('After', sourceNames(separated.model), await statisticsIn(separated.sources, rectangle)));
  if (separated?.residual)
    rows.push(...rowsOf('After', ['Residual'], await statisticsIn(separated.residual, rectangle)));
  return { region, rows, reduction: window?.resolution.across ?? 1 };
}

const headings = ['Mean', 'SD', 'Min', 'Max'];
const figuresOf = ({ mean, deviation, least, most }: Statistics) => [mean, deviation, least, most];

function saveTable(input: Input, { region: { plane, left, top, width, height }, rows }: Summary): Promise<void> {
  const header = ['Side', 'Name', ...headings, 'Pixels', 'Plane', 'Left', 'Top', 'Width', 'Height'];
  const lines = rows.map((row) => [
    row.side,
    row.name,
    ...figuresOf(row),
    row.count,
    plane + 1,
    left,
    top,
    width,
    height,
  ]);
  return runJob('Writing', async () => download(fileName(input, 'region', 'csv'), await csvOf([header, ...lines])));
}

function Spectrum({ input, channels }: { input: Input; channels: Row[] }) {
  const axis = input.description.channelAxis;
  const at = positions(axis, channels.length);
  const order = [...at.keys()].sort((a, b) => (at[a] ?? 0) - (at[b] ?? 0));
  function line(deviations: number) {
    const values = channels.map(({ mean, deviation }) => mean + deviations * (deviation || 0));
    return order.map((c) => (Number.isFinite(values[c]) ? (values[c] ?? null) : null));
  }
  const band = { low: line(-1), high: line(1) };
  return (
    <Plot
      label="The region’s mean spectrum, with a band of one standard deviation"
      x={order.map((c) => at[c] ?? 0)}
      lines={[{ name: 'Mean', values: line(0), band, colour: token('accent'), points: channels.length <= fewChannels }]}
      xLabel={axis ? axisTitle(axis) : 'Channel'}
      yLabel="Mean ± SD"
      height={220}
    />
  );
}

function sizeText({ region: { left, top, width, height }, reduction }: Summary): string {
  const size = pixelSize.value;
  const lengths = size?.height && [width * size.width, height * size.height].map((each) => lengthText(each, size.unit));
  const measured = reduction > 1 ? `, measured at 1/${Math.round(reduction)} of the resolution` : '';
  return `${width} × ${counted(height, 'pixel')}${lengths ? ` (${lengths.join(' × ')})` : ''} at x ${left}, y ${top}${measured}`;
}

export function RegionSummary(shown: Preview) {
  const region = markedRegion.value;
  const summary = useAsync(async () => region && summaryOf(shown, region), [region, shown.plane, shown.separated]);
  if (!region || !summary) return null;
  const { input } = shown.work;
  const channels = summary.rows.filter(({ side }) => side === 'Before');
  const isSpectrum = channels.length > fewChannels || input.description.channelAxis?.values !== undefined;
  const listed = channels.length > fewChannels ? summary.rows.slice(channels.length) : summary.rows;
  return (
    <section class="stack" aria-label="Marked region">
      <div class="row spread">
        <p>
          <b>Marked region</b> <span class="muted">{sizeText(summary)}</span>
        </p>
        <Button aria-label="The region’s statistics, as CSV" onClick={() => saveTable(input, summary)}>
          CSV
        </Button>
      </div>
      <div class="columns">
        <Scroll label="Statistics of the region">
          <table class="statistics">
            <thead>
              <tr>
                <td />
                {headings.map((heading) => (
                  <th key={heading} scope="col">
                    {heading}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {listed.map((row, i) => (
                <tr key={i}>
                  <th scope="row">
                    {row.side} <b>{row.name}</b>
                  </th>
                  {figuresOf(row).map((figure, k) => (
                    <td key={k}>{shortNumber(figure)}</td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </Scroll>
        {isSpectrum && <Spectrum input={input} channels={channels} />}
      </div>
    </section>
  );
}
