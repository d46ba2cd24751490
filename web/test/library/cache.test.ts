import { readFileSync } from 'node:fs';
import type { Page } from '@playwright/test';
import { separate } from 'unblend';
import { pureMixture } from '../../harness/mixtures.ts';
import { expect, importLibrary, test } from '../support/fixtures.ts';

const { mixed } = pureMixture(3, 2000);

const separateIn = (page: Page, input: object = mixed, options = {}) =>
  page.evaluate(
    ([input, options]) => unblend.separate(input, { method: 'pp', cache: true, ...options }),
    [input, options],
  );

const isCached = async (page: Page, input?: object, options?: object) =>
  (await separateIn(page, input, options)).report.cached;

/** Puts entries into a database of version 1, and returns all that it then holds. */
const store = (page: Page, entries: [string, unknown][] = []) =>
  page.evaluate(async (entries) => {
    const done = (request) =>
      new Promise((resolve) => request.addEventListener('success', () => resolve(request.result)));
    const opening = indexedDB.open('unblend-cache');
    opening.onupgradeneeded = () => opening.result.createObjectStore('fits').createIndex('time', 'time');
    const database = await done(opening);
    const fits = database.transaction('fits', 'readwrite').objectStore('fits');
    for (const [key, value] of entries) fits.put(value, key);
    const [keys, values] = await Promise.all([done(fits.getAllKeys()), done(fits.getAll())]);
    database.close();
    return keys.map((key, i) => [key, values[i]]);
  }, entries);

test('answers from the cache after a reload, with the same sources', async ({ library }) => {
  const first = await separateIn(library);
  await library.reload();
  await importLibrary(library);
  expect(first.report.cached).toBe(false);
  expect(await separateIn(library)).toEqual({ ...first, report: { ...first.report, cached: true } });
  expect(await isCached(library, mixed, { transfer: 'linear', seed: 0 })).toBe(true);
  expect(await isCached(library, mixed, { cache: false })).toBe(false);
  await library.evaluate(() => unblend.clearCache());
  expect(await isCached(library)).toBe(false);
});

test('anything that decides the result changes the key', async ({ library }) => {
  const whole = mixed.channels.map((channel) => Uint16Array.from(channel, (value) => Math.abs(value) * 1000));
  const mask = new Uint8Array(2000).fill(1).fill(0, 0, 1);
  const variants = [
    [{ channels: whole }],
    [{ channels: whole.map((channel) => new Int16Array(channel.buffer)) }],
    [{ channels: whole.with(2, whole[2].with(1999, 1)) }],
    [{ channels: whole.toReversed() }],
    [{ channels: whole, shape: [40, 50] }],
    [{ channels: whole, names: ['a', 'b', 'c'] }],
    [{ channels: whole, mask }],
    [{ channels: whole }, { within: mask }],
    [{ channels: whole }, { seed: 1 }],
    [{ channels: whole }, { sources: 2 }],
  ];
  for (const expected of [false, true]) {
    for (const [input, options] of variants) expect(await isCached(library, input, options)).toBe(expected);
  }
});

test('a damaged entry is recomputed and replaced', async ({ library }) => {
  const first = await separateIn(library);
  const [[key, entry]] = await store(library);
  for (const damaged of [{ ...entry, text: entry.text.replace('[[1,', '[[2,') }, { text: 7 }, 'text', null]) {
    expect(damaged).not.toEqual(entry);
    await store(library, [[key, damaged]]);
    expect(await separateIn(library)).toEqual(first);
    expect(await isCached(library)).toBe(true);
  }
});

test('a database of version 1 opens whole, and entries of other builds are not served', async ({ library }) => {
  // Its entry was made from the same input and options, by another build of the module.
  const entries = JSON.parse(readFileSync('web/test/fixtures/cache-v1.json', 'utf8'));
  await store(library, entries);
  expect([await isCached(library), await isCached(library)]).toEqual([false, true]);
  expect(await store(library)).toEqual(expect.arrayContaining(entries));
});

test('the oldest entries make room', async ({ library }) => {
  await store(
    library,
    Array.from({ length: 500 }, (_, time) => [`old ${time}`, { text: '', time }]),
  );
  await separateIn(library);
  const keys = (await store(library)).map(([key]) => key);
  expect([keys.length, keys.includes('old 0'), keys.includes('old 1')]).toEqual([500, false, true]);
});

test('separation works where storage is full, unreadable or missing', async ({ library, context }) => {
  const session = await context.newCDPSession(library);
  await session.send('Storage.overrideQuotaForOrigin', { origin: new URL(library.url()).origin, quotaSize: 1 });
  expect([await isCached(library), await isCached(library)]).toEqual([false, false]);
  await session.send('Storage.overrideQuotaForOrigin', { origin: new URL(library.url()).origin });
  await library.evaluate(
    () =>
      new Promise((resolve) => {
        indexedDB.open('unblend-cache', 99).onsuccess = resolve;
      }),
  );
  expect([await isCached(library), await isCached(library)]).toEqual([false, false]);
  expect((await separate(mixed, { method: 'pp', cache: true })).report.cached).toBe(false);
});

test('a first open that outlasts the call still makes the store', async ({ library }) => {
  // A connection that stays open blocks a deletion, and every later open waits behind that.
  const blocker = await library.evaluateHandle(
    () =>
      new Promise<IDBDatabase>((resolve) => {
        const opening = indexedDB.open('unblend-cache');
        opening.onsuccess = () => {
          indexedDB.deleteDatabase('unblend-cache').onblocked = () => resolve(opening.result);
        };
      }),
  );
  expect(await isCached(library)).toBe(false);
  await blocker.evaluate((database) => database.close());
  // `store` throws if the database has no store.
  await store(library);
  await separateIn(library);
  expect(await isCached(library)).toBe(true);
});

test('a database that 0.1.0 left with no store is repaired by a fit, and can be cleared', async ({ library }) => {
  const leaveWithoutStore = () =>
    library.evaluate(
      () =>
        new Promise<void>((resolve) => {
          indexedDB.deleteDatabase('unblend-cache');
          const opening = indexedDB.open('unblend-cache', 1);
          opening.onsuccess = () => resolve(opening.result.close());
        }),
    );
  await leaveWithoutStore();
  expect([await isCached(library), await isCached(library)]).toEqual([false, true]);
  await leaveWithoutStore();
  await library.evaluate(() => unblend.clearCache());
  expect(await store(library)).toEqual([]);
});
