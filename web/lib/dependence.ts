import type { CallOptions } from './call-options.ts';
import { callWithOptions } from './client.ts';
import { UnblendError } from './errors.ts';
import type { Dependence, DependenceOptions, IndependenceOptions, IndependenceVerdict } from './generated/types.ts';
import { toInput } from './input.ts';
import type { Signals } from './signals.ts';

async function measure<Result>(operation: string, x: Signals, options?: CallOptions): Promise<Result> {
  // Go would take a zero for the default.
  const zero = ['bandwidth', 'permutations'].find((name) => Reflect.get(Object(options), name) === 0);
  if (zero) throw new UnblendError('bad-option', `The option '${zero}' cannot be 0. Leave it out for the default.`);
  return (await callWithOptions<Result>(operation, [toInput(x)], options)).result;
}

/** How dependent the channels of `x` are: their quadratic dependence with its interval, or their mutual information. */
export function dependence(x: Signals, options?: DependenceOptions & CallOptions): Promise<Dependence> {
  return measure('dependence', x, options);
}

/** Tests whether the channels of `x` are mutually independent. It allows for autocorrelation in images and series. */
export function independenceTest(
  x: Signals,
  options?: IndependenceOptions & CallOptions,
): Promise<IndependenceVerdict> {
  return measure('independenceTest', x, options);
}
