// Turns the text of a flag into its value. The library checks what the values mean.
import { readFileSync } from 'node:fs';
import { InvalidArgumentError } from '@commander-js/extra-typings';
import type { Correction } from '../lib/index.ts';

export function number(text: string): number {
  if (text.trim() === '' || !Number.isFinite(Number(text))) throw new InvalidArgumentError('It must be a number.');
  return Number(text);
}

export const wholeFrom =
  (least: number) =>
  (text: string): number => {
    if (!/^\d+$/.test(text) || Number(text) < least) {
      throw new InvalidArgumentError(`It must be a whole number from ${least}.`);
    }
    return Number(text);
  };

/** A list with commas between its entries. */
export const listOf =
  <T>(parse: (text: string) => T) =>
  (text: string): T[] =>
    text.split(',').map(parse);

/** For a flag that may be given several times. */
export const repeated =
  <T>(parse: (text: string) => T) =>
  (text: string, earlier: T[] = []): T[] => [...earlier, parse(text)];

/** A JSON object, given in place or by the name of its file. */
export function jsonObject(text: string): object {
  let value: unknown;
  try {
    value = JSON.parse(text.trimStart().startsWith('{') ? text : readFileSync(text, 'utf8'));
  } catch (cause) {
    throw new InvalidArgumentError(`It must be JSON, or a file of JSON (${(cause as Error).message}).`);
  }
  if (typeof value !== 'object' || value === null || Array.isArray(value)) {
    throw new InvalidArgumentError('It must be a JSON object.');
  }
  return value;
}

/** The corrections that need no frame. A kind that is added in Go stops the type check until it is here. */
export const correctionKinds = Object.keys({
  offset: true,
  background: true,
  mirror: true,
  align: true,
  'align-leaks': true,
  scatter: true,
  spikes: true,
  baseline: true,
  'high-pass': true,
} satisfies Record<Exclude<Correction, { frame: unknown }>['kind'], true>);

/** A correction's kind and its settings, as in `high-pass:cutoff=0.5:channels=0,1`. */
export function correction(text: string): Correction {
  const [kind = '', ...settings] = text.split(':');
  if (!correctionKinds.includes(kind)) throw new InvalidArgumentError(`Use one of ${correctionKinds.join(', ')}.`);
  const entries = settings.map((setting) => {
    const [name = '', value] = setting.split('=');
    if (!value) throw new InvalidArgumentError('Each setting must be name=value, as in high-pass:cutoff=0.5.');
    if (name === 'channels' || name === 'levels') return [name, listOf(number)(value)];
    return [name, Number.isNaN(Number(value)) ? value : number(value)];
  });
  return { ...Object.fromEntries(entries), kind };
}
