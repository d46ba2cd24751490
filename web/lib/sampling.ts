// Which part of a Dataset a fit or a check is made on.
import type { CallOptions } from './call-options.ts';
import { concatenate } from './formats/data/source.ts';
import type { PlaneOptions, SampleOptions } from './formats/options.ts';
import { kinds } from './generated/kinds.ts';
import type { Correction, Kind } from './generated/types.ts';
import { type Signals, sizeOf } from './signals.ts';

/** Data too large for memory, which can give a part of itself to fit on. A Dataset is one. */
export interface Sampled {
  sample(options: CallOptions & SampleOptions): Promise<Signals>;
  /** All of it, or some of its planes, for corrections that cannot be made on tiles. */
  read?(options: CallOptions & PlaneOptions): Promise<Signals>;
  shape?: number[];
  channelCount?: number;
}

export const isSampled = (x: Signals | Sampled): x is Sampled => typeof (x as Sampled)?.sample === 'function';

/** The most values that are read whole so that photographs or pages can be aligned by default. */
const mostAlignedValues = 2 ** 27;

/** Whether `sample` is only tiles of `whole`, all of which could be read in good time. */
export const couldBeWhole = (sample: Signals, { shape = [], channelCount = Infinity }: Sampled): boolean =>
  sample.axes?.[0]?.name === 'tile' && sizeOf(shape) * channelCount <= mostAlignedValues;

/** Whether a correction cannot be made on tiles. Go checks the settings, so they may be anything here. */
const needsWhole = (correction: Correction): boolean =>
  correction?.kind === 'high-pass' ||
  (correction as { along?: unknown })?.along === 'samples' ||
  (correction?.kind === 'align' && correction.motion === 'homography');

const hasFrame = (correction: Correction): boolean =>
  correction?.kind === 'dark-frame' || correction?.kind === 'flat-field';

/** Whether a fit looks for a homography. Corrections of the background alone leave the kind's default in place. */
export function needsHomography(corrections: Correction[] | undefined, kind: Kind, { metadata }: Signals): boolean {
  const { motion, aligned: byKind } = kinds.find(({ name }) => name === kind) ?? {};
  const aligned = byKind || (kind === 'pictures' && (metadata?.files?.length ?? 0) > 1);
  if (!Array.isArray(corrections)) return aligned;
  const ofBackground = (each: Correction): boolean =>
    hasFrame(each) || each?.kind === 'offset' || each?.kind === 'background';
  if (corrections.length > 0 && corrections.every(ofBackground)) return aligned;
  return corrections.some((each) => each?.kind === 'align' && (each.motion ?? motion) === 'homography');
}

/** A stack is fitted on whole planes that hold about this many values, as it otherwise is on tiles. */
const fittedPlaneValues = 2 ** 24;

/** Whole planes from all over `mixed`, as one stack. A dark frame or a flat field cannot be laid on tiles. */
async function somePlanes(mixed: Required<Sampled>, options: CallOptions): Promise<Signals> {
  const [planes, area] = [sizeOf(mixed.shape.slice(0, -2)), sizeOf(mixed.shape.slice(-2))];
  const count = Math.max(1, Math.floor(fittedPlaneValues / (area * mixed.channelCount)));
  if (count >= planes) return mixed.read(options);
  const parts: Signals[] = [];
  for (let i = 0; i < count; i++) {
    parts.push(await mixed.read({ ...options, plane: Math.floor(((i + 0.5) * planes) / count), planes: 1 }));
  }
  return { ...parts[0], ...concatenate(parts), shape: [count, ...mixed.shape.slice(-2)], axes: undefined };
}

const hasPlanes = (mixed: Sampled): mixed is Required<Sampled> => !!(mixed.read && mixed.shape && mixed.channelCount);

/** A part of `mixed` on which the corrections can be made. */
export function partOf(
  mixed: Sampled,
  corrections: Correction[] | undefined,
  { signal, onProgress, ...options }: CallOptions & SampleOptions,
): Promise<Signals> {
  const asked = Array.isArray(corrections) ? corrections : [];
  if (mixed.read && asked.some(needsWhole)) return mixed.read({ signal, onProgress });
  if (hasPlanes(mixed) && asked.some(hasFrame)) return somePlanes(mixed, { signal, onProgress });
  return mixed.sample({ signal, onProgress, ...options, wholeRows: asked.some((each) => each?.kind === 'mirror') });
}
