// A model meets data that it was not fitted on.
import { expect, test } from '@playwright/test';
import { apply, example, fit, type Model, quality, type Signals } from 'unblend';
import { pureMixture, random } from '../../harness/mixtures.ts';
import { failure } from '../support/failure.ts';

type ArrayType = {
  from(values: ArrayLike<number>, change: (value: number, t: number) => number): Signals['channels'][0];
};

const changed = (x: Signals, type: ArrayType, change: (value: number, t: number) => number): Signals => ({
  ...x,
  channels: x.channels.map((channel) => type.from(channel, change)),
});

test('a model with a white point refuses values on another scale', async () => {
  const { mixed } = await example('stain');
  const deep = changed(mixed, Uint16Array, (value) => value * 257);
  const unit = changed(mixed, Float32Array, (value) => value / 255);
  const scales = [mixed, deep, unit];
  for (const transfer of ['absorbance', 'srgb'] as const) {
    for (const own of scales) {
      const { model } = await fit(own, { transfer, sources: 2 });
      for (const other of scales.filter((x) => x !== own)) {
        await expect(apply({ ...model, version: 1 }, other)).rejects.toMatchObject(failure('model-mismatch', /depth/));
      }
    }
  }
  const { model } = await fit(mixed, { kind: 'stains', sources: 2 });
  const widened = changed(mixed, Uint16Array, (value) => value);
  expect((await apply(model, widened)).channels).toEqual((await apply(model, mixed)).channels);
  const black = await apply(
    model,
    changed(mixed, Uint8Array, () => 1),
  );
  expect(black.channels[0].every(Number.isFinite)).toBe(true);
});

test('a model with an offset refuses a file of another depth', async () => {
  const stored = (type: ArrayType, bits: number): Signals => ({
    channels: [
      [4, 1, 5],
      [2, 3, 5],
    ].map((values) => type.from(values, (value) => value)),
    metadata: { format: 'tiff', bits },
  });
  const { model } = await fit(stored(Uint16Array, 16), { method: 'pp' });
  const withOffset = { ...model, offset: [1, 1] };
  await expect(apply(withOffset, stored(Uint8Array, 8))).rejects.toMatchObject(
    failure('model-mismatch', /16-bit.*8 bits/),
  );
  expect((await apply(model, stored(Uint8Array, 8))).channels).toHaveLength(2);
  // These hold the same counts in another way, or have been converted by the caller.
  for (const same of [stored(Uint16Array, 12), stored(Float32Array, 32), stored(Uint16Array, 8)]) {
    expect((await apply(withOffset, same)).channels).toHaveLength(2);
  }
});

test('a model refuses other wavelengths, and takes its own in another unit', async () => {
  const at = (unit: string, ...values: number[]): Signals => ({
    ...pureMixture(3, 500).mixed,
    channelAxis: { name: 'wavelength', unit, values },
  });
  const { model } = await fit(at('nm', 500, 510, 520), { method: 'pp' });
  await expect(apply(model, at('nm', 520, 510, 500))).rejects.toMatchObject(failure('model-mismatch', /Reverse/));
  await expect(apply(model, at('nm', 510, 520, 530))).rejects.toMatchObject(failure('model-mismatch', /510 to 530 nm/));
  for (const same of [at('nm', 500.2, 510.2, 520.2), at('µm', 0.5, 0.51, 0.52)]) {
    expect((await apply(model, same)).channels).toHaveLength(3);
  }
});

test('channels may be named after their file', async () => {
  const named = (file: string, ...dyes: string[]): Signals => ({
    ...pureMixture(2, 500).mixed,
    names: dyes.map((dye) => `${file}_${dye}`),
    metadata: { format: 'tiff', files: [`${file}.tif`] },
  });
  const { model } = await fit(named('cell1', 'w1DAPI', 'w2GFP'), { method: 'pp' });
  expect((await apply(model, named('cell22', 'w1DAPI', 'w2GFP'))).channels).toHaveLength(2);
  await expect(apply(model, named('cell2', 'w2GFP', 'w1DAPI'))).rejects.toMatchObject({ code: 'model-mismatch' });
});

test('quality sees saturation at 12 bits, a changed offset and a missing channel', async () => {
  const model: Model = {
    version: 2,
    method: 'known',
    mixing: [
      [1, 0.1],
      [0.2, 1],
    ],
    offset: [100, 100],
    curves: { kind: 'linear' },
    amounts: 'unconstrained',
  };
  const field = (seed: number): Signals => {
    const next = random(seed);
    const dyes = [0, 1].map(() => Array.from({ length: 50_000 }, () => 3000 * next() ** 8));
    const counts = ([a, b]: number[]) => Uint16Array.from(dyes[0], (v, t) => 95 + 10 * next() + a * v + b * dyes[1][t]);
    return { channels: model.mixing.map(counts) };
  };
  const usual = await quality(model, field(1));
  const codes = async (x: Signals) => (await quality(model, x, { usual })).warnings.map(({ code }) => code);
  const clipped = changed(field(2), Uint16Array, (value, t) => (t % 100 < 9 ? 4095 : value));
  expect(usual.saturated).toBe(0);
  expect((await quality(model, clipped)).saturated).toBeCloseTo(0.09, 1);
  expect(await codes(field(2))).toEqual([]);
  expect(await codes(clipped)).toEqual(['saturated']);
  expect(await codes(changed(field(2), Uint16Array, (value) => value + 60))).toEqual(['offset']);
  expect(await codes({ channels: field(2).channels.with(1, new Float32Array(50_000).fill(-3.4e38)) })).toEqual([
    'missing',
  ]);
});
