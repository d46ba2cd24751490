// The samples as the unmixing sees them, after the model's corrections.
import { correct, type Model, type Signals } from '../../../lib/index.ts';
import type { Input } from '../input.ts';
import { type Call, unwatched } from '../jobs.ts';
import { middlePlane, subsampleOf } from '../layout.ts';
import type { Work } from '../session.ts';
import type { Region } from '../settings.ts';
import { hasLargePlanes, samplesIn } from '../windows.ts';

/** Whether the corrected channels differ from those in view. The view is already mirrored, and 'align-leaks' moves none. */
export const changesChannels = ({ corrections = [] }: Model): boolean =>
  corrections.some(({ kind }) => kind !== 'mirror' && kind !== 'align-leaks');

/** Whether the corrections take a background off, so that the model's own offset is only what they leave. */
export const removesBackground = ({ corrections = [] }: Model): boolean =>
  corrections.some(({ kind }) => kind === 'offset' || kind === 'dark-frame' || kind === 'background');

/** The corrected samples around a region, and which of them lie in it. */
export async function correctedIn({ input, result }: Work, region: Region, call: Call): ReturnType<typeof samplesIn> {
  const { signals, within } = await samplesIn(input, region, call);
  // Of a large picture only the region is read. Every correction but the offset would need its surroundings.
  const corrections = result?.model.corrections?.filter(({ kind }) => within || kind === 'offset');
  const model = result && { ...result.model, corrections };
  return { signals: model && changesChannels(model) ? await correct(model, signals, call) : signals, within };
}

const subsamples = new WeakMap<Model, Promise<Signals>>();

async function subsampleAfter(model: Model, input: Input): Promise<Signals> {
  const part = hasLargePlanes(input) ? input.sample : await input.plane(middlePlane(input.description), unwatched);
  return subsampleOf(await correct(model, part));
}

/** The input's subsample after the corrections, to which `forLooseSamples` of the model applies. */
export async function correctedSubsample({ input, result }: Pick<Work, 'input' | 'result'>): Promise<Signals> {
  if (!result || !changesChannels(result.basis)) return input.subsample;
  // Tiles of a large picture cannot take every correction. For contrasts and dots, the recorded samples then do.
  const subsample = subsamples.get(result.basis) ?? subsampleAfter(result.basis, input).catch(() => input.subsample);
  subsamples.set(result.basis, subsample);
  return subsample;
}
