// The samples as the unmixing sees them, after the model's corrections.
import { correct, type Model, type Signals } from '../../lib/index.ts';
import type { Input } from './input.ts';
import { type Call, unwatched } from './jobs.ts';
import { planeCount, subsampleOf } from './layout.ts';
import type { Work } from './session.ts';
import type { Region } from './settings.ts';
import { hasLargePlanes, samplesIn } from './windows.ts';

/** Whether the corrected channels differ from those in view. A page is shown mirrored, and a shifted leak moves no dye. */
export const changesChannels = ({ corrections = [] }: Model): boolean =>
  corrections.some(({ kind }) => kind !== 'mirror' && kind !== 'align-leaks');

/** The corrected samples around a region, and which of them lie in it. */
export async function correctedIn({ input, result }: Work, region: Region, call: Call): ReturnType<typeof samplesIn> {
  const { signals, within } = await samplesIn(input, region, call);
  // A part of a large picture has not the surroundings that a correction needs, but for a plain offset.
  const corrections = result?.model.corrections?.filter(({ kind }) => within || kind === 'offset');
  const model = result && { ...result.model, corrections };
  return { signals: model && changesChannels(model) ? await correct(model, signals, call) : signals, within };
}

const subsamples = new WeakMap<Model, Promise<Signals>>();

async function subsampleAfter(model: Model, input: Input): Promise<Signals> {
  const part = hasLargePlanes(input) ? input.sample : await input.plane(planeCount(input.description) >> 1, unwatched);
  return subsampleOf(await correct(model, part));
}

/** The input's subsample after the corrections, to which `forLooseSamples` of the model applies. */
export async function correctedSubsample({ input, result }: Work): Promise<Signals> {
  if (!result || !changesChannels(result.basis)) return input.subsample;
  // It only sets contrasts and draws dots, so the recorded one will do where tiles cannot be corrected.
  const subsample = subsamples.get(result.basis) ?? subsampleAfter(result.basis, input).catch(() => input.subsample);
  subsamples.set(result.basis, subsample);
  return subsample;
}
