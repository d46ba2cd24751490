import { expect, test } from '@playwright/test';
import {
  apply,
  type Correction,
  correct,
  encodeModel,
  fit,
  loadModel,
  measureCorrection,
  quality,
  reference,
  remix,
  type Signals,
  separate,
} from 'unblend';
import { random } from '../../harness/mixtures.ts';
import { failure } from '../support/failure.ts';
import { drawn, type Field, largestGap, noise, spots } from '../support/scenes.ts';
import { datasetOf, streamed } from '../support/streamed.ts';

const kind = 'fluorescence';
const shape = [200, 240];
const dyes = [spots(1, 0.4), spots(2, 0.4, 17)];
const truth = dyes.map((dye) => drawn((x, y) => 3000 * dye(x, y), shape));
/** The light in two channels, with a leak of 30% into the second. */
const light: Field[] = [(x, y) => 3000 * dyes[0](x, y), (x, y) => 900 * dyes[0](x, y) + 3000 * dyes[1](x, y)];
const meanGap = (a: ArrayLike<number>, b: ArrayLike<number>): number =>
  Array.from(a).reduce((sum, value, t) => sum + Math.abs(value - b[t]), 0) / a.length;

test.describe('a dark frame and a flat field', () => {
  const dark = [1, 2].map((seed) => {
    const next = random(seed);
    return drawn((x) => Math.round(200 + 40 * (x % 3) + (next() < 0.002 ? 3000 : 30 * next())), shape);
  });
  // The channels are lit unlike each other, so that a leak differs from place to place.
  const gains = [60, 190].map((centre) => {
    const lit = drawn((x, y) => Math.exp(-((x - centre) ** 2 + (y - 100) ** 2) / 60_000), shape);
    const mean = lit.reduce((sum, value) => sum + value, 0) / lit.length;
    return lit.map((value) => value / mean);
  });
  const recorded = (scene: Field[]): Signals => ({
    channels: scene.map((field, c) => drawn(field, shape).map((value, t) => dark[c][t] + gains[c][t] * value)),
    shape,
  });
  const calibration = async (): Promise<Correction[]> => [
    await measureCorrection('dark-frame', recorded([() => 0, () => 0])),
    await measureCorrection('flat-field', recorded([() => 9000, () => 4000])),
  ];

  test('give back the scene, are kept in the model file, and serve every plane of the next file', async () => {
    const mixed = recorded(light);
    const { model: fitted, sources } = await separate(mixed, { kind, corrections: await calibration() });
    expect(fitted.mixing[1][0]).toBeCloseTo(0.3, 2);
    expect(meanGap(sources.channels[1], truth[1])).toBeLessThan(1);
    const file = encodeModel(fitted);
    expect(file.size).toBeLessThan(2 * 2.7 * 2 * 200 * 240 + 5000);
    const model = await loadModel(file);
    const stack = { channels: mixed.channels.map((c) => Float32Array.from([...c, ...c])), shape: [2, ...shape] };
    const second = (await correct(model, stack)).channels.map((channel) => channel.subarray(200 * 240));
    const scene = light.map((field) => drawn(field, shape));
    expect(largestGap(second, scene)).toBeLessThan(0.2);
  });

  test('are made on a stack that is too large to be fitted whole, and is the same streamed', async () => {
    const [planes, { channels }] = [180, recorded(light)];
    const repeated = channels.map((channel) => {
      const stack = new Uint16Array(planes * channel.length);
      for (let plane = 0; plane < planes; plane++) stack.set(channel.map(Math.round), plane * channel.length);
      return stack;
    });
    const dataset = await datasetOf({ channels: repeated, shape: [planes, ...shape] });
    const { model } = await fit(dataset, { kind, corrections: await calibration() });
    expect(model.mixing[1][0]).toBeCloseTo(0.3, 2);
    expect((await quality(model, dataset)).negative).toBeLessThan(0.01);
    const some = await dataset.read({ planes: 3 });
    expect(largestGap((await streamed(model, some)).channels, (await apply(model, some)).channels)).toBe(0);
  });

  test('stay in what is remixed', async () => {
    const { model } = await fit(recorded(light), { kind, corrections: await calibration() });
    const { channels } = await remix(model, recorded(light), { drop: [0] });
    const secondAlone = recorded([() => 0, (x, y) => 3000 * dyes[1](x, y)]);
    expect(largestGap(channels, secondAlone.channels)).toBeLessThan(10);
  });

  test('are made on a control too', async () => {
    const control = recorded([light[0], (x, y) => 900 * dyes[0](x, y)]);
    const { column } = await reference(control, { kind, corrections: await calibration() });
    expect(column[1]).toBeCloseTo(0.3, 3);
  });

  test('do not hide saturation from the fit', async () => {
    const normal = noise(1);
    const { channels } = recorded(light.map((field) => (x, y) => 8 * field(x, y) + 20 * normal()));
    const clipped = { channels: channels.map((channel) => channel.map((value) => Math.min(value, 4095))), shape };
    const { model, report } = await fit(clipped, { kind, corrections: await calibration() });
    expect(Math.abs(model.mixing[1][0] - 0.3)).toBeLessThan(0.01);
    expect(report.warnings.map(({ code }) => code)).toContain('saturated');
  });

  test('are refused where they do not fit', async () => {
    const [darkFrame, flat] = await calibration();
    const mixed = recorded(light);
    const unlit = await measureCorrection('flat-field', { channels: dark, shape });
    const cases: [Signals, unknown[], RegExp][] = [
      [{ ...mixed, shape: [240, 200] }, [darkFrame], /240 × 200 pixels, and this input is 200 × 240/],
      [{ channels: mixed.channels }, [darkFrame], /for pictures/],
      [{ channels: [...mixed.channels, truth[0]], shape }, [flat], /has 2 channels, and needs 3/],
      [mixed, [flat, darkFrame], /'dark-frame' must come before 'flat-field'/],
      [mixed, [darkFrame, unlit], /no brighter than the dark/],
      [mixed, [{ kind: 'flat-field' }], /needs a whole frame/],
      [mixed, [{ ...unlit, frame: { ...unlit.frame, height: 201 } }], /needs a whole frame/],
      [mixed, [{ kind: 'offset', levels: [1] }], /has 1 entries and needs 2/],
      [mixed, [{ kind: 'background', size: 2 }], /from 8 to 4096/],
    ];
    for (const [input, corrections, message] of cases) {
      const refused = fit(input, { kind, corrections: corrections as Correction[] });
      await expect(refused).rejects.toMatchObject(failure('bad-option', message));
    }
    await expect(measureCorrection('dark-frame', { channels: dark })).rejects.toMatchObject(
      failure('bad-input', /must be a picture/),
    );
    await expect(measureCorrection('align' as never, mixed)).rejects.toMatchObject(failure('bad-option', /align/));
  });
});

function counted(ground: Field[], size = shape): Signals {
  const normal = noise(3);
  const counts = (value: number): number => value + Math.sqrt(value) * normal();
  return {
    channels: light.map((field, c) => drawn((x, y) => counts(field(x, y) + ground[c](x, y)), size)),
    shape: size,
  };
}

test('a marked region gives the offset, and a typed one is taken as it is', async () => {
  const mixed = counted([() => 300, () => 120]);
  const within = Uint8Array.from(truth[0], (value, t) => Number(value + truth[1][t] === 0 && t < 9000));
  const marked = await measureCorrection('offset', mixed, { within });
  expect(largestGap([marked.levels], [[300, 120]])).toBeLessThan(1);
  const { model, sources } = await separate(mixed, { kind, corrections: [{ kind: 'offset', levels: [250, 120] }] });
  expect(model.offset).toEqual([0, 0]);
  const left = await measureCorrection('offset', sources, { within });
  expect(left.levels[0]).toBeCloseTo(50, -0.5);
  await expect(measureCorrection('offset', mixed, { within: within.map(() => 0) })).rejects.toMatchObject(
    failure('too-few-samples', /region/),
  );
});

test('a smooth background is taken from under the dyes, afresh in each file', async () => {
  const glow: Field = (x, y) => 200 + 500 * Math.exp(-((x - 90) ** 2 + (y - 120) ** 2) / 30_000);
  const slope: Field = (x, y) => 150 + 1.2 * x + 0.4 * y;
  const { model } = await fit(counted([glow, slope]), {
    kind,
    corrections: [{ kind: 'background', size: 20 }],
  });
  expect(Math.abs(model.mixing[1][0] - 0.3)).toBeLessThan(0.015);
  for (const ground of [
    [glow, slope],
    [slope, glow],
  ]) {
    const mixed = counted(ground);
    const { channels } = await apply(model, mixed);
    // With the true background taken off, only the noise is left.
    const [first, second] = ground.map((field, c) =>
      drawn(field, shape).map((value, t) => mixed.channels[c][t] - value),
    );
    const best = [first, second.map((value, t) => value - 0.3 * first[t])];
    for (const [j, dye] of truth.entries())
      expect(meanGap(channels[j], dye)).toBeLessThan(1.06 * meanGap(best[j], dye));
  }
});

test('a smooth background, shifts and a carried channel are the same streamed, and so is a remix', async () => {
  const size = [1901, 803];
  const { channels } = counted([(x, y) => 200 + 0.1 * x + 0.2 * y, (_, y) => 400 + 100 * Math.sin(y / 90)], size);
  const shifted = channels[1].map((_, t, all) => all[Math.max(t - 2 * size[1] - 3, 0)]);
  const brightfield = channels[0].map((_, t) => t % 4099);
  const mixed = { channels: [channels[0], brightfield, shifted], shape: size, names: ['GFP', 'Brightfield', 'RFP'] };
  const { model, sources } = await separate(mixed, {
    kind,
    carry: [1],
    corrections: [{ kind: 'background', size: 50 }],
  });
  expect(model.corrections?.map((each) => each.kind)).toEqual(['background', 'align-leaks']);
  expect(sources.names).toEqual(['Source 1', 'Source 2', 'Brightfield']);
  expect(largestGap([sources.channels[2]], [brightfield])).toBe(0);
  expect(largestGap((await streamed(model, mixed)).channels, sources.channels)).toBeLessThan(1e-3);
  const without = { drop: [0] };
  const inMemory = await remix(model, mixed, without);
  expect(largestGap((await streamed(model, mixed, { remix: without })).channels, inMemory.channels)).toBeLessThan(1e-3);
});

test('a background leaves the default alignment on, unless the motion is none', async () => {
  const mixed = counted([() => 100, () => 100]);
  mixed.channels[1] = mixed.channels[1].map((_, t, all) => all[Math.max(t - 3, 0)]);
  const offset: Correction = { kind: 'offset', levels: [100, 100] };
  const kept = async (corrections: Correction[]) => (await fit(mixed, { kind, corrections })).model.corrections;
  expect(await kept([offset])).toEqual([offset, { kind: 'align-leaks' }]);
  expect(await kept([offset, { kind: 'align', motion: 'none' }])).toEqual([offset]);
});
