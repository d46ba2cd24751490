import { expect, test } from '@playwright/test';
import { fit, separate, stainPresets } from 'unblend';
import { mix, random } from '../../harness/mixtures.ts';
import { failure } from '../support/failure.ts';
import { correlation, largestGap } from '../support/scenes.ts';

const amounts = [1, 2].map((seed) => Float64Array.from({ length: 900 }, random(seed)));
const wavelengths = Array.from({ length: 12 }, (_, c) => 500 + 10 * c);
const lines = [(nm: number) => (nm - 480) / 130, (nm: number) => (700 - nm) / 200];
const mixing = wavelengths.map((nm) => lines.map((line) => line(nm)));
const mixed = { channels: mix(mixing, amounts), channelAxis: { name: 'wavelength', unit: 'nm', values: wavelengths } };

test('known spectra on other grids are resampled, and a range of wavelengths is left out', async () => {
  const fine = Array.from({ length: 201 }, (_, i) => 450 + i);
  // A ripple of 2 nm is at its top at every channel's centre, and averages to nothing over a band.
  const rippled = { positions: fine, column: fine.map((nm) => lines[0](nm) + (nm % 2 ? -0.1 : 0.1)) };
  const falling = { positions: [700, 533, 400], column: [700, 533, 400].map(lines[1]) };
  const spoilt = { ...mixed, channels: mixed.channels.with(4, amounts[0].map(random(3))) };
  const { model, report } = await fit(spoilt, { known: [falling, rippled], excludeRanges: [[555, 535]] });
  expect(report.dropped?.map(({ channel }) => channel)).toEqual([4, 5]);
  const expected = mixing.map(([first, second], c) => (c === 4 || c === 5 ? [0, 0] : [second, first]));
  expect(largestGap(model.mixing, expected)).toBeLessThan(1e-9);
});

test('positions that cannot be placed are refused', async () => {
  const refused = (options: Parameters<typeof fit>[1], message: RegExp, input: Parameters<typeof fit>[0] = mixed) =>
    expect(fit(input, options)).rejects.toMatchObject(failure('bad-option', message));
  await refused({ known: [{ positions: [0.4, 0.7], column: [1, 2] }] }, /in one unit/);
  await refused({ known: [{ positions: [400, 700, 500], column: [1, 2] }] }, /a position for each entry/);
  await refused({ excludeRanges: [[1, 2]] }, /No channel lies from 1 to 2/);
  await refused({ excludeRanges: [[500]] }, /pair/);
  await refused({ excludeRanges: [[500, 510]] }, /wavelength of each channel/, { channels: mixed.channels });
});

test("a preset separates a slide of Ruifrok and Johnston's stains", async () => {
  const vectors = [
    [0.65, 0.268],
    [0.704, 0.57],
    [0.286, 0.776],
  ];
  const slide = { channels: mix(vectors, amounts).map((channel) => channel.map((v) => 255 * 10 ** -v)) };
  const known = stainPresets.find(({ name }) => name === 'H-DAB')?.known;
  const { sources } = await separate(slide, { kind: 'stains', known, white: [255, 255, 255] });
  expect(sources.names).toEqual(['Haematoxylin', 'DAB']);
  for (const [j, truth] of amounts.entries()) expect(correlation(sources.channels[j], truth)).toBeGreaterThan(0.9999);
});
