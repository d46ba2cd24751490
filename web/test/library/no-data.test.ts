// Numbers that mark missing data, in arrays that do not declare them.
import { expect, test } from '@playwright/test';
import { score, separate } from 'unblend';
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
