import { UnblendError } from './errors.ts';
import { checkMask, checkSignals, isImage, type Signals, type TypedArray, typeOf } from './signals.ts';

/** A Signals as the module takes it. The module may overwrite its channels. */
export interface Input {
  channels: TypedArray[];
  mask?: Uint8Array;
  /** The samples to fit on. */
  within?: Uint8Array;
  /** Whether the fit may come from the cache, and go into it. */
  cache?: boolean;
  description: { shape?: number[]; image: boolean; names?: string[]; fullScale: number };
}

/** The most values, over all channels, that one call takes in memory. */
export const maxValues = 2 ** 29;

const fullScales: Record<string, number> = {
  '[object Uint8Array]': 255,
  '[object Uint8ClampedArray]': 255,
  '[object Uint16Array]': 65535,
};

/** Checks `x` and describes it for the module. The result shares its arrays. */
export function toInput(x: Signals, { within, cache }: Pick<Input, 'within' | 'cache'> = {}): Input {
  const count = checkSignals(x);
  if (within !== undefined) checkMask(within, count, "The option 'within'");
  if (cache !== undefined && typeof cache !== 'boolean') {
    throw new UnblendError('bad-option', "The option 'cache' must be true or false.");
  }
  if (count * x.channels.length > maxValues) {
    throw new UnblendError(
      'too-large',
      `The input has ${count * x.channels.length} values, and the limit in memory is ${maxValues}. Use open, fit and write.`,
    );
  }
  const fullScale = Math.max(...x.channels.map((channel) => fullScales[typeOf(channel)] ?? 0));
  const description = { shape: x.shape, image: isImage(x), names: x.names, fullScale };
  return { channels: x.channels, mask: x.mask, within, cache, description };
}

/** A copy in a buffer of its own. Node's Buffer, whose `slice` shares memory, is a typed array too. */
export const copyOf = <T extends TypedArray>(array: T): T => Uint8Array.prototype.slice.call(array) as T;
