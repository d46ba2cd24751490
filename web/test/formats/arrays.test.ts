// ENVI, NumPy, MATLAB and WAV files that other programs wrote.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, test } from '@playwright/test';
import fc from 'fast-check';
import { strToU8, zipSync } from 'fflate';
import { load, open, type ReadOptions, type Signals } from 'unblend';
import { arrayFixture as fixture, npyFile } from '../support/arrays.ts';
import { publicData } from '../support/data.ts';
import { failure } from '../support/failure.ts';

const valuesOf = ({ channels }: Signals): number[][] => channels.map((channel) => [...channel]);
/** What fixtures/arrays/make.py writes. */
const picture = [0, 1, 2].map((c) => Array.from({ length: 35 }, (_, t) => 100 * c + 10 * Math.floor(t / 7) + (t % 7)));

test('a picture reads the same from every kind of file, in its own type', async () => {
  const kinds = {
    'last-u1.npy': Uint8Array,
    'last-f2.npy': Float32Array,
    'last-fortran-big-i8.npy': Float64Array,
    'first-big-f4.npy': Float32Array,
    'stored.npz': Int16Array,
    'pixels.npz': Float64Array,
    'pixels.mat': Float64Array,
    'pixels-by-rows.mat': Uint16Array,
    'structure.mat': Float32Array,
    'bsq.hdr bsq.img': Uint8Array,
    'bil.img bil.hdr': Int16Array,
    'bip.hdr bip.img': Float64Array,
  };
  for (const [names, Type] of Object.entries(kinds)) {
    const x = await load(names.split(' ').map(fixture));
    expect([x.shape, x.channels], names).toEqual([[5, 7], picture.map((channel) => Type.from(channel))]);
    const labelled = /hdr|stored|pixels.mat/.test(names);
    expect(x.channelAxis?.values, names).toEqual(labelled ? [450.5, 550, 650] : undefined);
  }
});

test('an array in any order of axes gives its planes', async () => {
  const names = ['channel', 'z', 'y', 'x'];
  const lengths = fc.tuple(...names.map(() => fc.integer({ min: 1, max: 5 })));
  const order = fc.shuffledSubarray([0, 1, 2, 3], { minLength: 4 });
  const check = async (sizes: number[], order: number[], fortran: boolean) => {
    // Each value is its own place in the order channel, z, y, x.
    const values = new Float32Array(sizes.reduce((a, b) => a * b));
    const stored = fortran ? order.toReversed() : order;
    for (const place of values.keys()) {
      const index = sizes.map((size, i) => Math.floor(place / sizes.slice(i + 1).reduce((a, b) => a * b, 1)) % size);
      values[stored.reduce((at, axis) => at * sizes[axis] + index[axis], 0)] = place;
    }
    const file = npyFile(
      order.map((axis) => sizes[axis]),
      values,
      fortran,
    );
    const x = await load(file, { axes: order.map((axis) => names[axis]) });
    expect(valuesOf(x).flat()).toEqual([...values.keys()]);
  };
  await fc.assert(fc.asyncProperty(lengths, order, fc.boolean(), check), { seed: 1, numRuns: 80 });
});

test('an array that takes several reads is put together rightly', async () => {
  const [height, width] = [1100, 700];
  const values = new Float32Array(3 * height * width).map((_, at) => at);
  const layouts: [number[], boolean, (c: number, y: number, x: number) => number][] = [
    [[3, height, width], false, (c, y, x) => (c * height + y) * width + x],
    [[height, width, 3], false, (c, y, x) => (y * width + x) * 3 + c],
    [[3, height, width], true, (c, y, x) => (x * height + y) * 3 + c],
  ];
  for (const [shape, fortran, place] of layouts) {
    const { channels } = await load(npyFile(shape, values, fortran));
    const right = channels.map((all, c) => all.every((v, t) => v === place(c, Math.floor(t / width), t % width)));
    expect(right).toEqual([true, true, true]);
  }
});

test('the axes of a bare array are guessed from its shape', async () => {
  const guesses: [number[], number, number[], ReadOptions?][] = [
    [[500], 1, [500]],
    [[4, 500], 4, [500]],
    [[500, 4], 4, [500]],
    [[4, 50], 50, [4], { channelsIn: 'columns' }],
    [[500, 4], 3, [500], { axisColumn: true }],
    [[40, 40], 1, [40, 40]],
    [[4, 30, 50], 4, [30, 50]],
    [[30, 50, 4], 4, [30, 50]],
    [[20, 20, 90], 90, [20, 20]],
    [[90, 20, 20], 90, [20, 20]],
    [[31, 43, 100], 100, [31, 43]],
    [[9, 2, 20, 30], 2, [9, 20, 30]],
    [[9, 20, 30, 3], 3, [9, 20, 30]],
  ];
  const zeros = (shape: number[]) => npyFile(shape, new Float32Array(shape.reduce((a, b) => a * b)));
  for (const [shape, channelCount, samples, options] of guesses) {
    expect(await open(zeros(shape), options), `${shape}`).toMatchObject({ channelCount, shape: samples });
  }
  expect(await open([zeros([30, 50]), zeros([30, 50])])).toMatchObject({ channelCount: 2, shape: [30, 50] });
});

test('variables are listed and chosen, and those that cannot be read say why', async () => {
  const { metadata } = await load(fixture('structure.mat'));
  expect(metadata?.variables?.map(({ name }) => name)).toEqual(['scan.cube', 'z', 's']);
  expect(valuesOf(await load(fixture('pixels.mat'), { variable: 'nCol' }))).toEqual([[7]]);
  const refusals: [string, string | undefined, string, RegExp][] = [
    ['structure.mat', 'z', 'unsupported-format', /complex/],
    ['structure.mat', 's', 'unsupported-format', /sparse.*full\(s\)/],
    ['stored.npz', 'title', 'bad-option', /but has cube, wavelengths/],
    ['complex.npy', undefined, 'unsupported-format', /complex/],
    ['records.npy', undefined, 'unsupported-format', /records/],
    ['bsq.hdr', undefined, 'bad-input', /together with its .raw/],
    ['bip.img', undefined, 'unsupported-format', /together with their .hdr/],
  ];
  for (const [name, variable, code, message] of refusals) {
    await expect(load(fixture(name), { variable })).rejects.toMatchObject(failure(code, message));
  }
  const workbook = new Blob([zipSync({ '[Content_Types].xml': strToU8('<Types/>') })]);
  await expect(load(workbook)).rejects.toMatchObject(failure('unsupported-format', /workbook.*CSV/));
  const boastful = npyFile([2 ** 20, 2 ** 20], new Float32Array(4));
  await expect(open(boastful)).rejects.toMatchObject(failure('damaged-file', /header points to/));
});

test("an ENVI header's offset, bad bands, no-data value and map are used", async () => {
  const fields = '; note = {\nHeader Offset = 4\nbbl = {1.0,\n 0.0, 1.0}\ndata ignore value = 211\n';
  const map = '{UTM, 1, 1, 500000, 4100000, 30, 20, 11, North, WGS-84, units=Meters}';
  const text = `${await fixture('bil.hdr').text()}${fields}map info = ${map}\n`.replaceAll('\n', '\r\n');
  const files = [new File([text], 'a.dat.hdr'), new File(['RIFF', fixture('bil.img')], 'a.dat')];
  const x = await load(files);
  expect(valuesOf(x)).toEqual([picture[0], picture[2]]);
  expect(x).toMatchObject({
    names: ['oak', 'elm'],
    channelAxis: { name: 'wavelength', unit: 'nm', values: [450.5, 650] },
    axes: [
      { name: 'y', step: 20, unit: 'm' },
      { name: 'x', step: 30, unit: 'm' },
    ],
    metadata: { georeference: { envi: { 'map info': map } } },
    mask: new Uint8Array(35).fill(1).with(8, 0),
  });
  expect(valuesOf(await load(files, { keepBadBands: true }))).toEqual(picture);
  const orderless = async (name: string) =>
    load([new Blob([(await fixture(`${name}.hdr`).text()).replace(/byte order.*/, '')]), fixture(`${name}.img`)]);
  expect(valuesOf(await orderless('bip'))).toEqual(picture);
  await expect(orderless('bil')).rejects.toMatchObject(failure('ambiguous-file', /byte order = 1/));
  const halved = new Blob([(await fixture('bil.hdr').text()).replace('data type = 2', 'data type = 1')]);
  await expect(load([halved, fixture('bil.img')])).rejects.toMatchObject(failure('ambiguous-file', /data type/));
});

test("an ENVI library's spectra are its channels", async () => {
  const x = await load([fixture('library.hdr'), fixture('library.sli')]);
  expect([valuesOf(x), x.names, x.axes?.[0].values?.at(-1)]).toEqual([picture, ['oak', 'ash', 'elm'], 434]);
});

test('WAV samples are read as they are stored, with silence at 0', async () => {
  const sound = picture.map((channel) => channel.map((value) => value - 128));
  for (const type of ['u1', 'i2', 'i4', 'f4', 'f8']) {
    const x = await load(fixture(`${type}.wav`));
    expect([valuesOf(x), x.axes]).toEqual([sound, [{ name: 'time', unit: 's', step: 1 / 8000 }]]);
  }
  // One channel at 8 kHz, after a chunk of odd length, as a recorder leaves it that cannot go back for the sizes.
  const wav = (coding: string, frame: string, rest: string, data: string) => {
    const format = Buffer.from(`${coding}0100401f000000000000${frame}${rest}`, 'hex');
    const parts = ['RIFF\0\0\0\0WAVEJUNK\x01\0\0\0..fmt ', Uint32Array.of(format.length), format];
    return load(new Blob([...parts, 'data', Int32Array.of(-1), Buffer.from(data, 'hex')])).then(valuesOf);
  };
  const extensible = '16001800040000000100000000001000800000aa00389b71';
  expect(await wav('feff', '03001800', extensible, 'ffffff010203000080')).toEqual([[-1, 0x030201, -(2 ** 23)]]);
  expect(await wav('0700', '01000800', '', '0080ffce')).toEqual([[-32124, 32124, 0, 988]]);
  expect(await wav('0600', '01000800', '', '2aaad555')).toEqual([[-32256, 32256, 8, -8]]);
  await expect(wav('1100', '00010400', '', '00')).rejects.toMatchObject(failure('unsupported-format', /compressed/));
});

const shared = (...parts: string[]): URL => pathToFileURL(publicData(...parts));

test('every public ENVI, NumPy and MATLAB file reads to the values of its reference reader', async () => {
  type Expected = { shape: number[]; count: number; header?: string; sha256_f64: string };
  const all: Record<string, Expected> = JSON.parse(readFileSync(publicData('formats/expected.json'), 'utf8'));
  const arrays = Object.entries(all).filter(([name]) => /^(envi|mat|npy)\//.test(name));
  expect(arrays.length).toBeGreaterThan(50);
  for (const [key, { shape, count, header, sha256_f64 }] of arrays) {
    const [name, variable] = key.split('#');
    const loading = load(
      [name, ...(header ? [header] : [])].map((path) => shared('formats', path)),
      { variable },
    );
    if (count === 0) {
      await expect(loading).rejects.toMatchObject(failure('unsupported-format', /empty/));
      continue;
    }
    const { channels, metadata } = await loading;
    const at = header ? 2 : (metadata?.fileAxes?.findIndex(({ name }) => name === 'channel') ?? 0);
    const run = shape.slice(at + 1).reduce((size, length) => size * length, 1);
    const valueAt = (i: number): number =>
      channels[Math.floor(i / run) % channels.length][Math.floor(i / run / channels.length) * run + (i % run)];
    const values = new Float64Array(count).map((_, i) => valueAt(i));
    expect(createHash('sha256').update(values).digest('hex'), key).toBe(sha256_f64);
  }
});

test('the public sets load the right way round', async () => {
  const sets: [string, number, number[]][] = [
    ['samson/Samson.mat', 156, [95, 95]],
    ['samson/Samson_GT.mat', 3, [9025]],
    ['minerals/USGS_1995_Library.mat', 224, [501]],
    ['raman/mixtures.csv', 21, [1401]],
    ['raman/concentrations.csv', 3, [21]],
    ['foetal-ecg/FOETAL_ECG.dat', 8, [2500]],
    ['five-dyes/reference-spectra.csv', 5, [28]],
  ];
  for (const [name, channelCount, shape] of sets) {
    expect(await open(shared(name)), name).toMatchObject({ channelCount, shape });
  }
  const speech = await load(readdirSync(publicData('speech')).map((name) => shared('speech', name)));
  expect([speech.channels.length, speech.axes?.[0].step]).toEqual([20, 1 / 8000]);
});
