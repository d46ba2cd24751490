import './batch.css';
import { useEffect, useRef } from 'preact/hooks';
import { writeZip } from '../../lib/index.ts';
import { kinds } from '../kinds/index.ts';
import { recents } from '../storage/recent-work.ts';
import type { SavedModel } from '../storage/records.ts';
import { idOf } from '../storage/saved-models.ts';
import { readScratch, saveLarge, saveThroughScratch } from '../storage/scratch-files.ts';
import { Button, Notice, Scroll } from '../ui/controls.tsx';
import { csvOf } from '../ui/csv.ts';
import { download } from '../ui/download.ts';
import { counted, percent, shortNumber } from '../ui/format.ts';
import { channelsAreMixtures } from '../work/bands.ts';
import { bytesIn } from '../work/input.ts';
import { runJob } from '../work/jobs.ts';
import { inPageTerms } from '../work/page-terms.ts';
import { work } from '../work/session.ts';
import {
  type Batch,
  type BatchRemix,
  batchRecordings,
  currentBatch,
  discardBatch,
  markDownloaded,
  mayDiscardBatch,
  type Row,
} from './batch.ts';
import { remixForBatch, startBatch } from './starting.ts';

/** Two remixes may have one name, as “without 4 sources” has, and differ all the same. */
const isSameRemix = (a: BatchRemix, b: BatchRemix | undefined): boolean =>
  `${a.drop ?? []}` === `${b?.drop ?? []}` && (a.as && idOf(a.as)) === (b?.as && idOf(b.as));

/** Whether the model that the batch was made by, what it was to drop, or its colours have been changed since. */
function isOutOfDate({ inputId, saved, remix }: Batch): boolean {
  const inHand = work.value ? [{ origin: work.value.input.origin, result: work.value.result }] : [];
  const { origin, result } = [...inHand, ...recents.value].find((each) => each.origin.id === inputId) ?? {};
  if (!origin || !result) return false;
  return idOf(result.model) !== saved.id || (!!remix && !isSameRemix(remix, remixForBatch(result, origin.name)));
}

function verdictOf({ quality, error }: Row, outOfDate: boolean): [text: string, tone: string] {
  if (error) return [error, 'bad'];
  if (!quality) return ['Waiting', ''];
  const found = [
    ...(outOfDate ? ['Out of date.'] : []),
    ...quality.warnings.map(({ message }) => inPageTerms(message)),
  ];
  return found.length > 0 ? [found.join(' '), 'warn'] : ['Good', 'good'];
}

/** A zip of more bytes than this goes straight to a file, since the browser may have no room for a second copy. */
const largeZip = 1e9;

function downloadAll(batch: Batch, outOfDate: boolean) {
  const { rows, saved } = batch;
  return runJob('Packing', async (call) => {
    const lines = rows.map((row) => [
      row.name,
      row.quality?.residual,
      row.quality?.negative,
      row.quality?.saturated,
      verdictOf(row, outOfDate)[0],
      row.files.join('; '),
    ]);
    const table = await csvOf([
      ['Recording', 'Residual', 'Share below zero', 'Share saturated', 'Verdict', 'Files'],
      ...lines,
    ]);
    const outputs = rows.flatMap(({ output }) => output ?? []);
    const files = await Promise.all(
      outputs.map(async ({ name, content }) => new File([await readScratch(content)], name)),
    );
    const save = bytesIn(files) > largeZip ? saveLarge : saveThroughScratch;
    await save(`${saved.name}-batch.zip`, (sink) => writeZip([new File([table], 'quality.csv'), ...files], sink, call));
    await markDownloaded(batch);
  });
}

function FileNames({ files }: Row) {
  if (files.length === 1) return <div class="muted">{files[0]}</div>;
  return (
    <details class="muted">
      <summary>
        {counted(files.length, 'file')}: {files[0]} to {files.at(-1)}
      </summary>
      {files.join(', ')}
    </details>
  );
}

/** Signals take either sign, so their share below zero says nothing. */
const isSigned = ({ model: { options } }: SavedModel): boolean =>
  options?.kind !== undefined && kinds[options.kind].check === 'independence';

function BatchRow({ row, saved, outOfDate }: { row: Row; saved: SavedModel; outOfDate: boolean }) {
  const { name, quality, output } = row;
  const [verdict, tone] = verdictOf(row, outOfDate);
  const save = () => output && runJob('Reading', async () => download(output.name, await readScratch(output.content)));
  return (
    <tr>
      <th scope="row">
        {output ? (
          <Button kind="quiet" aria-label={`Download the result of ${name}`} onClick={save}>
            {name}
          </Button>
        ) : (
          name
        )}
        <FileNames {...row} />
      </th>
      <td class={`text verdict ${tone}`}>{verdict}</td>
      {saved.quality.residual !== undefined && <td>{quality && shortNumber(quality.residual)}</td>}
      {!isSigned(saved) && <td>{quality && percent(quality.negative)}</td>}
      <td>{quality && percent(quality.saturated)}</td>
    </tr>
  );
}

function OutOfDate({ inputId, remix }: Batch) {
  const [now, recordings] = [work.value, batchRecordings.value];
  return (
    <Notice tone="warn">
      <div class="row spread">
        These files were {remix ? 'done' : 'separated'} before you last changed the model
        {remix && ' or the way that it is put back together'}.
        {recordings && now?.input.origin.id === inputId && (
          <Button onClick={() => startBatch(recordings, !!remix)}>{remix ? 'Do' : 'Separate'} them again</Button>
        )}
      </div>
    </Notice>
  );
}

export function BatchCard() {
  const card = useRef<HTMLElement>(null);
  const batch = currentBatch.value;
  useEffect(() => {
    if (batch?.running) card.current?.scrollIntoView({ block: 'start' });
  }, [batch?.running]);
  if (!batch) return null;
  const { rows, saved, remix, running } = batch;
  const [done, failed] = [rows.filter(({ output }) => output).length, rows.filter(({ error }) => error).length];
  const outOfDate = isOutOfDate(batch);
  return (
    <section ref={card} class="card stack batch" aria-label="More files">
      <div class="row spread">
        <div>
          <h2>More files, {remix?.name ?? `by the model of ${saved.name}`}</h2>
          <p class="muted" role="status">
            {done} of {counted(rows.length, 'recording')} {remix ? 'done' : 'separated'}
            {failed > 0 && `, ${failed} not`}.
          </p>
        </div>
        <div class="row">
          <Button kind="quiet" onClick={() => mayDiscardBatch() && discardBatch()}>
            Close
          </Button>
          <Button kind="primary" disabled={running || done === 0} onClick={() => downloadAll(batch, outOfDate)}>
            Download all
          </Button>
        </div>
      </div>
      {outOfDate && <OutOfDate {...batch} />}
      {channelsAreMixtures(saved.model) && (
        <Notice tone="warn">
          This model holds the amounts in the mixtures that it was fitted on, so it suits no others. For those, open its
          table and choose “Apply to more files”.
        </Notice>
      )}
      <Scroll label="Quality of each recording">
        <table>
          <thead>
            <tr>
              <th>Recording</th>
              <th class="text">Verdict</th>
              {saved.quality.residual !== undefined && <th>Residual</th>}
              {!isSigned(saved) && <th>Below zero</th>}
              <th>Saturated</th>
            </tr>
          </thead>
          <tbody>
            {rows.map((row, i) => (
              <BatchRow key={i} row={row} saved={saved} outOfDate={outOfDate} />
            ))}
          </tbody>
        </table>
      </Scroll>
    </section>
  );
}
