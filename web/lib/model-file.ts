import { call, toJson } from './client.ts';
import { coded } from './errors.ts';
import type { Model } from './generated/types.ts';

/** A model as a JSON file. */
export function encodeModel(model: Model): Blob {
  return new Blob([JSON.stringify(model, null, 2), '\n'], { type: 'application/json' });
}

/** Reads a model file from this or any earlier release, and checks that it is whole. */
export async function loadModel(file: Blob): Promise<Model> {
  let model: Model;
  try {
    model = JSON.parse(await file.text());
  } catch (cause) {
    throw coded(cause, 'bad-model', 'This is not a model file, which is JSON');
  }
  await call('check', toJson(model, 'bad-model'), [], {});
  return model;
}
