import { setTimeout as pause } from 'node:timers/promises';
import { expect, test } from '@playwright/test';
import { inLanes } from '../../lib/lanes.ts';

test('lanes start the items in order, and no more at once than there are lanes', async () => {
  const started: number[] = [];
  let [running, most] = [0, 0];
  await inLanes([9, 1, 5, 1, 3, 1, 1], 3, async (milliseconds, index) => {
    started.push(index);
    most = Math.max(most, ++running);
    await pause(milliseconds);
    running--;
  });
  expect({ started, running, most }).toEqual({ started: [0, 1, 2, 3, 4, 5, 6], running: 0, most: 3 });
});

test('no item starts after a failure', async () => {
  const started: string[] = [];
  const slow = pause(20);
  const all = inLanes(['slow', 'bad', 'later'], 2, async (item) => {
    started.push(item);
    await (item === 'bad' ? Promise.reject(new Error(item)) : slow);
  });
  await expect(all).rejects.toThrow('bad');
  await slow.then(() => pause(0));
  expect(started).toEqual(['slow', 'bad']);
});
