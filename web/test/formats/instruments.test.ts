// The files of spectrometers and amplifiers, and workbooks.
import { readFileSync } from 'node:fs';
import { encode, load, open, type ReadOptions, type Signals, separate } from 'unblend';
import { publicData } from '../support/data.ts';
import { failure } from '../support/failure.ts';
import { expect, test } from '../support/fixtures.ts';
import {
  edfFile,
  jcampFile,
  omnicFile,
  opusFile,
  opusSeriesFile,
  spcFile,
  spectra,
  wdfFile,
  xlsxFile,
} from '../support/instruments.ts';
import { valuesOf } from '../support/pictures.ts';

const turned = (rows: number[][]): number[][] => rows[0].map((_, c) => rows.map((row) => row[c]));
const positions = [1000, 990, 980, 970, 960, 950, 940, 930];

test('EDF and BDF give physical values, names and the rate, and nothing about the patient', async () => {
  for (const width of [2, 3] as const) {
    const x = await load(edfFile(width));
    expect(valuesOf(x)).toEqual(spectra(2).map((stored) => stored.map((value) => 10 + value / 2)));
    expect([x.names, x.axes]).toEqual([['Fp1', 'Fp2'], [{ name: 'time', unit: 's', step: 1 / 8 }]]);
    expect(JSON.stringify(x)).not.toContain('Doe');
    expect(await load(edfFile(width), { series: 1 })).toMatchObject({ names: ['Pulse'], shape: [2] });
  }
});

test("a recording's patient is in neither the model nor any export", async () => {
  const x = await load(edfFile(2));
  const { sources, model, report } = await separate(x, { method: 'pp' });
  const exports = (['csv', 'npy', 'wav', 'envi'] as const).flatMap((format) =>
    [x, sources].map((each) => encode(each, format)),
  );
  const texts = await Promise.all(exports.map(async (file) => (await file).text()));
  expect(await edfFile(2).text()).toMatch(/1970 Doe/);
  expect(JSON.stringify([sources, model, report]) + texts).not.toMatch(/Doe|JAN-1970|01\.01\.20/);
});

test('an EDF file whose date was blanked is still known', async () => {
  const file = edfFile(2);
  expect(await load(new Blob([file.slice(0, 168), ' '.repeat(16), file.slice(184)]))).toEqual(await load(file));
});

test('an EDF file that may have pauses says so', async () => {
  const file = edfFile(2);
  const x = await load(new Blob([file.slice(0, 192), 'EDF+D', file.slice(197)]));
  expect([valuesOf(x), x.metadata?.notes?.at(-1)]).toEqual([
    valuesOf(await load(file)),
    expect.stringMatching(/pauses/),
  ]);
});

test('a series of spectra reads alike from JCAMP-DX, SPC, WDF, OPUS, Omnic and a workbook', async () => {
  const files = {
    jcamp: jcampFile(),
    spc: spcFile(3),
    wdf: wdfFile(3),
    opus: opusSeriesFile(),
    omnic: omnicFile(),
    xlsx: xlsxFile(),
  };
  for (const [format, file] of Object.entries(files)) {
    const x = await load(file);
    expect([x.metadata?.format, valuesOf(x), x.axes?.[0].values]).toEqual([format, spectra(3), positions]);
    if (/jcamp|omnic|xlsx/.test(format)) expect(x.names).toEqual(['oak', 'ash', 'elm']);
  }
  const columns = await load(spcFile(3), { channelsIn: 'columns' });
  expect([valuesOf(columns), columns.channelAxis?.values]).toEqual([turned(spectra(3)), positions]);
});

test('two recordings with the same channels are joined only with a note that says so', async () => {
  const files = ['monday.edf', 'friday.edf'].map((name) => new File([edfFile(2)], name));
  expect((await load(files)).metadata?.notes?.join()).toContain(
    'friday.edf and monday.edf have channels of the same names',
  );
});

test('spectra with other axes in one file come onto the axis of the first', async () => {
  const text = await jcampFile().text();
  const moved = (first: number) =>
    new Blob([text.replace(/(ash.*?FIRSTX=)1000\n##LASTX=930/s, `$1${first}\n##LASTX=${first - 70}`)]);
  const x = await load(moved(995));
  const [oak, ash, elm] = spectra(3);
  expect(valuesOf(x)).toEqual([oak, ash.map((value, t) => (ash[t - 1] + value) / 2), elm]);
  expect(x.metadata?.notes).toEqual([expect.stringMatching(/interpolated.*1 of 3/)]);
  await expect(load(moved(500))).rejects.toMatchObject(failure('unsupported-format', /do not overlap/));
});

test('a map is a picture, also where it was measured column by column or to and fro', async () => {
  const byColumns = [0, 2, 4, 1, 3, 5].map((i) => spectra(6)[i]);
  for (const [file, pixels] of [
    [spcFile(6, 2), spectra(6)],
    [wdfFile(6, 0), spectra(6)],
    [wdfFile(6, 2), byColumns],
    [wdfFile(6, 4), [0, 1, 2, 5, 4, 3].map((i) => spectra(6)[i])],
  ] as const) {
    const x = await load(file);
    expect([x.shape, valuesOf(x), x.channelAxis?.values]).toEqual([[2, 3], turned(pixels), positions]);
  }
});

test("a real map's spectra are placed alike by its flags and by the stage's coordinates", async () => {
  const bytes = readFileSync(publicData('instruments/renishaw_test_streamline.wdf'));
  const byFlags = await load(new Blob([bytes]));
  // It was measured column by column, and now says that it was measured in rows, to and fro.
  bytes.writeUInt32LE(4, bytes.lastIndexOf('WMAP') + 16);
  const byCoordinates = await load(new Blob([bytes]));
  expect([byCoordinates.shape, byCoordinates.channels[200]]).toEqual([[49, 45], byFlags.channels[200]]);
});

test('an OPUS file gives its result, or the spectrum that is asked for, and several are a table', async () => {
  expect(valuesOf(await load(opusFile()))).toEqual([spectra(2)[1]]);
  expect(valuesOf(await load(opusFile(), { variable: 'single channel' }))).toEqual([spectra(2)[0]]);
  expect(await load([opusFile(), opusFile(), omnicFile()])).toMatchObject({ shape: [8], channels: { length: 5 } });
  const inNanometres = new Blob([(await jcampFile().text()).replaceAll('1/CM', 'NANOMETERS')]);
  await expect(load([opusFile(), inNanometres])).rejects.toMatchObject(failure('bad-input', /1\/cm.* nm/));
});

test('a workbook lists its sheets, and a variant that is not read is refused by name', async () => {
  expect((await open(xlsxFile())).metadata.variables?.map(({ name }) => name)).toEqual(['Notes', 'Leaves & co']);
  expect(valuesOf(await load(xlsxFile(), { variable: 'Notes' }))).toEqual([[7]]);
  const ownAxes = new Blob([Uint8Array.of(0xc4), spcFile(3).slice(1)]);
  await expect(load(ownAxes)).rejects.toMatchObject(failure('unsupported-format', /SPC.*own axis/));
  await expect(load(new Blob(['Spectral Exte File']))).rejects.toMatchObject(
    failure('unsupported-format', /Omnic series/),
  );
  const peaks = new Blob(['##TITLE=x\n##JCAMP-DX=4.24\n##NPOINTS=2\n##PEAK TABLE=(XY..XY)\n1,5 4,2\n##END=\n']);
  await expect(load(peaks)).rejects.toMatchObject(failure('unsupported-format', /only peaks/));
});

interface Expected {
  format: string;
  sum: number;
  sum_abs: number;
  points: number;
  count: number;
  map: number[] | null;
  axis: { first: number; last: number } | null;
}

/** It runs in the browser too, so it uses nothing from outside itself. */
function summaryOf({ channels, shape = [], axes = [], channelAxis }: Signals, spectralPoints: number) {
  const { values, step = 0 } = channelAxis?.values?.length === spectralPoints ? channelAxis : axes[0];
  const points = values?.length ?? shape[0];
  let [sum, size] = [0, 0];
  for (const channel of channels) {
    for (const value of channel) [sum, size] = [sum + value, size + Math.abs(value)];
  }
  const ends = values ? [values[0], values[points - 1]] : [0, (points - 1) * step];
  return {
    sum,
    size,
    points,
    count: (channels.length * channels[0].length) / points,
    map: shape.length > 1 ? shape : null,
    ends,
  };
}

test("every public instrument file gives its reference reader's values, in Node and in a browser", async ({
  library,
}) => {
  const all: Record<string, Expected> = JSON.parse(readFileSync(publicData('instruments/expected.json'), 'utf8'));
  expect(Object.keys(all).length).toBeGreaterThan(35);
  await library.setContent('<input type="file">');
  for (const [name, { sum, sum_abs, points, count, map, axis }] of Object.entries(all)) {
    // The two matrices of this file would be two channels, and the reference is of the first.
    const options: ReadOptions = name === 'partial.mat' ? { variable: 'var1', channelsIn: 'rows' } : {};
    const bytes = readFileSync(publicData('instruments', name));
    const summary = summaryOf(await load(new File([bytes], name), options), points);
    const near = (value: number, scale: number) => expect.closeTo(value, -Math.log10(2e-9 * scale));
    const ends = axis
      ? [axis.first, axis.last].map((end) => near(end, 100 * Math.abs(axis.first - axis.last)))
      : [0, 0];
    expect
      .soft(summary, name)
      .toEqual({ sum: near(sum, sum_abs), size: near(sum_abs, sum_abs), points, count, map, ends });
    await library.setInputFiles('input', publicData('instruments', name));
    const loading = `unblend.load(document.querySelector('input').files, ${JSON.stringify(options)})`;
    expect.soft(await library.evaluate(`${loading}.then((x) => (${summaryOf})(x, ${points}))`), name).toEqual(summary);
  }
});
