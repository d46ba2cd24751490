// What the module is told about a Signals besides its samples. wasm/arrays.go reads it.
import type { Metadata } from './formats/data/metadata.ts';
import { sampleRateOf } from './formats/data/units.ts';
import type { ModelAxis } from './generated/types.ts';
import { type Axis, isImage, type Signals, type TypedArray, typeOf } from './signals.ts';

interface FileDescription extends Pick<Metadata, 'colour' | 'bits' | 'mirrored'> {
  format?: string;
  dialect?: string;
  names?: string[];
}

export interface Description {
  shape?: number[];
  image: boolean;
  names?: string[];
  axes?: ModelAxis[];
  channelAxis?: ModelAxis;
  sampleRate?: number;
  file?: FileDescription;
  /** The largest value of the samples' unsigned integer type, or 0 for any other. */
  fullScale: number;
  /** Whether float32 holds every value of the samples' types. */
  isSingle: boolean;
}

const fullScales: Record<string, number> = {
  '[object Uint8Array]': 255,
  '[object Uint8ClampedArray]': 255,
  '[object Uint16Array]': 65535,
};

// Axes and metadata may hold anything of the caller's own, so only what has the expected type is passed on.
const text = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);

const listOf = <T>(values: T[] | undefined, isValid: (value: T) => boolean): T[] | undefined =>
  Array.isArray(values) && values.every(isValid) ? values : undefined;

function describeAxis({ name, unit, step }: Axis): ModelAxis {
  return { name: text(name) ?? '', unit: text(unit), step: Number.isFinite(step) ? step : undefined };
}

/** Whether integers of so many bits would be read into this array. If not, the caller has converted them since. */
function holdsBits(array: TypedArray | undefined, bits = 0): boolean {
  const room = 8 * (array?.BYTES_PER_ELEMENT ?? 0);
  return Number.isInteger(bits) && !typeOf(array).includes('Float') && room / 2 < bits && bits <= room;
}

function describeFile(metadata: Metadata, channels: TypedArray[]): FileDescription {
  const { format, dialect, colour, bits, files, mirrored } = metadata;
  return {
    format: text(format),
    dialect: text(dialect),
    colour: colour === true,
    bits: holdsBits(channels[0], bits) ? bits : undefined,
    names: listOf(files, (name) => typeof name === 'string'),
    mirrored: listOf(mirrored, Number.isInteger),
  };
}

export function describe(x: Signals): Description {
  const { shape, names, axes, channelAxis, metadata, channels } = x;
  const maxima = channels.map((channel) => fullScales[typeOf(channel)] ?? 0);
  return {
    shape,
    image: isImage(x),
    names,
    axes: axes?.map(describeAxis),
    channelAxis: channelAxis && { ...describeAxis(channelAxis), values: listOf(channelAxis.values, Number.isFinite) },
    sampleRate: sampleRateOf(x),
    file: metadata?.format ? describeFile(metadata, channels) : undefined,
    fullScale: maxima.includes(0) ? 0 : Math.max(...maxima),
    isSingle: channels.every(
      (channel) => channel.BYTES_PER_ELEMENT <= 2 || typeOf(channel) === '[object Float32Array]',
    ),
  };
}
