import { useEffect, useRef } from 'preact/hooks';
import { writeZip } from '../../lib/index.ts';
import { collect } from '../storage/scratch-files.ts';
import { csvOf } from '../ui/archive.ts';
import { Button, Scroll } from '../ui/controls.tsx';
import { download } from '../ui/download.ts';
import { counted, percent, shortNumber } from '../ui/format.ts';
import { runJob } from '../work/jobs.ts';
import { doubts, type Quality } from '../work/quality.ts';
import { type Batch, closeBatch, currentBatch, type Row } from './batch.ts';

const verdict = ({ quality, error }: Row, usual: Quality): string =>
  error ?? (quality ? doubts(quality, usual).join(' ') || 'Good' : 'Waiting');

/** One zip with the quality table, or one download a file where a zip cannot hold them. */
function downloadAll({ rows, saved }: Batch) {
  return runJob('Packing', async ({ signal }) => {
    const lines = rows.map((row) => [
      row.name,
      row.quality?.residual,
      row.quality?.negative,
      row.quality?.saturated,
      verdict(row, saved.quality),
    ]);
    const table = await csvOf([['File', 'Residual', 'Share below zero', 'Share saturated', 'Verdict'], ...lines]);
    const files = [new File([table], 'quality.csv'), ...rows.flatMap(({ output }) => output ?? [])];
    download(`${saved.name}-batch.zip`, await collect((sink) => writeZip(files, sink, { signal })));
  });
}

function BatchRow({ row, usual }: { row: Row; usual: Quality }) {
  const { name, quality, output, error } = row;
  const tone = error ? 'bad' : !quality ? '' : doubts(quality, usual).length > 0 ? 'warn' : 'good';
  return (
    <tr>
      <th scope="row">
        {output ? (
          <Button
            kind="quiet"
            aria-label={`Download the sources of ${name}`}
            onClick={() => download(output.name, output)}
          >
            {name}
          </Button>
        ) : (
          name
        )}
      </th>
      {usual.residual !== undefined && <td>{quality && shortNumber(quality.residual)}</td>}
      <td>{quality && percent(quality.negative)}</td>
      <td>{quality && percent(quality.saturated)}</td>
      <td class={`text verdict ${tone}`}>{verdict(row, usual)}</td>
    </tr>
  );
}

export function BatchCard() {
  const card = useRef<HTMLElement>(null);
  const batch = currentBatch.value;
  useEffect(() => {
    if (batch?.running) card.current?.scrollIntoView({ block: 'start' });
  }, [batch?.running]);
  if (!batch) return null;
  const { rows, saved, running } = batch;
  const [done, failed] = [rows.filter(({ output }) => output).length, rows.filter(({ error }) => error).length];
  return (
    <section ref={card} class="card stack batch" aria-label="More files">
      <div class="row spread">
        <div>
          <h2>More files, by the model of {saved.name}</h2>
          <p class="muted" role="status">
            {done} of {counted(rows.length, 'file')} separated{failed > 0 && `, ${failed} not`}.
          </p>
        </div>
        <div class="row">
          <Button kind="quiet" onClick={closeBatch}>
            Close
          </Button>
          <Button kind="primary" disabled={running || done === 0} onClick={() => downloadAll(batch)}>
            Download all
          </Button>
        </div>
      </div>
      <Scroll label="Quality of each file">
        <table>
          <thead>
            <tr>
              <th>File</th>
              {saved.quality.residual !== undefined && <th>Residual</th>}
              <th>Below zero</th>
              <th>Saturated</th>
              <th class="text">Verdict</th>
            </tr>
          </thead>
          <tbody>
            {rows.map((row, i) => (
              <BatchRow key={i} row={row} usual={saved.quality} />
            ))}
          </tbody>
        </table>
      </Scroll>
    </section>
  );
}
