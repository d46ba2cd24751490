// How well a model suits data, judged from a subsample of them.
import { apply, type Model, residual, type Signals } from '../../lib/index.ts';
import { hasResidual } from './preview.ts';

export interface Quality {
  /** The root mean square of what the model leaves unexplained, in the channels' units after their curves. */
  residual?: number;
  /** The share of the sources' total size that is below zero. It grows when a leak is overcorrected. */
  negative: number;
  /** The share of values at the top of their range. */
  saturated: number;
}

const present = ({ channels }: Signals): number[] => channels.flatMap((values) => [...values]).filter(Number.isFinite);

const sum = (values: number[], term: (value: number) => number): number =>
  values.reduce((total, value) => total + term(value), 0);

/** `bits` is the depth of the stored values. */
export async function qualityOf(
  model: Model,
  subsample: Signals,
  bits: number | undefined,
  signal: AbortSignal,
): Promise<Quality> {
  const amounts = present(await apply({ ...model, amounts: 'unconstrained' }, subsample, { signal }));
  const errors = hasResidual(model) ? present(await residual(model, subsample, { signal })) : undefined;
  const top = 2 ** (bits ?? 8 * (subsample.channels[0]?.BYTES_PER_ELEMENT ?? 8)) - 1;
  const atTop = subsample.channels.map((values) => values.filter((value) => value === top).length / values.length);
  return {
    residual: errors && Math.sqrt(sum(errors, (error) => error ** 2) / errors.length),
    negative: sum(amounts, (amount) => Math.max(-amount, 0)) / (sum(amounts, Math.abs) || 1),
    saturated: sum(atTop, (share) => share) / atTop.length,
  };
}

/** What is amiss, beside the data that the model was fitted on. */
export function doubts(quality: Quality, usual: Quality): string[] {
  return [
    (quality.residual ?? 0) > 2 * (usual.residual ?? 0) && 'The model explains it less well.',
    quality.negative > 2 * usual.negative + 0.02 && 'Its sources go further below zero.',
    quality.saturated > usual.saturated + 0.01 && 'More of it is saturated.',
  ].filter((doubt) => doubt !== false);
}
