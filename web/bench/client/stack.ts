import { appendFileSync, writeFileSync } from 'node:fs';
import type * as Unblend from 'unblend';
import { random } from '../../harness/mixtures.ts';
import { stackWriters } from './stack-files.ts';

const size = 2048;
const mixing = [
  [8, 2, 1, 0],
  [3, 8, 2, 1],
  [1, 3, 8, 2],
  [0, 1, 3, 8],
];

export interface Outcome {
  fitSeconds: number;
  writeSeconds: number;
  /** The last 16,384 samples of each source, as read back from the written file. */
  lastRows: number[][];
}

/** Writes a stack of four mixed dyes in one of `stackWriters`' formats, and returns the last samples of the true sources. */
export function writeStack(path: string, planes: number, format = 'tiff'): Unblend.Signals {
  const next = random(1);
  // Each plane is a window onto one longer run of samples.
  const shift = 1009;
  const length = size * size + planes * shift;
  const sources = mixing.map(() => Uint16Array.from({ length }, () => Math.max(0, 8000 * next() - 4000)));
  const channels = mixing.map((row) =>
    new Uint16Array(length).map((_, t) => row.reduce((sum, weight, j) => sum + weight * (sources[j]?.[t] ?? 0), 0)),
  );
  const planeAt = (z: number) => channels.map((channel) => channel.subarray((z + 1) * shift).subarray(0, size * size));
  writeFileSync(path, '');
  for (const bytes of stackWriters[format]?.({ size, planes, channels: mixing.length, planeAt }) ?? []) {
    appendFileSync(path, bytes);
  }
  return { channels: sources.map((source) => source.slice(-16384)) };
}

/** It is also run in a page, so it uses nothing from outside itself. */
export async function separateStack(
  { open, fit, write }: typeof Unblend,
  input: Blob | URL,
  sink: WritableStream<Uint8Array>,
  written: () => Promise<Blob | URL>,
): Promise<Outcome> {
  const start = performance.now();
  const mixed = await open(input);
  const { model } = await fit(mixed);
  const fitted = performance.now();
  await write(model, mixed, 'tiff', sink);
  const times = { fitSeconds: (fitted - start) / 1000, writeSeconds: (performance.now() - fitted) / 1000 };
  const last = await (await open(await written())).read({ plane: mixed.planes - 1 });
  return { ...times, lastRows: last.channels.map((channel) => [...channel.subarray(-16384)]) };
}
