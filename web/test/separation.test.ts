import { score, separate } from 'unblend';
import { expect, test } from './support/fixtures.ts';
import { pureMixture } from './support/mixtures.ts';

test('separates an exact mixture in Node', async () => {
  const { truth, mixed } = pureMixture(4, 10_000);
  const { sources } = await separate(mixed, { method: 'pp' });
  expect((await score(truth, sources)).msse).toBeLessThan(-280);
});

test('separates an exact mixture in a browser', async ({ library }) => {
  const msse = await library.evaluate(
    async ({ truth, mixed }) => {
      const { sources } = await unblend.separate(mixed, { method: 'pp' });
      return (await unblend.score(truth, sources)).msse;
    },
    pureMixture(4, 10_000),
  );
  expect(msse).toBeLessThan(-280);
});
