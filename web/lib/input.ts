import { type Description, describe } from './description.ts';
import { UnblendError } from './errors.ts';
import { checkMask, checkSignals, type Signals, type TypedArray } from './signals.ts';

/** A Signals as the module takes it. The module may overwrite its channels. */
export interface Input {
  channels: TypedArray[];
  mask?: Uint8Array;
  /** The samples to fit on. */
  within?: Uint8Array;
  /** Whether the fit may come from the cache, and go into it. */
  cache?: boolean;
  /** Whether the channels may be taken from the caller, so that they need no copy. */
  handOver?: boolean;
  description: Description;
}

/** The most values, over all channels, that one call takes in memory. */
export const maxValues = 2 ** 29;

/** Checks `x` and describes it for the module. The result shares its arrays. */
export function toInput(x: Signals, { within, ...flags }: Pick<Input, 'within' | 'cache' | 'handOver'> = {}): Input {
  const count = checkSignals(x);
  if (within !== undefined) checkMask(within, count, "The option 'within'");
  for (const [name, flag] of Object.entries(flags)) {
    if (flag !== undefined && typeof flag !== 'boolean') {
      throw new UnblendError('bad-option', `The option '${name}' must be true or false.`);
    }
  }
  if (count * x.channels.length > maxValues) {
    throw new UnblendError(
      'too-large',
      `The input has ${count * x.channels.length} values, and the limit in memory is ${maxValues}. Use open, fit and write.`,
    );
  }
  return { channels: x.channels, mask: x.mask, within, ...flags, description: describe(x) };
}

/** A copy in a buffer of its own. Node's Buffer, whose `slice` shares memory, is a typed array too. */
export const copyOf = <T extends TypedArray>(array: T): T => Uint8Array.prototype.slice.call(array) as T;
