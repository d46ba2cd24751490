import { readFileSync } from 'node:fs';
import { expect, test } from '@playwright/test';
import { apply, encodeModel, fit, loadModel } from 'unblend';
import { pureMixture } from '../../harness/mixtures.ts';

const mixed = { ...pureMixture(3, 500).mixed, names: ['DAPI', 'GFP', '=1+1'] };

test('a model file holds the options, seed and release that made it, and reads back', async () => {
  const { model } = await fit(mixed, { method: 'pp', seed: 5 });
  const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
  expect(model).toMatchObject({ version: 2, release: version, options: { method: 'pp', seed: 5 } });
  expect(await loadModel(encodeModel(model))).toEqual(model);
  expect(await loadModel(new Blob(['\ufeff', encodeModel(model)]))).toEqual(model);
});

test('a model file of version 1 gives the sources that it always gave', async () => {
  const model = await loadModel(new Blob([readFileSync('web/test/fixtures/model-v1.json')]));
  // Absorbances of 1.35, 1.5 and 0.5 are the offset, 1 of the first source, and 1 of the second.
  const channels = [200 * 10 ** -1.35, 250 * 10 ** -1.5, 240 * 10 ** -0.5].map((value) => Float64Array.of(value));
  const sources = await apply(model, { channels });
  expect(sources.names).toEqual(['Haematoxylin', 'Eosin']);
  expect(sources.channels.map(([amount]) => amount)).toEqual([expect.closeTo(1, 10), expect.closeTo(1, 10)]);
});

test('a model is refused on other channels, with the reason', async () => {
  const { model } = await fit(mixed, { method: 'pp' });
  const mismatch = (message: RegExp) => ({ code: 'model-mismatch', message: expect.stringMatching(message) });
  await expect(apply(model, { channels: mixed.channels.slice(1) })).rejects.toMatchObject(
    mismatch(/3 channels.*has 2/),
  );
  await expect(apply(model, { ...mixed, names: mixed.names.toReversed() })).rejects.toMatchObject(mismatch(/"DAPI"/));
});

test('a damaged model is refused', async () => {
  const { model } = await fit(mixed, { method: 'pp' });
  const text = JSON.stringify(model);
  const changes = [
    { version: 3 },
    { corrections: [{ kind: 'twist' }] },
    { corrections: [{ kind: 'mirror', channels: [3] }] },
    { version: undefined },
    { mixing: [] },
    { mixing: 'none' },
    { mixing: model.mixing.with(1, [1, 2]) },
    { mixing: model.mixing.with(1, [1, null, 2]) },
    { mixing: model.mixing.map(() => [1, 1, 1]) },
    { offset: [0] },
    { amounts: 'some' },
    { weights: [1, 0, 0] },
    { curves: { kind: 'gamma' } },
    { curves: { kind: 'absorbance', white: [1, 0, 1] } },
    { curves: { kind: 'splines', splines: [{}, {}, {}] } },
  ];
  const files = ['', 'null', '[]', '7', text.slice(0, -9), ...changes.map((c) => JSON.stringify({ ...model, ...c }))];
  for (const file of files)
    await expect(loadModel(new Blob([file])), file).rejects.toMatchObject({ code: 'bad-model' });
  await expect(apply(undefined, mixed)).rejects.toMatchObject({ code: 'bad-model' });
});
