// Chooses the slide whose colours the picture takes.
import { loadModel } from '../../lib/index.ts';
import { onlyRecording } from '../batch/recordings.ts';
import { stemOf } from '../ui/format.ts';
import { measured, refit } from './fitting.ts';
import { stainsOf } from './remixing.ts';
import type { NamedModel } from './settings.ts';

export const takeColoursOf = (colours: NamedModel | undefined): Promise<void> => refit({ colours });

/** The file is a model, or a picture whose stains are then found. */
export async function takeColoursFrom(files: File[]): Promise<void> {
  const colours = await measured('Finding the colours', async ({ input, result }, call) => {
    const [file] = files;
    if (file && /\.json$/i.test(file.name)) return { name: stemOf(file.name), model: await loadModel(file) };
    const { name, dataset } = await onlyRecording(files, input, call.signal);
    return result && { name, model: await stainsOf(dataset, result.model, call) };
  });
  if (colours) await takeColoursOf(colours);
}
