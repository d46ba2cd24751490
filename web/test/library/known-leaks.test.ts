import { expect, test } from '@playwright/test';
import { fit, type Signals } from 'unblend';
import { mix, random } from '../../harness/mixtures.ts';
import { failure } from '../support/failure.ts';
import { drawn, largestGap, noise, spots } from '../support/scenes.ts';

const kind = 'fluorescence';
const shape = [200, 240];
const dyes = [spots(1, 0.4), spots(2, 0.4, 17), spots(3, 0.4, 19)].map((dye) =>
  drawn((x, y) => 3000 * dye(x, y), shape),
);
function counted(mixing: number[][], sources: ArrayLike<number>[], seed = 1): Signals {
  const normal = noise(seed);
  const light = mix(
    mixing,
    sources.map((source) => Float64Array.from(source)),
  );
  return { channels: light.map((channel) => channel.map((v) => 100 + v + Math.sqrt(v + 9) * normal())), shape };
}
const leaky = [
  [1, 0.05, 0],
  [0.3, 1, 0.1],
  [0.08, 0.25, 1],
];

test('a fixed leak is kept exactly, and the others are still fitted', async () => {
  const next = random(4);
  const unordered = [0, 1, 2].map(() => Float64Array.from({ length: 9000 }, () => 3000 * Math.max(0, next() - 0.5)));
  const leaks = [
    { from: 0, to: 1, value: 0.28 },
    { from: 2, to: 0, value: 0 },
  ];
  for (const mixed of [counted(leaky, dyes), { channels: counted(leaky, unordered).channels }]) {
    const { model, report } = await fit(mixed, { kind, leaks });
    expect([model.mixing[1][0], model.mixing[0][2]]).toEqual([expect.closeTo(0.28, 12), 0]);
    expect(largestGap(model.mixing, leaky.with(1, [0.28, 1, 0.1]))).toBeLessThan(0.02);
    const { low = [], high = [], known } = report.sources?.[0] ?? {};
    expect([high[1] - low[1] < 1e-12, high[2] > low[2], known]).toEqual([true, true, false]);
    expect(model.options?.known).toBeUndefined();
  }
});

test('leaks that cannot be are refused', async () => {
  const mixed = counted(leaky, dyes);
  const leak = { from: 0, to: 1, value: 0.1 };
  const cases: [object, RegExp][] = [
    [{ leaks: [{ ...leak, to: 0 }] }, /two different channels/],
    [{ leaks: [{ ...leak, to: 3 }] }, /from 0 to 2/],
    [{ leaks: [{ ...leak, value: 12 }] }, /cannot be 12/],
    [{ leaks: [leak, leak] }, /given twice/],
    [{ leaks: [leak], method: 'fastica' }, /does not take the option 'leaks'/],
    [{ leaks: [leak], kind: 'signals' }, /for nonnegative sources/],
  ];
  for (const [options, message] of cases) {
    await expect(fit(mixed, { kind, ...options })).rejects.toMatchObject(failure('bad-option', message));
  }
});
