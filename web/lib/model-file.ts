import { call, toJson } from './client.ts';
import { coded, UnblendError } from './errors.ts';
import type { Model } from './generated/types.ts';

/** A model as a JSON file. */
export function encodeModel(model: Model): Blob {
  return new Blob([JSON.stringify(model, null, 2), '\n'], { type: 'application/json' });
}

async function modelTextOf(file: Blob): Promise<string> {
  // Unblend's TIFF files start with these letters, and JSON cannot.
  if ((await file.slice(0, 2).text()) !== 'II') return file.text();
  const text = await (await import('./formats/read/tiff/model.ts')).modelTextIn(file);
  if (text === undefined) throw new UnblendError('bad-model', 'This TIFF file carries no model.');
  return text;
}

/** Reads a model file from this or any earlier release, or the model in a TIFF file, and checks that it is whole. */
export async function loadModel(file: Blob): Promise<Model> {
  let model: Model;
  try {
    model = JSON.parse(await modelTextOf(file));
  } catch (cause) {
    throw coded(cause, 'bad-model', 'This is not a model file, which is JSON');
  }
  await call('check', toJson(model, 'bad-model'), [], {});
  return model;
}
