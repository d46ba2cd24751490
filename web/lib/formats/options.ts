import type { CallOptions } from '../call-options.ts';
import { optionsOf } from '../client.ts';
import { UnblendError } from '../errors.ts';
import type { Model } from '../generated/types.ts';
import type { ReadOptions } from './read-options.ts';

export interface WriteOptions {
  /** For 'png': 'srgb' takes the values as linear light, and stores them as a screen expects. */
  transfer?: 'linear' | 'srgb';
  /** For 'wav', in hertz. By default it follows from the time axis, or else is 44,100. */
  sampleRate?: number;
  /** For 'ome-tiff': 32, the default, gives floats, 16 unsigned integers, and 8 one RGB picture of three channels. */
  bits?: 8 | 16 | 32;
  /** For 'tiff' and 'ome-tiff': one colour a channel, such as '#00ff00'. Fiji then opens a TIFF as a composite. */
  colours?: string[];
  /** For 'tiff': the values that each channel shows as black and at full brightness. By default they are its extremes. */
  ranges?: [low: number, high: number][];
  /** For 'tiff' and 'ome-tiff': a model to keep in the file, as the record of how it was made. */
  model?: Model;
  /** For 'ome-tiff': whether to write tiles and lower resolutions. By default a side of over 8,192 pixels has them. */
  pyramid?: boolean;
}

export interface PlaneOptions {
  /** The first plane to read, from 0, counted over all axes ahead of y and x. By default all are read. */
  plane?: number;
  /** How many planes to read. Without it, the result is the one plane and has no leading axis. */
  planes?: number;
  /** A rectangle of one plane of a picture, in pixels. Of a tiled TIFF, only the tiles under it are read. */
  window?: { left: number; top: number; width: number; height: number };
  /** Takes every so many pixels of one plane or of the window, each way. */
  step?: number;
}

const outputFormats = ['tiff', 'ome-tiff', 'png', 'npy', 'csv', 'envi', 'wav'] as const;
export type OutputFormat = (typeof outputFormats)[number];

type Rule = [test: (value: unknown) => boolean, wanted: string];
type Rules<Options> = Record<keyof Options, Rule>;

const isText = (value: unknown): boolean => typeof value === 'string';
const isIndex = (value: unknown): boolean => Number.isSafeInteger(value) && (value as number) >= 0;
const isCount = (value: unknown): boolean => isIndex(value) && value !== 0;

function isAxis(value: unknown): boolean {
  const {
    name,
    length = 1,
    step = 1,
    unit = '',
  } = (isText(value) ? { name: value } : Object(value)) as Record<string, unknown>;
  return isText(name) && name !== '' && isCount(length) && Number.isFinite(step) && isText(unit);
}

const isRange = (value: unknown): boolean =>
  Array.isArray(value) && value.length === 2 && value.every(Number.isFinite) && value[0] < value[1];

function isWindow(value: unknown): boolean {
  const { left, top, width, height } = Object(value) as Record<string, unknown>;
  return isIndex(left) && isIndex(top) && isCount(width) && isCount(height);
}

const flag: Rule = [(value) => typeof value === 'boolean', 'true or false'];
const index: Rule = [isIndex, 'a whole number from 0'];
const count: Rule = [isCount, 'a whole number from 1'];
const listOf = (test: Rule[0], what: string): Rule => [
  (value) => Array.isArray(value) && value.every(test),
  `an array of ${what}`,
];
const oneOf = (...choices: (string | number)[]): Rule => [
  (value) => choices.includes(value as string),
  `one of ${choices.map((choice) => JSON.stringify(choice)).join(', ')}`,
];

export const readRules: Rules<ReadOptions> = {
  axes: listOf(isAxis, 'names, or of objects with a name and a length'),
  names: listOf(isText, 'strings'),
  variable: [isText, 'a string'],
  series: index,
  level: index,
  channelsIn: oneOf('columns', 'rows'),
  transpose: flag,
  axisColumn: flag,
  header: flag,
  textAsMissing: flag,
  longestBlock: flag,
  sampleRate: [(value) => Number.isFinite(value) && (value as number) > 0, 'a number above 0'],
  delimiter: oneOf(',', ';', '\t', '|', ' '),
  decimal: oneOf('.', ','),
  keepBadBands: flag,
  keepAlpha: flag,
  sort: flag,
  mirror: listOf(isIndex, 'whole numbers'),
};
export const writeRules: Rules<WriteOptions> = {
  transfer: oneOf('linear', 'srgb'),
  sampleRate: count,
  bits: oneOf(8, 16, 32),
  colours: listOf((value) => /^#[\da-f]{6}$/i.test(value as string), "colours such as '#00ff00'"),
  ranges: listOf(isRange, 'pairs of a lower and a higher number'),
  model: [(value) => Array.isArray(Object(value).mixing), 'a model'],
  pyramid: flag,
};
export const planeRules: Rules<PlaneOptions> = {
  plane: index,
  planes: count,
  window: [isWindow, 'an object with the whole numbers left, top, width and height'],
  step: count,
};

export interface SampleOptions {
  /** Shifts the tiles. */
  seed?: number;
  /** Whether to read everything once, and add the tiles that hold something rare. It is on by default. */
  rare?: boolean;
  /** Whether the tiles are as wide as the picture, as mirroring needs. */
  wholeRows?: boolean;
}

export const sampleRules: Rules<SampleOptions> = { seed: index, rare: flag, wholeRows: flag };

/** Checks a call's options, and separates a copy of its own from those that every call takes. */
export function checkOptions<Options extends object>(
  options: (Options & CallOptions) | undefined,
  rules: Rules<Options>,
): [Options, CallOptions] {
  const { signal, onProgress, ...own } = optionsOf(options);
  for (const [name, value] of Object.entries(own)) {
    if (!Object.hasOwn(rules, name)) {
      throw new UnblendError('bad-option', `There is an unknown option "${name}". Check its spelling.`);
    }
    const [test, wanted] = rules[name as keyof Options];
    if (value !== undefined && !test(value)) {
      throw new UnblendError('bad-option', `The option '${name}' must be ${wanted}.`);
    }
  }
  return [JSON.parse(JSON.stringify(own)), { signal, onProgress }];
}

export function checkFormat(format: OutputFormat): void {
  if (!outputFormats.includes(format)) {
    throw new UnblendError('bad-option', `Unblend cannot write "${String(format)}". Use ${outputFormats.join(', ')}.`);
  }
}
