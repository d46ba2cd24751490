// HDF5, MATLAB 7.3, HyperSpy and NetCDF-4. The public instrument files are in instruments.test.ts.
import { readdirSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { load, open } from 'unblend';
import { publicData } from '../support/data.ts';
import { failure } from '../support/failure.ts';
import { expect, test } from '../support/fixtures.ts';
import { fixture, valuesOf } from '../support/pictures.ts';

const made = (name: string): File => fixture('hdf5', name);
const cube = [0, 1, 2].map((c) => Array.from({ length: 42 }, (_, t) => 100 * c + t));

for (const name of ['old.h5', 'new.h5']) {
  test(`${name} gives its arrays however they are stored`, async () => {
    expect((await open(made(name))).metadata).toMatchObject({ format: 'hdf5', variable: 'scan/data' });
    const read = (array: string) => load(made(name), { variable: `scan/${array}`, axes: ['y', 'x', 'channel'] });
    for (const array of ['data', 'plain', 'chunks', 'single', 'lzf'])
      expect(valuesOf(await read(array)), array).toEqual(cube);
    expect(valuesOf(await read('sparse'))).toEqual(
      cube.map((values) => values.toSpliced(21, 21, ...Array(21).fill(-5))),
    );
    await expect(read('scaled')).rejects.toMatchObject(failure('unsupported-format', /scale-offset.*h5repack/));
    await expect(read('complex')).rejects.toMatchObject(failure('unsupported-format', /complex/));
  });
}

test('a user block of any allowed length is skipped, whatever it holds', async () => {
  expect(valuesOf(await load(made('user-block.h5')))).toEqual(cube);
  for (const name of ['old.h5', 'new.h5']) {
    for (const length of [512, 1024, 2 ** 17]) {
      const joined = new Blob([Buffer.alloc(length, '1,2,3\n'), made(name)]);
      expect(valuesOf(await load(joined)), `${name} after ${length} bytes`).toEqual(cube);
    }
  }
  await expect(load(made('user-block.h5').slice(0, -9))).rejects.toMatchObject(
    failure('damaged-file', /header points/),
  );
});

test('indexes of several levels and pages are followed', async () => {
  const x = await load(made('indexes.h5'));
  expect(valuesOf(x)).toEqual([[...Array(1500).keys()]]);
  expect(x.metadata?.variables?.map(({ name }) => name)).toEqual(['data', 'first', 'last']);
});

test('arrays of unlimited size are read, and so are Blosc and Zstandard', async () => {
  for (const variable of ['data', 'tree', 'packed tree', 'blosc', 'zstd']) {
    expect(valuesOf(await load(made('growable.h5'), { variable })), variable).toEqual(cube);
  }
  const [values] = valuesOf(await load(made('long.h5')));
  const written = values.flatMap((value, t) => (value ? [[t, value]] : []));
  expect(written).toEqual([...Array.from({ length: 333 }, (_, i) => [3 * i + 3, 3 * i + 3]), [134_500, 9]]);
});

test('HyperSpy and NetCDF-4 give a map with its pixel size and energies', async () => {
  const [signal, variable] = [await load(made('map.hspy')), await load(made('map.nc'))];
  for (const x of [signal, variable]) {
    expect([x.shape, x.axes?.[0]]).toEqual([[6, 7], { name: 'y', step: 2, unit: 'nm' }]);
    expect(x.channelAxis).toMatchObject({ unit: 'eV', values: [500, 510, 520] });
    expect(valuesOf(x)).toEqual(cube);
  }
  expect([...(variable.mask ?? [])]).toEqual(cube[0].map((value) => Number(value !== 8)));
});

test('MATLAB 7.3 gives the arrays within structures and cells, and no text', async () => {
  const x = await load(made('version-7.3.mat'));
  expect([valuesOf(x), x.metadata?.variables]).toEqual([cube, [{ name: 'scan.runs{1}', shape: [6, 7, 3] }]]);
});

test('what MATLAB saved as 7.3 reads as what it saved as 7', async () => {
  for (const name of readdirSync(publicData('formats/mat/v7.3'))) {
    const outcomeOf = async (version: string) => {
      const file = pathToFileURL(publicData('formats/mat', version, name));
      const { metadata } = await open(file).catch(() => ({ metadata: undefined }));
      const arrays = metadata?.variables?.filter(({ shape }) => !shape.includes(0)) ?? [];
      const read = ({ name }: { name: string }) => load(file, { variable: name }).then(valuesOf, ({ code }) => code);
      return Object.fromEntries(await Promise.all(arrays.map(async (array) => [array.name, await read(array)])));
    };
    expect(await outcomeOf('v7.3'), name).toEqual(await outcomeOf('v7'));
  }
  const { channels, names } = await load(pathToFileURL(publicData('instruments/partial.mat')));
  expect(names).toEqual(['var1', 'var2']);
  const sums = channels.map((channel) => Float64Array.from(channel).reduce((a, b) => a + b));
  expect(sums).toEqual([expect.closeTo(8144.986572828489, 7), expect.closeTo(8232.01625716, 7)]);
});
