// Starts a batch from the work in hand.
import { forReuse } from '../export/files.ts';
import { work } from '../work/session.ts';
import { mayDiscardBatch, runBatch } from './batch.ts';
import { imageOf, type Recording, type SeriesImage } from './recordings.ts';

export async function applyToMore(given: File[] | Recording[]): Promise<void> {
  const now = work.value;
  const saved = now?.result && mayDiscardBatch() && (await forReuse(now.input, now.result.model));
  if (saved) await runBatch(saved, given, now.input.origin.id);
}

/** Applies the model to images of the input's own file. */
export async function applyToImages(images: SeriesImage[]): Promise<void> {
  const input = work.value?.input;
  if (input) await applyToMore(images.map((image) => imageOf(input, image)));
}
