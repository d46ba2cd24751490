import { dependence, independenceTest, type Progress } from 'unblend';
import { expect, test } from '../support/fixtures.ts';

/** Two normal variables of a given correlation, each of which keeps the share `memory` of its last sample. */
function normalPair(count: number, correlation: number, memory = 0): { channels: Float64Array[] } {
  let state = 1;
  const uniform = (): number => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  const series = (): Float64Array => {
    let last = 0;
    return Float64Array.from({ length: count }, () => {
      last = memory * last + Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
      return last;
    });
  };
  const [x, noise] = [series(), series()];
  return {
    channels: [x, noise.map((value, i) => correlation * (x[i] ?? 0) + Math.sqrt(1 - correlation ** 2) * value)],
  };
}

test('measures normal variables as their closed forms say', async () => {
  const x = normalPair(100_000, 0.8);
  const term = (covariance: number): number => 1 / Math.sqrt(25 - 4 * covariance ** 2);
  const truth = (term(1.6) + term(0) - 2 * term(0.8)) / 2;
  const { interval, warnings } = await dependence(x);
  expect(interval?.[0]).toBeLessThan(truth);
  expect(interval?.[1]).toBeGreaterThan(truth);
  expect(warnings).toEqual([]);
  expect((await dependence(x, { measure: 'mutual-information' })).value).toBeCloseTo(-Math.log(1 - 0.8 ** 2) / 2, 1);
});

test('the exact sum agrees with the default, and tells its progress', async () => {
  const x = normalPair(3000, 0.5);
  const told: Progress[] = [];
  const exact = await dependence(x, { kernel: 'cauchy', exact: true, onProgress: (progress) => told.push(progress) });
  expect((await dependence(x, { kernel: 'cauchy' })).value / exact.value).toBeCloseTo(1, 3);
  expect(told[0]?.stage).toBe('Summing over pairs');
});

test('the test gives the same verdict in a browser as in Node', async ({ library }) => {
  const x = normalPair(100, 0.6);
  const verdict = await independenceTest(x);
  expect(verdict).toMatchObject({ method: 'permutation', permutations: 999, pValue: 0.001 });
  expect(await library.evaluate((x) => unblend.independenceTest(x), x)).toEqual(verdict);
});

test('the test allows for alike neighbours, and leaves out masked samples', async () => {
  const x = { ...normalPair(2000, 0, 0.98), mask: new Uint8Array(2000).fill(1, 100) };
  const verdict = await independenceTest(x, { permutations: 99 });
  expect(verdict).toMatchObject({ method: 'shift', samples: 1900 });
  expect(verdict.pValue).toBeGreaterThan(0.01);
  expect((await independenceTest(x, { method: 'law' })).pValue).toBeLessThan(1e-6);
});

test('a rising channel makes a sorted table, unless there is a time axis', async () => {
  const [noise] = normalPair(500, 0).channels;
  const rising = noise.map((_, i) => i / 100);
  const x = { channels: [rising, noise.map((value, i) => value + rising[i])] };
  expect(await independenceTest(x)).toMatchObject({ method: 'law', warnings: [{ code: 'sorted' }] });
  for (const axis of [{ name: 'time' }, { name: 'depth', unit: 'm', step: 2 }]) {
    expect(await independenceTest({ ...x, axes: [axis] }, { permutations: 19 })).toMatchObject({ method: 'shift' });
  }
});

test('bad input and options get coded errors', async () => {
  const x = normalPair(50, 0);
  for (const call of [dependence, independenceTest]) {
    for (const options of [
      { bandwidth: 0 },
      { bandwidth: '1' },
      { kernel: 'box' },
      { seed: -1 },
      { kernal: 'cauchy' },
      5,
    ]) {
      await expect(call(x, options as object)).rejects.toMatchObject({ code: 'bad-option' });
    }
    await expect(call({ channels: [...x.channels, new Uint8Array(50)] })).rejects.toMatchObject({
      code: 'bad-input',
      message: expect.stringContaining('Channel 3 is constant'),
    });
    await expect(call(normalPair(3, 0))).rejects.toMatchObject({ code: 'too-few-samples' });
  }
});
