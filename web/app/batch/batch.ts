// Applies one model to many files, several at a time. A file that fails costs no other.
import { signal } from '@preact/signals';
import { isImage, open, write } from '../../lib/index.ts';
import type { SavedModel } from '../storage/recent-work.ts';
import { collect } from '../storage/scratch-files.ts';
import { stemOf } from '../ui/format.ts';
import type { Origin } from '../work/input.ts';
import { messageOf, runJob } from '../work/jobs.ts';
import { subsampleOf } from '../work/layout.ts';
import { type Quality, qualityOf } from '../work/quality.ts';
import { recordings } from './recordings.ts';

export interface Row {
  name: string;
  quality?: Quality;
  output?: File;
  error?: string;
}

export interface Batch {
  saved: SavedModel;
  rows: Row[];
  running: boolean;
}

export const currentBatch = signal<Batch>();

/** Each file in hand holds a few planes in memory, so there are no more than this. */
const mostAtOnce = 4;

async function process({ name, files, read }: Origin, { model }: SavedModel, signal: AbortSignal): Promise<Row> {
  try {
    const dataset = await open(files, { ...read, signal });
    const quality = await qualityOf(
      model,
      subsampleOf(await dataset.sample({ signal })),
      dataset.metadata.bits,
      signal,
    );
    const format = isImage(dataset) ? 'tiff' : dataset.metadata.format === 'wav' ? 'wav' : 'csv';
    const output = await collect((sink) => write(model, dataset, format, sink, { signal }));
    return {
      name,
      quality,
      output: new File([output], `${stemOf(name)}-sources.${format === 'tiff' ? 'tif' : format}`),
    };
  } catch (error) {
    return { name, error: signal.aborted ? 'Cancelled.' : messageOf(error) };
  }
}

let control: AbortController | undefined;

export function closeBatch(): void {
  control?.abort();
  currentBatch.value = undefined;
}

export async function runBatch(saved: SavedModel, files: File[]): Promise<void> {
  closeBatch();
  const own = new AbortController();
  control = own;
  const origins = recordings(files, saved.habits);
  let rows: Row[] = origins.map(({ name }) => ({ name }));
  const show = (running: boolean) => {
    if (control === own && (running || currentBatch.value)) currentBatch.value = { saved, rows, running };
  };
  show(true);
  await runJob(
    'Separating the files',
    async ({ signal, onProgress }) => {
      const waiting = origins.entries();
      let done = 0;
      async function lane(): Promise<void> {
        for (const [i, origin] of waiting) {
          const row = await process(origin, saved, signal);
          rows = rows.with(i, row);
          onProgress({ stage: 'Separating the files', fraction: ++done / origins.length });
          if (!signal.aborted) show(true);
        }
      }
      await Promise.all(Array.from({ length: Math.min(navigator.hardwareConcurrency, mostAtOnce) }, lane));
    },
    own,
  );
  show(false);
}
