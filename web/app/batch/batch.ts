// Applies one model to many recordings, several at a time. One that fails costs no other.
import { signal } from '@preact/signals';
import { defaultFormat } from '../../lib/batch-rules.ts';
import {
  type Dataset,
  isImage,
  type Model,
  type OutputFormat,
  type Quality,
  quality,
  type WriteOptions,
  write,
} from '../../lib/index.ts';
import { inLanes } from '../../lib/lanes.ts';
import { extensionOf } from '../export/files.ts';
import { readStore, writeStore } from '../storage/database.ts';
import type { SavedModel } from '../storage/records.ts';
import {
  newScratchFolder,
  removeScratchFolder,
  type Scratch,
  sweepScratch,
  writeScratch,
} from '../storage/scratch-files.ts';
import { type Call, messageOf, runJob } from '../work/jobs.ts';
import { type Remix, stainsLike } from '../work/remixing.ts';
import { openRecording, type Recording, recordingsIn } from './recordings.ts';

export interface Row {
  name: string;
  files: string[];
  quality?: Quality;
  output?: { name: string; content: Scratch };
  error?: string;
}

/** A batch that puts the channels back together, in place of giving the sources. */
export interface BatchRemix extends Remix {
  /** What it does, as in “without Blink”. */
  name: string;
}

/** A batch is plain data, so that the newest finished one can be stored. */
export interface Batch {
  saved: SavedModel;
  /** With another model's colours, each recording's own stains are found first. */
  remix?: BatchRemix;
  /** The input whose model this was, if the batch was started from its work. */
  inputId?: string;
  /** The colours and ranges in which every TIFF opens, so that the recordings can be compared by eye. */
  looks?: Pick<WriteOptions, 'colours' | 'ranges'>;
  /** Whether the outputs are ordinary pictures of 8-bit red, green and blue, as the input was. */
  inColour?: boolean;
  /** The scratch folder that holds the outputs. */
  folder: string;
  rows: Row[];
  running: boolean;
  downloaded: boolean;
}

export const currentBatch = signal<Batch>();

/** What the batch was given, to be read anew if it is run again. It is not stored, so a reload forgets it. */
export const batchRecordings = signal<File[] | Recording[]>();

const areFiles = (given: File[] | Recording[]): given is File[] => given[0] instanceof File;

/** Each recording in hand holds a few planes in memory, so there are no more than this. */
const mostAtOnce = 4;

const storageKey = 'newest';

const waitingRow = ({ name, files }: Recording): Row => ({ name, files: files.map((file) => file.name) });

/** What is applied to one recording, and the quality that it is compared with. */
async function planFor(dataset: Dataset, { saved, remix }: Batch, call: Call) {
  const { drop, as } = remix ?? {};
  if (as) {
    const model = await stainsLike(as, dataset, { corrections: saved.model.corrections, ...call });
    return { model, remix: { drop, as }, part: 'normalised', usual: undefined };
  }
  return { model: saved.model, remix: remix && { drop }, part: remix ? 'remixed' : 'sources', usual: saved.quality };
}

function formatFor(dataset: Dataset, { inColour }: Batch): OutputFormat {
  return inColour && isImage(dataset) ? 'ome-tiff' : defaultFormat(dataset);
}

function optionsFor(format: OutputFormat, model: Model, { looks }: Batch): WriteOptions {
  if (format === 'ome-tiff') return { model, bits: 8 };
  return format === 'tiff' ? { model, ...looks } : {};
}

async function process(recording: Recording, batch: Batch, { signal, onProgress }: Call): Promise<Row> {
  // The recording is fitted, checked and written, and each counts as a third.
  const step = (done: number): Call => ({
    signal,
    onProgress: ({ stage, fraction }) => onProgress({ stage, fraction: (done + fraction) / 3 }),
  });
  const row = waitingRow(recording);
  try {
    const dataset = await openRecording(recording, batch.saved.model.channels, signal);
    const { model, remix, part, usual } = await planFor(dataset, batch, step(0));
    const measured = await quality(model, dataset, { usual, ...step(1) });
    const format = formatFor(dataset, batch);
    const options = { remix, ...step(2), ...optionsFor(format, model, batch) };
    const content = await writeScratch(batch.folder, (sink) => write(model, dataset, format, sink, options));
    return { ...row, quality: measured, output: { name: `${row.name}-${part}.${extensionOf(format)}`, content } };
  } catch (error) {
    return { ...row, error: signal.aborted ? 'Cancelled.' : messageOf(error) };
  }
}

async function keep(batch: Batch): Promise<void> {
  await writeStore('batches', (batches) => batches.put(batch, storageKey));
  if (currentBatch.value?.folder === batch.folder) currentBatch.value = batch;
}

export const markDownloaded = (batch: Batch): Promise<void> => keep({ ...batch, downloaded: true });

/** Shows the batch of the last visit, and removes every other scratch file that closed tabs have left. */
export async function restoreBatch(): Promise<void> {
  addEventListener('beforeunload', (event) => currentBatch.value?.running && event.preventDefault());
  const stored = await readStore<Batch | undefined>('batches', (batches) => batches.get(storageKey));
  currentBatch.value ??= stored;
  await sweepScratch(stored?.folder);
}

let control: AbortController | undefined;

/** Stops the batch, and removes its results. */
export async function discardBatch(): Promise<void> {
  const folder = currentBatch.value?.folder;
  control?.abort();
  currentBatch.value = undefined;
  batchRecordings.value = undefined;
  await writeStore('batches', (batches) => batches.clear());
  if (folder) await removeScratchFolder(folder);
}

export function mayDiscardBatch(): boolean {
  const batch = currentBatch.value;
  if (!batch || batch.downloaded || !batch.rows.some(({ output }) => output)) return true;
  return confirm(
    `The results of the last batch, by the model of ${batch.saved.name}, have not been downloaded. Discard them?`,
  );
}

/** Runs a batch in place of the last. */
export async function runBatch(
  saved: SavedModel,
  given: File[] | Recording[],
  fromWork: Pick<Batch, 'inputId' | 'remix' | 'looks' | 'inColour'> = {},
): Promise<void> {
  await discardBatch();
  const own = new AbortController();
  control = own;
  const stage = 'Separating the files';
  await runJob(
    stage,
    async ({ signal, onProgress }) => {
      const recordings = areFiles(given)
        ? await recordingsIn(given, saved.pattern, saved.model.channels, signal)
        : given;
      const rows = recordings.map(waitingRow);
      const batch: Batch = {
        saved,
        ...fromWork,
        folder: newScratchFolder(),
        rows,
        running: true,
        downloaded: false,
      };
      const isShown = () => currentBatch.value?.folder === batch.folder;
      currentBatch.value = batch;
      batchRecordings.value = given;
      const shares = recordings.map(() => 0);
      function report(i: number, share: number): void {
        shares[i] = share;
        onProgress({ stage, fraction: shares.reduce((sum, each) => sum + each, 0) / shares.length });
      }
      await inLanes(recordings, Math.min(navigator.hardwareConcurrency, mostAtOnce), async (recording, i) => {
        rows[i] = await process(recording, batch, { signal, onProgress: ({ fraction }) => report(i, fraction) });
        report(i, 1);
        if (isShown() && !signal.aborted) currentBatch.value = { ...batch };
      });
      if (isShown()) await keep({ ...batch, running: false });
    },
    own,
  );
}
