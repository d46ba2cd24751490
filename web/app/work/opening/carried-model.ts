// The model that an exported TIFF file carries.
import { loadModel, type Model } from '../../../lib/index.ts';

/** There is none in any other file. */
export async function modelCarriedBy(file: File): Promise<Model | undefined> {
  return /\.tiff?$/i.test(file.name) ? loadModel(file).catch(() => undefined) : undefined;
}

/** Of several files, the only one that carries a model. Where more do, they are results that are opened together. */
export async function modelCarrierAmong(files: File[]): Promise<File | undefined> {
  if (files.length < 2) return undefined;
  const models = await Promise.all(files.map(modelCarriedBy));
  const carriers = files.filter((_, i) => models[i]);
  return carriers.length === 1 ? carriers[0] : undefined;
}
