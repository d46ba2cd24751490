// What each command computes and reports.
import { readFileSync } from 'node:fs';
import { unzipSync } from 'fflate';
import { mix } from '../../harness/mixtures.ts';
import { blankControl, dyesIn, recorded, side } from '../page/dyes.ts';
import { degreesBetween } from '../page/support.ts';
import { expect, field, mixing, model, test } from './support.ts';

const expectMixing = (found: number[][]): void =>
  expect(found).toEqual(mixing.map((row) => row.map((entry) => expect.closeTo(entry, 4))));

test('separate finds the sources, and reports the fit as JSON', async ({ folder }) => {
  const { sources, ...mixed } = field(1);
  await folder.save('a.tif', mixed);
  const { status, rows, stderr } = await folder.report('separate a.tif -o out/a.tif --sources 2 --method pp --seed 3');
  expect([status, stderr]).toEqual([0, '']);
  expect(rows).toMatchObject([
    {
      input: ['a.tif'],
      status: 'done',
      output: 'out/a.tif',
      report: { method: 'pp' },
      model: { options: { seed: 3 } },
    },
  ]);
  expectMixing(rows[0].model.mixing);
  await folder.expectSources('out/a.tif', sources);
});

test('fit joins what each recording shows, and leaves out those that cannot take part', async ({ folder }) => {
  // Each field holds one source, so neither gives the model alone.
  for (const [j, name] of ['a.tif', 'b.tif'].entries()) {
    const { sources, shape } = field(j + 1);
    sources[1 - j].fill(0);
    await folder.save(name, { channels: mix(mixing, sources), shape });
  }
  const other = field(3);
  await folder.save('overview.tif', { channels: other.sources, shape: other.shape });
  folder.put('text.tif', 'II*\0 and no more');
  const { status, rows } = await folder.report('fit *.tif -n 2 --method pp -o both.json');
  expect(status).toBe(1);
  expect(rows.map(({ input, status }) => `${input} ${status}`)).toEqual([
    'a.tif,b.tif done',
    'overview.tif failed',
    'text.tif failed',
  ]);
  expectMixing(JSON.parse(`${folder.read('both.json')}`).mixing);
});

test('fit goes on without a file whose damage shows only in its pixels', async ({ folder }) => {
  const good = readFileSync('web/test/fixtures/microscopes/stack-stopped-zlib.nd2');
  const damaged = Buffer.from(good);
  const pixels = damaged.indexOf(Buffer.from([0x78, 0x9c]), damaged.indexOf('ImageDataSeq|0!'));
  folder.put('a.nd2', good);
  folder.put('b.nd2', damaged.fill(0xff, pixels + 2, pixels + 40));
  const { rows } = await folder.report('fit *.nd2 --series 0 --method pp -n 1 -o a.json');
  expect(rows).toMatchObject([
    { input: ['a.nd2'], status: 'done' },
    { input: ['b.nd2'], error: { code: 'damaged-file' } },
  ]);
});

test('controls, a dark frame and a flat field reach the model, which corrects other files', async ({ folder }) => {
  const { shape, sources } = field(1);
  const dark = sources[0].map((_, t) => 100 + (t % 7));
  // Its mean is 1, so dividing by it leaves the sources' scale as it was.
  const gain = sources[0].map((_, t) => (t % 2 ? 0.75 : 1.25));
  const onCamera = (channels: Float64Array[]) => ({
    channels: channels.map((channel) => channel.map((value, t) => dark[t] + gain[t] * value)),
    shape,
  });
  const even = (level: number) => mixing.map(() => new Float64Array(dark.length).fill(level));
  await folder.save('dark.tif', onCamera(even(0)));
  await folder.save('flat.tif', onCamera(even(500)));
  for (const seed of [1, 2]) await folder.save(`field${seed}.tif`, onCamera(field(seed).channels));
  for (const [j, name] of ['GFP', 'RFP'].entries()) {
    const column = mixing.map((row) => [row[j]]);
    await folder.save(`controls/${name}.tif`, onCamera(mix(column, [sources[j]])));
  }
  const { status, stderr } = await folder.shell(`
    unblend fit field1.tif -o m.json -n 2 --control controls --dark-frame dark.tif \
      --flat-field flat.tif --options '{"offset":[0,0,0]}' && unblend apply m.json field2.tif -o out.tif`);
  expect([status, stderr]).toEqual([0, '']);
  const fitted = JSON.parse(`${folder.read('m.json')}`);
  expect(fitted.sources).toEqual(['GFP', 'RFP']);
  expect(
    degreesBetween(
      fitted.mixing.map(([first]) => first),
      [1, 0.3, 0.5],
    ),
  ).toBeLessThan(0.01);
  await folder.expectSources('out.tif', field(2).sources, 0.5);
});

test('a table of spectra fixes the columns, by wavelength where the data have them', async ({ folder }) => {
  const { sources, ...mixed } = field(1);
  await folder.save('bare.tif', mixed);
  const channelAxis = { name: 'wavelength', unit: 'nm', values: [500, 520, 540] };
  await folder.save('lambda.tif', { ...mixed, channelAxis });
  folder.put('rows.csv', 'GFP,RFP\n1,0.2\n0.3,1\n0.5,0.5\n');
  // These spectra are straight lines, so that they have the same values on any grid.
  folder.put('falling.csv', 'nm,GFP,RFP\n550,0.5,1.2\n535,0.65,0.9\n515,0.85,0.5\n490,1.1,0\n');
  const entries = {
    'bare.tif --spectra rows.csv': mixing.flat(),
    'lambda.tif --spectra falling.csv': [1, 0.2, 0.8, 0.6, 0.6, 1],
  };
  for (const [words, expected] of Object.entries(entries)) {
    const [{ model }] = (await folder.report(`separate ${words} -n 2 -d out`)).rows;
    expect(model.sources, words).toEqual(['GFP', 'RFP']);
    expect(model.mixing.flat()).toEqual(expected.map((entry) => expect.closeTo(entry, 6)));
  }
});

test('tables of mixtures share their spectra, and a model of those suits a table whichever way it lies', async ({
  folder,
}) => {
  const bands = Array.from({ length: 60 }, (_, b) => 400 + 2 * b);
  const spectrum = (share: number) =>
    bands.map((at) => share * Math.exp(-(((at - 430) / 8) ** 2)) + (1 - share) * Math.exp(-(((at - 480) / 8) ** 2)));
  function putTable(name: string, shares: number[]): void {
    const rows = bands.map((at, b) => [at, ...shares.map((share) => spectrum(share)[b])]);
    folder.put(name, [['nm', ...shares.map((_, i) => `mix${i + 1}`)], ...rows].join('\n'));
  }
  putTable('a.csv', [0, 0.2, 0.5, 0.7, 1]);
  putTable('b.csv', [0.9, 0.1, 0.6, 0.3, 0.4]);
  putTable('lone.csv', [0.25]);
  putTable('pure.csv', [1, 0]);
  for (const words of ['fit a.csv b.csv -o m.json', 'separate a.csv --spectra pure.csv -d out']) {
    expect((await folder.shell(`unblend ${words}`)).stderr, words).toContain('Add --transpose');
  }
  expect((await folder.shell('unblend fit a.csv -o amounts.json')).stdout).toContain('Fit with --transpose');
  await folder.report('fit a.csv b.csv --transpose --spectra pure.csv -n 2 -o m.json');
  expect((await folder.report('apply m.json b.csv lone.csv -d out')).status).toBe(0);
  const [name, first, second] = `${folder.read('out/lone-sources.csv')}`.split('\n')[1].split(',');
  expect([name, +first, +second]).toEqual(['mix1', expect.closeTo(0.25, 2), expect.closeTo(0.75, 2)]);
});

test('a table takes a rate and a correction, and is written as a table', async ({ folder }) => {
  await folder.save('leads.csv', { channels: field(1, [4000]).channels }, 'csv');
  const flags = '--kind signals --method fastica -n 2 --sample-rate 250 --correct high-pass:cutoff=0.5:channels=0,1,2';
  const { rows } = await folder.report(`separate leads.csv -d out ${flags}`);
  expect(rows[0].model.corrections).toMatchObject([{ kind: 'high-pass', cutoff: 0.5, channels: [0, 1, 2] }]);
  const [, , second] = `${folder.read('out/leads-sources.csv')}`.split('\n');
  expect(Number.parseFloat(second)).toBe(1 / 250);
  const { stderr } = await folder.shell('unblend apply model.json leads.csv -o leads.wav');
  expect(stderr).toContain('Add --sample-rate');
});

test('apply warns of a file that differs from the usual one', async ({ folder }) => {
  const { channels, shape } = field(1);
  await folder.save('usual.tif', field(2));
  await folder.save('raised.tif', { channels: channels.map((channel) => channel.map((value) => value + 300)), shape });
  const { status, rows } = await folder.report('apply model.json raised.tif usual.tif --usual usual.tif -d out');
  expect(status).toBe(0);
  expect(rows.map(({ quality }) => quality.warnings.some(({ code }) => code === 'offset'))).toEqual([true, false]);
});

test("--drop writes the channels without a source, and --as in another model's colours", async ({ folder }) => {
  const { sources, ...mixed } = field(1);
  await folder.save('a.tif', mixed);
  await folder.shell('unblend apply model.json a.tif --drop 1 -d out');
  const first = mixing.map(([entry]) => sources[0].map((value) => entry * value));
  await folder.expectSources('out/a-remixed.tif', first);
  const other = mixing.toReversed();
  folder.put('other.json', JSON.stringify({ ...model, mixing: other }));
  await folder.shell('unblend apply model.json a.tif --as other.json -d recoloured');
  await folder.expectSources('recoloured/a-remixed.tif', mixed.channels.toReversed());
});

test('info describes each file, and gives the flags that settle an ambiguous one', async ({ folder }) => {
  const axes = ['y', 'x'].map((name) => ({ name, step: 0.25, unit: 'µm' }));
  await folder.save('a.tif', { ...field(1), axes, names: ['DAPI', 'GFP', 'red\u001b[2J'] });
  folder.put('table.txt', 'a\tb\n1,234\t5\n987\t6\n');
  const { status, stdout, stderr } = await folder.shell('unblend info a.tif table.txt absent.tif');
  expect(status).toBe(1);
  expect(stdout).toContain('Channels: 3; DAPI, GFP, red\uFFFD[2J\n  Axes: y 24 (step 0.25 µm), x 32 (step 0.25 µm)');
  expect(stderr).toContain('absent.tif: There is no file');
  const [, answer] = stderr.match(/The comma separates thousands: (.*)/);
  expect((await folder.report(`info table.txt ${answer}`)).rows).toMatchObject([{ channelCount: 2, shape: [2] }]);
});

test('ENVI is found by its header or its data, and is written as a zip', async ({ folder }) => {
  const { sources, ...mixed } = field(1);
  await folder.save('cube.zip', mixed, 'envi');
  for (const [name, bytes] of Object.entries(unzipSync(folder.read('cube.zip')))) {
    for (const copy of ['a', 'b', 'c']) folder.put(name.replace('unblend', copy), bytes);
  }
  const data = folder.list().find((name) => /^b\.(?!hdr)/.test(name));
  const { status } = await folder.shell(`unblend apply model.json a.hdr ${data} c.* -d out`);
  expect([status, folder.list('out')]).toEqual([0, ['a-sources.tif', 'b-sources.tif', 'c-sources.tif']]);
  await folder.expectSources('out/a-sources.tif', sources);
  await folder.shell('unblend apply model.json a.hdr -d zipped --format envi');
  expect(Object.keys(unzipSync(folder.read('zipped/a-sources.zip')))).toContain('unblend.hdr');
});

test('a faulty command does nothing, says why, and exits with 2', async ({ folder }) => {
  await folder.save('a.tif', field(1));
  folder.put('cut.json', '{"version":');
  const faults = {
    '': 'Usage: unblend',
    'separate a.tif -o b.tif --sorces 2': 'Did you mean --sources?',
    'separate a.tif -o b.tif --sources two': 'It must be a whole number from 1.',
    'separate a.tif': 'Say where the sources go',
    'separate -d out': 'There is no input.',
    'separate a.tif -o b.png': 'must end in .tif',
    'separate a.tif -o b.tif --format csv': 'must end in .csv',
    'fit a.tif -o b.tif': 'must end in .json',
    'fit a.tif -o model.json': 'Add --overwrite',
    'separate a.tif -d out --correct basline': 'Use one of offset,',
    'apply cut.json a.tif -d out': 'The model cut.json: This is not a model file',
    'apply a.tif model.json -d out': 'The model a.tif: This TIFF file carries no model',
    'apply model.json a.tif -d out --as absent.json': 'There is no file absent.json',
    'apply model.json a.tif -d out --overwrite --skip-existing': 'cannot be used with',
  };
  for (const [words, message] of Object.entries(faults)) {
    const { status, stdout, stderr } = await folder.shell(`unblend ${words}`);
    expect([status, stdout, stderr], words).toEqual([2, '', expect.stringContaining(message)]);
  }
  expect(folder.list()).toEqual(['a.tif', 'cut.json', 'model.json']);
});

test('a TIFF file of sources serves as the model that made it', async ({ folder }) => {
  for (const seed of [1, 2]) await folder.save(`${seed}.tif`, field(seed));
  await folder.shell('unblend apply model.json 1.tif -o first.tif; unblend apply first.tif 2.tif -o second.tif');
  await folder.expectSources('second.tif', field(2).sources);
  folder.put('table.csv', '1,2\n3,4\n');
  const { status, stderr } = await folder.shell('unblend apply table.csv 2.tif -o third.tif');
  expect([status, stderr]).toEqual([2, expect.stringContaining('table.csv is not a model')]);
});

test('hundreds of dead channels give a few warnings, and the report lists them all', async ({ folder }) => {
  const { channels, shape } = field(1);
  const dead = Array.from({ length: 200 }, () => new Float32Array(channels[0].length));
  await folder.save('a.tif', { channels: [...channels, ...dead], shape });
  const [{ report }] = (await folder.report('fit a.tif -n 2 -o fitted.json')).rows;
  const messages = report.warnings.filter(({ code }) => code === 'dropped-channel').map(({ message }) => message);
  expect([report.dropped.length, messages.length]).toEqual([200, 7]);
  expect(messages.at(-1)).toContain('200 channels');
});

test('a blank control is refused, and a dye in solution is not', async ({ folder }) => {
  await folder.save('field.tif', recorded(dyesIn(1)));
  await folder.save('blank.tif', blankControl());
  await folder.save('solution.tif', recorded([new Float64Array(side ** 2).fill(700)], [[1], [0.3], [0.05]]));
  const { status, stderr } = await folder.shell('unblend fit field.tif --control blank.tif -o m.json');
  expect([status, stderr]).toEqual([1, expect.stringContaining('The control blank is blank')]);
  expect((await folder.shell('unblend fit field.tif --control solution.tif -o m.json')).status).toBe(0);
});
