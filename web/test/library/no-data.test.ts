// Numbers that mark missing data, in arrays that do not declare them.
import { expect, test } from '@playwright/test';
import { example, fit, score, separate } from 'unblend';
import { pureMixture } from '../../harness/mixtures.ts';

const layouts = {
  'in one channel': () => [0],
  'in each channel in turn': (i: number) => [i % 4],
  'in whole samples': () => [0, 1, 2, 3],
};

for (const [title, channelsOf] of Object.entries(layouts)) {
  test(`twenty markers ${title} among 100,000 samples cost only those samples`, async () => {
    const { mixed, truth } = pureMixture(4, 100_000);
    const places = Array.from({ length: 20 }, (_, i) => 4999 * i + 777);
    for (const marker of [-3.4e38, 9.96921e36]) {
      const channels = mixed.channels.map((values) => Float32Array.from(values));
      for (const [i, t] of places.entries()) for (const c of channelsOf(i)) channels[c][t] = marker;
      const { sources } = await separate({ channels });
      expect(sources.channels).toHaveLength(4);
      expect([...sources.channels[0].keys()].filter((t) => Number.isNaN(sources.channels[0][t]))).toEqual(places);
      expect((await score(truth, sources)).msse).toBeLessThan(-60);
    }
  });
}

test('any value that fills a few pixels, far from all others, is left out of the fit with a warning', async () => {
  const { mixed } = await example('scene');
  const clean = await fit(mixed);
  for (const fill of [-999, 65_535, 1e20]) {
    const channels = mixed.channels.map((values) => values.map((value, t) => (t % 1201 === 7 ? fill : value)));
    const { model, report } = await fit({ ...mixed, channels });
    expect(model.mixing).toEqual(clean.model.mixing.map((row) => row.map((entry) => expect.closeTo(entry, 1))));
    expect(report.warnings.map(({ code }) => code)).toContain('no-data');
  }
});

test('samples that are clipped in every channel are not taken for a fill value', async () => {
  const { mixed } = await example('cells');
  const channels = mixed.channels.map((values) => values.map((value) => Math.min(value, 400)));
  const { report } = await fit({ ...mixed, channels });
  expect(report.warnings.map(({ code }) => code)).not.toContain('no-data');
});
