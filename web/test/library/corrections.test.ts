import { expect, test } from '@playwright/test';
import { apply, type Correction, fit, type Model, quality, remix, type Signals, separate } from 'unblend';
import { mix, random } from '../../harness/mixtures.ts';
import { failure } from '../support/failure.ts';
import { correlation, drawn, type Field, largestGap, noise, spots } from '../support/scenes.ts';
import { streamed } from '../support/streamed.ts';

test.describe('baselines', () => {
  const [bands, shape] = [240, [24, 25]];
  const count = shape[0] * shape[1];
  const pure = [1, 2, 3].map((seed) => {
    const next = random(7919 * seed);
    const peaks = Array.from({ length: 6 }, () => [10 + 220 * next(), 0.8 + 2 * next(), 0.3 + next()]);
    const at = (b: number) => peaks.reduce((sum, [c, w, h]) => sum + h * Math.exp(-(((b - c) / w) ** 2) / 2), 0);
    return Array.from({ length: bands }, (_, b) => at(b));
  });
  const next = random(5);
  const amounts = pure.map(() => Float64Array.from({ length: count }, () => 3000 * Math.max(0, next() - 0.4)));
  const channels = mix(
    pure[0].map((_, b) => pure.map((spectrum) => spectrum[b])),
    amounts,
  );
  const normal = noise(6);
  for (let t = 0; t < count; t++) {
    const [height, centre, slope] = [500 + 2000 * next(), 80 + 80 * next(), 3 * next()];
    for (const [b, channel] of channels.entries()) {
      channel[t] += height * Math.exp(-(((b - centre) / 110) ** 2)) + slope * b + 10 * normal();
    }
    const spike = Math.floor(next() * (bands - 2));
    if (t % 9 === 0) for (let b = spike; b < spike + 1 + (t % 2); b++) channels[b][t] += 3000 + 30_000 * next();
  }
  const corrections: Correction[] = [{ kind: 'baseline' }];
  const worstMatch = (truth: ArrayLike<number>[], found: ArrayLike<number>[]): number =>
    Math.min(...truth.map((each) => Math.max(...found.map((other) => correlation(each, other)))));
  const columnsOf = ({ mixing }: Model): number[][] => mixing[0].map((_, j) => mixing.map((row) => row[j]));

  test('a map gives its spectra and amounts, in memory and streamed', async () => {
    const mixed = { channels, shape };
    const { model, sources } = await separate(mixed, { kind: 'spectral-image', corrections });
    expect(model.corrections).toEqual([{ kind: 'baseline', along: 'channels', degree: 15 }]);
    expect(sources.channels).toHaveLength(3);
    expect(worstMatch(pure, columnsOf(model))).toBeGreaterThan(0.998);
    expect(worstMatch(amounts, sources.channels)).toBeGreaterThan(0.999);
    expect(largestGap((await streamed(model, mixed)).channels, sources.channels)).toBeLessThan(1e-3);
    expect((await quality(model, mixed)).residual).toBeLessThan(12);
  });

  test('scatter and spikes are the same streamed', async () => {
    const mixed = { channels, shape };
    const both: Correction[] = [{ kind: 'scatter' }, { kind: 'spikes' }];
    const { model, sources } = await separate(mixed, { kind: 'spectral-image', corrections: both, sources: 5 });
    expect(largestGap((await streamed(model, mixed)).channels, sources.channels)).toBeLessThan(1e-3);
  });

  test('a table gives the same spectra either way round', async () => {
    const rows = channels.map((channel) => channel.slice(0, 40));
    const columns = Array.from(rows[0], (_, t) => Float64Array.from(rows, (row) => row[t]));
    const { model } = await fit({ channels: rows }, { kind: 'spectra', corrections });
    const { sources } = await separate({ channels: columns }, { kind: 'spectra', corrections });
    expect([model.mixing[0].length, sources.channels.length]).toEqual([3, 3]);
    expect(worstMatch(pure, columnsOf(model))).toBeGreaterThan(0.99);
    expect(worstMatch(pure, sources.channels)).toBeGreaterThan(0.99);
  });

  test('known spectra stay as given, and dead or excluded bands take no part', async () => {
    const spoilt = channels.with(50, new Float64Array(count)).with(51, channels[0].map(next));
    const known = [{ name: 'first', column: pure[0] }];
    const options = { kind: 'spectral-image', corrections, known } as const;
    const { model, sources } = await separate({ channels: spoilt, shape }, { ...options, exclude: [51] });
    const column = columnsOf(model)[model.sources?.indexOf('first') ?? -1];
    expect(correlation(column.slice(52), pure[0].slice(52))).toBeCloseTo(1, 9);
    expect(worstMatch(amounts, sources.channels)).toBeGreaterThan(0.998);
  });
});

test.describe('a shift between fluorescence channels', () => {
  const dyes = [spots(1, 0.4), spots(2, 0.4, 17)];
  /** The first dye leaks into the second channel, all of which lies `right` and `down` of the first. */
  function recorded(leak: number, right: number, down: number, shape = [260, 300], second = dyes[1]): Signals {
    const normal = noise(3);
    const fields: Field[] = [dyes[0], (x, y) => leak * dyes[0](x - right, y - down) + second(x - right, y - down)];
    const counts = (light: number): number => 100 + light + Math.sqrt(light + 9) * normal();
    return { channels: fields.map((field) => drawn((x, y) => counts(3000 * field(x, y)), shape)), shape };
  }
  const secondDye = (right: number, down: number) => drawn((x, y) => dyes[1](x - right, y - down), [260, 300]);
  const kind = 'fluorescence';

  test('by default the leak is removed where it fell, and no dye is moved', async () => {
    const mixed = recorded(0.3, 2.4, -1.3);
    const { model, sources } = await separate(mixed, { kind });
    expect(model.corrections).toEqual([{ kind: 'align-leaks' }]);
    expect(Math.abs(model.mixing[1][0] - 0.3)).toBeLessThan(0.02);
    const unshifted = await separate(recorded(0.3, 0, 0), { kind });
    expect(correlation(sources.channels[0], unshifted.sources.channels[0])).toBeGreaterThan(0.9999);
    expect(correlation(sources.channels[1], secondDye(2.4, -1.3))).toBeGreaterThan(0.998);
    expect(sources.channels[1].some(Number.isNaN)).toBe(false);
    const withoutFirst = await remix(model, mixed, { drop: [0] });
    expect(correlation(withoutFirst.channels[1], secondDye(2.4, -1.3))).toBeGreaterThan(0.998);
    // The next file of a batch lies otherwise.
    const other = await apply(model, recorded(0.3, -3.5, 4));
    expect(correlation(other.channels[1], secondDye(-3.5, 4))).toBeGreaterThan(0.998);
  });

  test('dyes that merely co-localise get no leak and no correction', async () => {
    const varying = spots(4, 1, 31);
    const alongside: Field = (x, y) => dyes[0](x, y) * (3 * varying(x, y) + Math.sin(x / 23 + y / 17) ** 2);
    const { model } = await fit(recorded(0, 2, 1, [260, 300], alongside), { kind });
    expect(model.mixing[1][0]).toBeLessThan(0.02);
    expect(model.corrections).toBeUndefined();
  });

  test('when asked, the dyes are moved onto one grid, within a tenth of a pixel', async () => {
    const { report, sources } = await separate(recorded(0.3, 17.4, -9.7), { kind, corrections: [{ kind: 'align' }] });
    const [, , right, , , down] = report.alignments?.[0][1] ?? [];
    expect(Math.hypot(right - 17.4, down + 9.7)).toBeLessThan(0.1);
    expect(correlation(sources.channels[1], secondDye(0, 0))).toBeGreaterThan(0.995);
    expect(sources.channels[1][0]).toBeNaN();
  });

  test('an image of several pieces is the same streamed', async () => {
    const { model } = await fit(recorded(0.3, 2.4, -1.3), { kind });
    const large = recorded(0.3, 1.5, 3.3, [2301, 1200]);
    const inMemory = await apply(model, large);
    expect(largestGap((await streamed(model, large)).channels, inMemory.channels)).toBeLessThan(1e-3);
  });

  test('several recordings share one mixing, each with its own size and shift', async () => {
    const secondAlone = recorded(0, 0, 0, [100, 333]);
    const normal = noise(8);
    secondAlone.channels[0] = secondAlone.channels[0].map(() => 100 + 3 * normal());
    const { model, report } = await fit([secondAlone, recorded(0.3, 2.4, -1.3), recorded(0.3, 0, 0, [90, 120])], {
      kind,
    });
    expect(Math.abs(model.mixing[1][0] - 0.3)).toBeLessThan(0.02);
    expect(report.alignments?.map(([, second]) => Math.round(second[2]))).toEqual([0, 2, 0]);
    await expect(fit([])).rejects.toMatchObject(failure('bad-input', /empty/));
    const fewer = { ...secondAlone, channels: secondAlone.channels.slice(1) };
    await expect(fit([secondAlone, fewer])).rejects.toMatchObject(failure('bad-input', /Recording 2 has 1 channels/));
  });
});

test.describe('a homography', () => {
  const shape = [360, 420];
  const layers = [spots(11, 0.7), spots(12, 0.7, 19)];
  const [cos, sin] = [Math.cos(0.035), Math.sin(0.035)];
  const toScene = [cos, -sin, 20, sin, cos, -16, 3e-5, -2e-5, 1];
  function at(t: number[], x: number, y: number): [number, number] {
    const scale = t[6] * x + t[7] * y + t[8];
    return [(t[0] * x + t[1] * y + t[2]) / scale, (t[3] * x + t[4] * y + t[5]) / scale];
  }
  function shots(share: number, stored: (light: number) => number): Signals {
    const shot =
      (own: number): Field =>
      (x, y) =>
        stored(layers[own](x, y) + share * layers[1 - own](x, y));
    return { channels: [drawn(shot(0), shape), drawn((x, y) => shot(1)(...at(toScene, x, y)), shape)], shape };
  }

  for (const [kind, mixed] of [
    ['photographs', shots(0.5, (light) => 255 * (1.055 * (0.05 + light / 2) ** (1 / 2.4) - 0.055))],
    ['page', shots(0.25, (ink) => 240 * 10 ** -ink)],
  ] as const) {
    test(`${kind} are aligned by default, within 0.3 pixels`, async () => {
      const { model, report, sources } = await separate(mixed, { kind });
      expect(model.corrections).toMatchObject([{ kind: 'align', motion: 'homography' }]);
      for (const corner of [0, 1, 2, 3]) {
        const [x, y] = [30 + 360 * (corner % 2), 30 + 300 * (corner >> 1)];
        const [u, v] = at(toScene, ...at(report.alignments?.[0][1] ?? [], x, y));
        expect(Math.hypot(u - x, v - y)).toBeLessThan(0.3);
      }
      for (const [j, layer] of layers.entries()) {
        expect(correlation(sources.channels[j], drawn(layer, shape))).toBeGreaterThan(0.99);
      }
      expect(largestGap((await streamed(model, mixed)).channels, sources.channels)).toBeLessThan(1e-6);
      expect(largestGap((await remix(model, mixed)).channels, mixed.channels)).toBe(0);
    });
  }

  test('unrelated pictures are left where they are', async () => {
    const { model } = await fit(
      { channels: layers.map((layer) => drawn(layer, shape)), shape },
      { kind: 'photographs' },
    );
    expect(model.corrections).toBeUndefined();
  });
});

test('a high-pass filter passes half the power at its cutoff, delays nothing, and is the same streamed', async () => {
  const rate = 1000;
  const wave = (hertz: number, size = 0.2) =>
    Float32Array.from({ length: 2_200_000 }, (_, t) => size * Math.sin((2 * Math.PI * hertz * t) / rate));
  const mixed = { channels: [wave(2), wave(0.02), wave(20)], axes: [{ name: 'time', unit: 's', step: 1 / rate }] };
  const mixing = [0, 1, 2].map((c) => [0, 1, 2].map((j) => Number(c === j)));
  const corrections = [{ kind: 'high-pass' as const, cutoff: 2 }];
  const plain = { version: 2, method: 'pp', mixing, offset: [0, 0, 0], corrections };
  const model: Model = { ...plain, curves: { kind: 'linear' }, amounts: 'unconstrained' };
  const { channels } = await apply(model, mixed);
  const inside = (all: Signals['channels']) => all.map((channel) => channel.subarray(1000, -1000));
  expect(largestGap(inside(channels), inside([wave(2, 0.2 * Math.SQRT1_2), wave(0), wave(20)]))).toBeLessThan(0.002);
  expect(largestGap((await streamed(model, mixed)).channels, channels)).toBeLessThan(1e-6);
});

test('bad settings are refused, and named', async () => {
  const series = { channels: [1, 2].map((seed) => Float64Array.from({ length: 400 }, random(seed))) };
  const cases: [unknown[], RegExp][] = [
    [[{ kind: 'align' }], /not a picture/],
    [[{ kind: 'align', motion: 'twist' }], /motion.*twist/],
    [[{ kind: 'align', transforms: [[1], [1]] }], /transform of channel 1/],
    [[{ kind: 'align', degree: 3 }], /takes no 'degree'/],
    [[{ kind: 'baseline', degree: 99 }], /from 1 to 40/],
    [[{ kind: 'baseline', along: 'channels' }], /at least 12 bands/],
    [[{ kind: 'baseline' }, { kind: 'align' }], /must be the last/],
    [[{ kind: 'high-pass' }], /positive cutoff/],
    [[{ kind: 'high-pass', cutoff: 1 }], /needs the sample rate/],
    [[{ kind: 'high-pass', cutoff: 60, sampleRate: 100 }], /to 10 Hz/],
    [[{ kind: 'high-pass', cutoff: 1, channels: [2] }], /from 0 to 1/],
  ];
  for (const [corrections, message] of cases) {
    const refused = fit(series, { corrections: corrections as Correction[] });
    await expect(refused).rejects.toMatchObject(failure('bad-option', message));
  }
});
