import { fit, separate } from 'unblend';
import { pureMixture } from '../../harness/mixtures.ts';
import { expect, test } from '../support/fixtures.ts';

const pp = { method: 'pp' } as const;
const handOver = { ...pp, handOver: true };
const channelsOf = (seed = 0) => pureMixture(3, 2000, seed).mixed.channels;
const lengthsOf = (channels) => channels.map(({ length }) => length);

test('channels that are handed over are taken at once, and give the result of a copy', async () => {
  const channels = channelsOf();
  const copied = await separate({ channels }, pp);
  expect(channels).toEqual(channelsOf());
  const running = separate({ channels }, handOver);
  expect(lengthsOf(channels)).toEqual([0, 0, 0]);
  expect(await running).toEqual(copied);
});

test('a buffer that holds more than one channel is never taken or overwritten', async () => {
  const all = Float64Array.from([7, ...channelsOf().flatMap((channel) => [...channel])]);
  const views = [0, 1, 2].map((c) => all.subarray(1 + 2000 * c, 2001 + 2000 * c));
  const own = channelsOf();
  for (const channels of [views, [...own, own[0]]]) {
    const before = channels.map((channel) => channel.slice());
    expect(await separate({ channels }, handOver)).toEqual(await separate({ channels: before }, pp));
    expect(channels).toEqual(before);
  }
});

test('several recordings can be handed over, also if they share channels', async () => {
  const recordings = () => [0, 0].map((seed) => ({ channels: channelsOf(seed) }));
  const copied = await fit(recordings(), pp);
  const [same] = recordings();
  expect(await fit(recordings(), handOver)).toEqual(copied);
  expect(await fit([same, same], handOver)).toEqual(copied);
});

test('handOver must be true or false', async () => {
  const channels = channelsOf();
  await expect(separate({ channels }, { handOver: 'no' })).rejects.toMatchObject({ code: 'bad-option' });
  expect(lengthsOf(channels)).toEqual([2000, 2000, 2000]);
});
