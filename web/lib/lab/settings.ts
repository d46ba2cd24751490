import { UnblendError } from '../errors.ts';
import type { Criterion, DependenceKernel, Law } from '../generated/types.ts';

/** Every assumption that some experiment lets you change. Each experiment's `defaults` say which are its own. */
export interface Settings {
  /** How many runs a figure is the mean of. */
  runs: number;
  /** Run r has the seed `seed + r`. */
  seed: number;
  samples: number;
  /** These four are as in `Recipe`. */
  correlation: number;
  purity: number;
  snr: number;
  distortion: number;
  /** Whether an SNR is 10·log₁₀ of a ratio of norms, as in the pursuit paper, or of powers, as is usual. */
  convention: 'norms' | 'powers';
  law: Law;
  /** Of the rotation that mixes two sources, in degrees. */
  angle: number;
  criterion: Criterion;
  kernel: DependenceKernel;
  bandwidth: number;
}

/** The defaults with the caller's choices laid over them. Go checks the values. */
export function withDefaults<Own extends Partial<Settings>>(defaults: Own, chosen: Partial<Settings> = {}): Own {
  const given = Object.entries(chosen).filter(([, value]) => value !== undefined);
  const [unknown] = given.find(([name]) => !Object.hasOwn(defaults, name)) ?? [];
  if (unknown) {
    const own = Object.keys(defaults).join(', ');
    throw new UnblendError('bad-option', `This experiment has no setting "${unknown}". Its settings are ${own}.`);
  }
  return { ...defaults, ...Object.fromEntries(given) };
}
