import { readFileSync } from 'node:fs';
import { expect, test } from '@playwright/test';
import { fit, identify, load, reference, remix, resample, separate, stainPresets } from 'unblend';
import { mix, random } from '../../harness/mixtures.ts';
import { publicData } from '../support/data.ts';
import { failure } from '../support/failure.ts';
import { correlation, drawn, type Field, largestGap, noise, spots } from '../support/scenes.ts';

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

test('a spectrum from two overlapping spectrometers is resampled', async () => {
  const positions = [450, 520, 570, 560, 650];
  const [{ column }] = await resample([{ positions, column: positions.map(lines[0]) }], wavelengths);
  expect(largestGap([column], [wavelengths.map(lines[0])])).toBeLessThan(1e-12);
});

test('found spectra are named after a library on other grids, each name once, and a stranger gets none', async () => {
  const band = (centre: number) => (nm: number) => Math.exp(-(((nm - centre) / 15) ** 2));
  const entry = (name: string, centre: number, step: number) => {
    const positions = Array.from({ length: 300 / step }, (_, i) => 700 - step * i);
    return { name, positions, column: positions.map((nm) => 7 * band(centre)(nm)) };
  };
  const elsewhere = { name: 'ultraviolet', positions: [300, 510], column: [1, 2] };
  const library = [elsewhere, entry('yellow', 555, 3), entry('green', 520, 1), entry('lime', 532, 5)];
  const found = [521, 555, 600, 520].map((centre) => ({
    positions: wavelengths,
    column: wavelengths.map(band(centre)),
  }));
  const named = await identify(found, library);
  expect(named.map(({ name }) => name)).toEqual([undefined, 'yellow', undefined, 'green']);
  expect(named[0].matches.map(({ index }) => index)).toEqual([2, 3, 1]);
  const [lime] = await resample([library[3]], wavelengths);
  expect(named[0].matches[1].correlation).toBeCloseTo(correlation(found[0].column, lime.column), 9);
  await expect(identify(found, [elsewhere])).rejects.toMatchObject(failure('bad-input', /in one unit/));
  await expect(identify(found, [{ column: [1, 2] }])).rejects.toMatchObject(failure('bad-input', /has 2 bands/));
  await expect(identify(found, [])).rejects.toMatchObject(failure('bad-input', /0 in the library/));
});

test('the sugars in mixed Raman spectra are named after the pure ones', async () => {
  const table = (name: string) => load([new File([readFileSync(publicData('raman', name))], name)]);
  const [mixtures, pure] = [await table('mixtures.csv'), await table('pure.csv')];
  const { sources } = await separate(mixtures);
  const spectra = ({ channels, names }: typeof pure) =>
    channels.map((channel, c) => ({ name: names?.[c], column: [...channel] }));
  const named = await identify(spectra(sources), spectra(pure));
  expect(named.map(({ name }) => name).sort()).toEqual(pure.names?.toSorted());
});

test('known spectra do not change the count of a table, with or without a baseline', async () => {
  const file = (name: string) => new File([readFileSync(publicData('raman', name))], name);
  const mixtures = await load(file('mixtures.csv'), { channelsIn: 'rows' });
  const pure = (await load(file('pure.csv'))).channels.map((channel) => ({ column: [...channel] }));
  for (const corrections of [[], [{ kind: 'baseline' }]]) {
    for (const known of [pure.slice(0, 1), pure]) {
      const { model } = await fit(mixtures, { kind: 'spectra', known, corrections });
      expect(model.sources).toHaveLength(3);
    }
  }
});

test('bands that are left out do not change the amounts, with a baseline removed', async () => {
  const mixtures = await load(new Blob([readFileSync(publicData('raman', 'mixtures.csv'))]), { transpose: true });
  const truth = await load(new Blob([readFileSync(publicData('raman', 'concentrations.csv'))]), { axisColumn: false });
  const exclude = Array.from({ length: 100 }, (_, band) => 600 + band);
  const options = { kind: 'spectra', spectraAlong: 'channels', amounts: 'sum-to-one' } as const;
  const { sources } = await separate(mixtures, { ...options, exclude, corrections: [{ kind: 'baseline' }] });
  expect(truth.channels).toHaveLength(3);
  for (const known of truth.channels) {
    expect(Math.min(...sources.channels.map((found) => largestGap(found, known)))).toBeLessThan(0.03);
  }
});

test('an unstained control gives autofluorescence as a source of its own, and remix takes it out', async () => {
  const [kind, shape, normal] = ['fluorescence' as const, [150, 160], noise(1)];
  const fields: Field[] = [spots(1, 0.4), spots(2, 0.4, 17), (x, y) => 0.2 * (1 + Math.sin(x / 9) * Math.cos(y / 13))];
  const [green, red, tissue] = fields.map((field) => Float64Array.from(drawn((x, y) => 3000 * field(x, y), shape)));
  const colours = [
    [1, 0.05, 0.8],
    [0.3, 0.2, 1],
    [0.05, 1, 0.7],
    [0, 0.3, 0.4],
  ];
  const counted = (sources: Float64Array[]) => ({
    channels: mix(colours, sources).map((light) => light.map((v) => 100 + v + Math.sqrt(v + 9) * normal())),
    shape,
  });
  const none = new Float64Array(green.length);
  const { column } = await reference(counted([none, none, tissue.toReversed()]), { kind });
  const stained = counted([green, red, tissue]);
  const { model, sources } = await separate(stained, { kind, known: [{ name: 'Autofluorescence', column }] });
  expect(sources.names).toEqual(['Source 1', 'Autofluorescence', 'Source 3']);
  for (const [j, truth] of [green, tissue, red].entries()) {
    expect(correlation(sources.channels[j], truth)).toBeGreaterThan(0.98);
  }
  const { channels } = await remix(model, stained, { drop: [1] });
  expect(Math.abs(correlation(channels[1], tissue))).toBeLessThan(0.1);
});
