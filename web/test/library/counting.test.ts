import { readdirSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, test } from '@playwright/test';
import { fit, load } from 'unblend';
import { mix, random } from '../../harness/mixtures.ts';
import { publicData } from '../support/data.ts';

const read = (...paths: string[]) => load(paths.map((path) => pathToFileURL(publicData(path))));

test('finds three sources in the Raman mixtures, the three dyes and Samson', async () => {
  const dyes = readdirSync(publicData('three-dyes')).filter((name) => name.endsWith('.tif'));
  for (const paths of [['raman/mixtures.csv'], dyes.map((name) => `three-dyes/${name}`), ['samson/Samson.mat']]) {
    const { model, report } = await fit(await read(...paths));
    expect([paths[0], model.sources.length, report.count.suggested]).toEqual([paths[0], 3, 3]);
  }
});

/** The variance of `spectrum` times a fraction, across what the other spectra span. */
function powerAcross(spectrum: number[], others: number[][], fraction: Float64Array): number {
  const dot = (a: ArrayLike<number>, b: ArrayLike<number>) => Array.from(a).reduce((sum, v, i) => sum + v * b[i], 0);
  const rest = [...others, spectrum];
  for (const [i, axis] of rest.entries()) {
    for (let j = i + 1; j < rest.length; j++) {
      const along = dot(rest[j], rest[i]) / dot(rest[i], rest[i]);
      rest[j] = rest[j].map((v, band) => v - along * axis[band]);
    }
  }
  const mean = fraction.reduce((sum, v) => sum + v) / fraction.length;
  return dot(rest.at(-1), rest.at(-1)) * (dot(fraction, fraction) / fraction.length - mean ** 2);
}

test('finds the number of minerals in scenes at 30 dB whose weakest exceeds the noise', { tag: '@long' }, async () => {
  test.slow();
  const { channels: bands } = await read('minerals/USGS_1995_Library.mat');
  const next = random(1);
  const normal = () => Math.sqrt(-2 * Math.log(1 - next())) * Math.cos(2 * Math.PI * next());
  const misses: string[] = [];
  for (let scenes = 0; scenes < 12; ) {
    const n = 3 + (scenes % 6);
    // The library's first three columns describe the bands.
    const picks = Array.from({ length: n }, () => 3 + Math.floor(next() * 498));
    const spectra = picks.map((pick) => bands.map((band) => band[pick]));
    const draws = picks.map(() => Float64Array.from({ length: 10_000 }, () => -Math.log(1 - next())));
    const fractions = draws.map((row) => row.map((v, t) => v / draws.reduce((sum, other) => sum + other[t], 0)));
    const channels = mix(
      bands.map((_, band) => spectra.map((spectrum) => spectrum[band])),
      fractions,
    );
    const noise = channels.reduce((sum, row) => sum + row.reduce((s, v) => s + v * v, 0), 0) / (224 * 10_000) / 1000;
    if (!spectra.every((one, j) => powerAcross(one, spectra.toSpliced(j, 1), fractions[j]) > noise)) continue;
    const noisy = channels.map((row) => row.map((v) => v + Math.sqrt(noise) * normal()));
    const { model } = await fit({ channels: noisy, shape: [100, 100] });
    if (model.sources.length !== n) misses.push(`${model.sources.length} for ${n}`);
    scenes++;
  }
  expect(misses.length, misses.join()).toBeLessThanOrEqual(1);
});
