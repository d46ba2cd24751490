import type { CallOptions } from './call-options.ts';
import { call, onlyCallOptions, optionsOf, toJson } from './client.ts';
import type { Correction, Model } from './generated/types.ts';
import { toInput } from './input.ts';
import { laidOutLike, type Signals } from './signals.ts';

/**
 * A correction from a recording that was made for it: the mean of the planes of a dark frame or a flat field,
 * or as an offset each channel's mean.
 */
export async function measureCorrection<Kind extends 'offset' | 'dark-frame' | 'flat-field'>(
  kind: Kind,
  recording: Signals,
  options?: CallOptions & {
    /** For 'offset': not 0 where there is only background. */
    within?: Uint8Array;
  },
): Promise<Extract<Correction, { kind: Kind }>> {
  const { within, ...rest } = optionsOf(options);
  const inputs = [toInput(recording, { within })];
  return (await call<Extract<Correction, { kind: Kind }>>('calibrate', toJson({ kind }), inputs, onlyCallOptions(rest)))
    .result;
}

/** The channels of `mixed` after the model's corrections, as the unmixing gets them. */
export async function correct(model: Model, mixed: Signals, options?: CallOptions): Promise<Signals> {
  const { outputs } = await call('correct', toJson(model, 'bad-model'), [toInput(mixed)], onlyCallOptions(options));
  const corrected = laidOutLike(mixed, outputs.flat(), mixed.names);
  return mixed.channelAxis ? { ...corrected, channelAxis: structuredClone(mixed.channelAxis) } : corrected;
}
