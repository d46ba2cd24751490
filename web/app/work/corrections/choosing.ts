// The corrections that the user chooses: what is done to the samples before they are unmixed.
import { type Correction, measureCorrection, open, type Signals } from '../../../lib/index.ts';
import { onlyRecording } from '../../batch/recordings.ts';
import { stemOf } from '../../ui/format.ts';
import { fitAnew, measured } from '../fitting.ts';
import type { Input } from '../input.ts';
import type { Call } from '../jobs.ts';
import { currentSettings } from '../session.ts';
import type { ChosenCorrection, Region } from '../settings.ts';
import { samplesIn } from '../windows.ts';

type CorrectionKind = Correction['kind'];

/** Kinds that do the same job, so that choosing one replaces the other. */
const alternatives: CorrectionKind[][] = [
  ['offset', 'dark-frame'],
  ['spikes', 'baseline'],
];

function othersThan(kind: CorrectionKind): ChosenCorrection[] {
  const replaced = alternatives.find((kinds) => kinds.includes(kind)) ?? [kind];
  return currentSettings().corrections?.filter((correction) => !replaced.includes(correction.kind)) ?? [];
}

export const chosenCorrection = <Kind extends CorrectionKind>(kind: Kind) =>
  currentSettings().corrections?.find((each): each is ChosenCorrection & { kind: Kind } => each.kind === kind);

export const chooseCorrection = (correction: ChosenCorrection): Promise<void> =>
  fitAnew({ corrections: [...othersThan(correction.kind), correction] });

export function removeCorrection(kind: CorrectionKind): Promise<void> {
  const others = othersThan(kind);
  return fitAnew({ corrections: others.length > 0 ? others : undefined });
}

/** Takes each channel's mean in the region for its offset. */
export async function takeOffsetFrom(region: Region): Promise<void> {
  const offset = await measured('Measuring the background', async ({ input }, call) => {
    const { signals, within } = await samplesIn(input, region, call);
    return measureCorrection('offset', signals, { within, ...call });
  });
  const { width, height, left, top } = region;
  const from = `the ${width} × ${height} pixels from x = ${left}, y = ${top}`;
  if (offset) await chooseCorrection({ ...offset, from });
}

/** A frame's name and planes. One picture of one channel serves them all, as it does where they share a camera. */
async function frameIn(files: File[], input: Input, call: Call): Promise<[string, Signals]> {
  const [file, ...others] = files;
  const alone = file && others.length === 0 ? await open(file, call).catch(() => undefined) : undefined;
  if (file && alone?.channelCount === 1) {
    const { channels, shape, axes, mask } = await alone.read(call);
    return [stemOf(file.name), { channels: input.channelNames.flatMap(() => channels), shape, axes, mask }];
  }
  const { name, dataset } = await onlyRecording(files, input, call.signal);
  return [name, await dataset.read(call)];
}

/** Takes the mean of the files' planes for a dark frame or a flat field. */
export async function takeFrameFrom(kind: 'dark-frame' | 'flat-field', files: File[]): Promise<void> {
  const frame = await measured('Reading the frame', async ({ input }, call) => {
    const [name, recorded] = await frameIn(files, input, call);
    return { ...(await measureCorrection(kind, recorded, call)), from: name };
  });
  if (frame) await chooseCorrection(frame);
}
