// Which part of a Dataset a fit or a check is made on.
import type { CallOptions } from './call-options.ts';
import type { SampleOptions } from './formats/options.ts';
import type { Correction } from './generated/types.ts';
import { type Signals, sizeOf } from './signals.ts';

/** Data too large for memory, which can give a part of itself to fit on. A Dataset is one. */
export interface Sampled {
  sample(options: CallOptions & SampleOptions): Promise<Signals>;
  /** All of it, for corrections that cannot be made on tiles. */
  read?(options: CallOptions): Promise<Signals>;
  shape?: number[];
  channelCount?: number;
}

export const isSampled = (x: Signals | Sampled): x is Sampled => typeof (x as Sampled)?.sample === 'function';

/** The most values that are read whole so that photographs or pages can be aligned unasked. */
const mostUnaskedValues = 2 ** 27;

/** Whether `sample` is only tiles of `whole`, all of which could be read in good time. */
export const couldBeWhole = (sample: Signals, { shape = [], channelCount = Infinity }: Sampled): boolean =>
  sample.axes?.[0]?.name === 'tile' && sizeOf(shape) * channelCount <= mostUnaskedValues;

/** Whether a correction cannot be made on tiles. Go checks the settings, so they may be anything here. */
const needsWhole = (correction: Correction): boolean =>
  correction?.kind === 'high-pass' ||
  (correction?.kind === 'baseline' && correction.along === 'samples') ||
  (correction?.kind === 'align' && correction.motion === 'homography');

/** A part of `mixed` on which the corrections can be made. */
export function partOf(
  mixed: Sampled,
  corrections: Correction[] | undefined,
  { signal, onProgress, ...options }: CallOptions & SampleOptions,
): Promise<Signals> {
  const asked = Array.isArray(corrections) ? corrections : [];
  if (mixed.read && asked.some(needsWhole)) return mixed.read({ signal, onProgress });
  return mixed.sample({ signal, onProgress, ...options, wholeRows: asked.some((each) => each?.kind === 'mirror') });
}
