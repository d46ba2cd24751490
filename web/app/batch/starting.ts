// Starts a batch from the work in hand.
import { forReuse, isOrdinaryColour } from '../export/files.ts';
import { tiffOptions } from '../export/tiff-options.ts';
import { kinds } from '../kinds/index.ts';
import { stemOf } from '../ui/format.ts';
import { makeBandsChannels } from '../work/priors/table-turning.ts';
import { remixName, remixOf } from '../work/remixing.ts';
import type { Result } from '../work/result.ts';
import { work } from '../work/session.ts';
import { type BatchRemix, mayDiscardBatch, runBatch } from './batch.ts';
import { imageOf, type Recording, type SeriesImage } from './recordings.ts';

/** The remix that other files get. Slides take the colours that this one has taken, or else its own. */
export function remixForBatch(result: Result, inputName: string): BatchRemix | undefined {
  const { model, kind, colours } = result;
  const own = remixOf(result);
  const remix = kinds[kind].remix?.normalises ? { drop: own?.drop, as: own?.as ?? model } : own;
  return remix && { ...remix, name: remixName(model, remix, own?.as ? colours?.name : stemOf(inputName)) };
}

/** Runs a batch without asking about the last. */
export async function startBatch(given: File[] | Recording[], remixed: boolean): Promise<void> {
  const now = work.value;
  const saved = now?.result && (await forReuse(now.input, now.result.model));
  if (!saved || !now.result) return;
  const { id, name } = now.input.origin;
  const { colours, ranges } = await tiffOptions(saved.model, remixed ? 'before' : 'after');
  const remix = remixed ? remixForBatch(now.result, name) : undefined;
  await runBatch(saved, given, {
    inputId: id,
    remix,
    looks: { colours, ranges },
    inColour: remixed && isOrdinaryColour(now.input),
  });
}

/** Other tables share this one's spectra, and not its amounts, so the model must hold the spectra. */
async function startIfWanted(given: File[] | Recording[], remixed: boolean): Promise<void> {
  if (mayDiscardBatch() && (await makeBandsChannels())) await startBatch(given, remixed);
}

export const applyToMore = (given: File[] | Recording[]): Promise<void> => startIfWanted(given, false);

export const remixMore = (files: File[]): Promise<void> => startIfWanted(files, true);

/** Applies the model to images of the input's own file. */
export async function applyToImages(images: SeriesImage[]): Promise<void> {
  const input = work.value?.input;
  if (input) await applyToMore(images.map((image) => imageOf(input, image)));
}
