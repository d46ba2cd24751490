// Small recordings of three dyes, with known leaks, and the files that a microscope would write for them.
import type { Page } from '@playwright/test';
import type { Signals } from 'unblend';
import { mix, random } from '../../harness/mixtures.ts';
import { drop, encoded, settled, type Upload } from './support.ts';

export const side = 96;
export const channelNames = ['DAPI', 'GFP', 'RFP'];

/** Channels × dyes. */
export const leaks = [
  [1, 0.08, 0],
  [0.3, 1, 0.1],
  [0.05, 0.25, 1],
];

/** Patches of each dye on a dark ground. Each seed gives another field. */
export function dyesIn(seed: number): Float64Array[] {
  const [next, patch] = [random(seed), 6];
  const across = side / patch;
  return leaks.map(() => {
    const patches = Array.from({ length: across ** 2 }, () => (next() < 0.2 ? 600 + 1400 * next() : 0));
    const at = (t: number) => Math.floor(t / side / patch) * across + Math.floor((t % side) / patch);
    return Float64Array.from({ length: side ** 2 }, (_, t) => patches[at(t)]);
  });
}

/** What a detector with an offset of 100 and a little noise records. */
export function recorded(dyes: Float64Array[], mixing = leaks, names = channelNames): Signals {
  const next = random(99);
  const noisy = (light: number) =>
    Math.round(100 + light + Math.sqrt(4 + light / 4) * (next() + next() + next() - 1.5));
  return { channels: mix(mixing, dyes).map((light) => Uint16Array.from(light, noisy)), shape: [side, side], names };
}

export const stack = (name: string, x: Signals): Promise<Upload> => encoded(name, x, 'tiff');

/** A control with one dye of the given column. */
export const controlOf = (column: number[], names = channelNames): Signals =>
  recorded(
    dyesIn(50).slice(0, 1),
    column.map((entry) => [entry]),
    names,
  );

/** An unstained control: the detector's offset and noise alone. */
export function blankControl(): Signals {
  const next = random(1);
  const noisy = () => Math.round(100 + 2 * (next() + next() + next() - 1.5));
  const channels = channelNames.map(() => Uint16Array.from({ length: side ** 2 }, noisy));
  return { channels, shape: [side, side], names: channelNames };
}

/** One file a channel, named by `name`. */
export function split(x: Signals, name: (channel: number) => string): Promise<Upload[]> {
  return Promise.all(x.channels.map((values, c) => encoded(name(c), { channels: [values], shape: x.shape }, 'tiff')));
}

export async function openField(page: Page): Promise<void> {
  await drop(page, [await stack('field.tif', recorded(dyesIn(1)))]);
  await settled(page);
}
