import type { CallOptions } from './call-options.ts';
import { call, onlyCallOptions, toJson } from './client.ts';
import type { Axis, Signals, TypedArray } from './signals.ts';

/** A drawn mixture that resembles real data, with its truth. */
export interface Example {
  mixed: Signals;
  sources: Signals;
  /** Channels × sources. */
  mixing: number[][];
}

interface Description extends Pick<Signals, 'axes' | 'names' | 'channelAxis'> {
  /** The type that the instrument stores, if it is not Float32. */
  stored?: new (
    values: TypedArray,
  ) => TypedArray;
}

const numbered = (noun: string, count: number): string[] => Array.from({ length: count }, (_, i) => `${noun} ${i + 1}`);

const stepped = (name: string, unit: string, first: number, step: number, length: number): Axis => ({
  name,
  unit,
  values: Array.from({ length }, (_, i) => first + i * step),
});

const plane = (step?: number, unit?: string): Axis[] =>
  ['y', 'x'].map((name) => (step ? { name, step, unit } : { name }));

const descriptions = {
  cells: () => ({
    stored: Uint16Array,
    names: ['DAPI', 'Alexa 488', 'Alexa 555', 'Alexa 594'],
    axes: [{ name: 'z', step: 1, unit: 'µm' }, ...plane(0.3, 'µm')],
  }),
  stain: () => ({ stored: Uint8Array, names: ['Red', 'Green', 'Blue'], axes: plane(0.5, 'µm') }),
  scene: () => ({ axes: plane(5, 'm'), channelAxis: stepped('wavelength', 'nm', 400, 10, 61) }),
  spectra: () => ({ names: numbered('Blend', 10), axes: [stepped('wavenumber', 'cm⁻¹', 300, 2, 700)] }),
  glass: () => ({ stored: Uint8Array, names: numbered('Shot', 2), axes: [{ name: 'colour' }, ...plane()] }),
  pictures: () => ({ names: numbered('Picture', 3), axes: plane() }),
  sounds: () => ({ names: numbered('Microphone', 3), axes: [{ name: 'time', step: 1 / 16_000, unit: 's' }] }),
  sensors: () => ({ names: numbered('Sensor', 2), axes: [{ name: 'time', step: 0.01, unit: 's' }] }),
} satisfies Record<string, () => Description>;

export type ExampleName = keyof typeof descriptions;

/**
 * Draws a mixture to try things on. It is the same every time.
 *
 * 'stain' needs the transfer 'absorbance', and 'glass' needs 'srgb'. 'sensors' is post-nonlinear.
 */
export async function example(name: ExampleName, options?: CallOptions): Promise<Example> {
  type Drawn = { shape: number[]; mixing: number[][] };
  const { result, outputs } = await call<Drawn>('example', toJson(name), [], onlyCallOptions(options));
  const { shape, mixing } = result;
  const [mixed = [], sources = []] = outputs;
  const { stored, ...description }: Description = descriptions[name]();
  return {
    mixed: { channels: stored ? mixed.map((channel) => new stored(channel)) : mixed, shape, ...description },
    sources: { channels: sources, shape, axes: description.axes },
    mixing,
  };
}
