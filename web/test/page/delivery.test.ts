// How the page reaches people: its weight, its policy, offline use, updates and the single file.
import { cp, readdir, readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import type { Page } from '@playwright/test';
import { example } from 'unblend';
import { launchOptions } from '../../harness/browser.ts';
import { serveFolder } from '../../harness/server.ts';
import {
  button,
  downloaded,
  drop,
  encoded,
  expect,
  openSample,
  pick,
  readTiff,
  settled,
  test,
  worstMatch,
} from './support.ts';

// Only the whole browser judges whether a site can be installed.
test.use({ launchOptions, serviceWorkers: 'allow' });

const keptOffline = (page: Page) => page.waitForFunction(() => navigator.serviceWorker.controller);

async function expectToSeparateAFile(page: Page): Promise<void> {
  const { mixed, sources } = await example('pictures');
  await drop(page, [await encoded('mixed.tif', mixed, 'tiff')]);
  await settled(page);
  const { channels } = await readTiff(await downloaded(button(page, 'Download TIFF')), 3);
  expect(worstMatch(sources.channels, channels)).toBeGreaterThan(0.99999);
}

test.describe('without the service worker, which fetches the rest afterwards', () => {
  test.use({ serviceWorkers: 'block' });
  test('the first result needs at most 1.9 MB, gzipped', async ({ page, context, site }) => {
    const names = new Set<string>();
    context.on(
      'request',
      (request) => request.url().startsWith(site) && names.add(request.url().slice(site.length) || 'index.html'),
    );
    await page.goto(site);
    await openSample(page, 'Cells');
    await page.locator('.square canvas').first().waitFor();
    const files = await Promise.all(
      [...names].filter((name) => !name.endsWith('.webp')).map((name) => readFile(join('dist/site', name))),
    );
    const bytes = files.reduce((sum, file) => sum + gzipSync(file, { level: 9 }).length, 0);
    console.log(`The first result takes ${bytes} bytes, gzipped.`);
    expect([...names].join()).toContain('.wasm');
    expect(bytes).toBeLessThanOrEqual(1.9e6);
  });

  test('a module that is missing or damaged is reported, and loaded by the next try', async ({ page, site }) => {
    await page.route('**/*.wasm.zst', (route) => route.fulfill({ status: 404 }));
    await page.goto(site);
    const sample = page.getByRole('button', { name: /^Cells/ });
    await sample.click();
    await expect(page.getByRole('alert')).toContainText('answered 404');
    await page.route('**/*.wasm.zst', (route) => route.fulfill({ body: '<!doctype html>Please sign in' }));
    await sample.click();
    await expect(page.getByRole('alert')).toContainText('could not be decompressed');
    await page.unrouteAll();
    await openSample(page, 'Cells');
  });
});

test('all that a visit stores for use offline takes at most 3 MB, gzipped', async () => {
  const entries = await readdir('dist/site', { recursive: true, withFileTypes: true });
  const paths = entries.filter((entry) => entry.isFile()).map(({ parentPath, name }) => join(parentPath, name));
  const sizes = await Promise.all(paths.map(async (path) => gzipSync(await readFile(path)).length));
  expect(sizes.reduce((a, b) => a + b)).toBeLessThanOrEqual(3e6);
});

test('the policy names no other origin, and the site can be installed', async ({ page, site }) => {
  await page.goto(site);
  const policy = await page.locator('meta[http-equiv=Content-Security-Policy]').getAttribute('content');
  const allowed = new Set(policy.split(';').flatMap((directive) => directive.trim().split(' ').slice(1)));
  expect(policy).toContain("default-src 'none'");
  expect([...allowed].sort()).toEqual(["'none'", "'self'", "'wasm-unsafe-eval'", 'blob:']);
  await keptOffline(page);
  const { installabilityErrors } = await (await page.context().newCDPSession(page)).send(
    'Page.getInstallabilityErrors',
  );
  expect(installabilityErrors.filter(({ errorId }) => errorId !== 'in-incognito')).toEqual([]);
});

test('after one visit, the page works with its server gone', async ({ page }) => {
  const served = await serveFolder('dist/site');
  await page.goto(served.url);
  await keptOffline(page);
  await served.close();
  await page.reload();
  await expectToSeparateAFile(page);
  await page.getByRole('link', { name: 'Lab' }).click();
  await expect(page.getByRole('heading', { name: 'Lab', exact: true })).toBeVisible();
});

/** Replaces the site by a release with another title and library folder. The old files leave the server. */
async function deployNext(folder: string): Promise<void> {
  const library = (await readdir(folder)).find((name) => name.startsWith('lib-'));
  const main = (await readdir(folder)).find((name) => /^main-.*js$/.test(name));
  const next = (text: string) =>
    text
      .replaceAll(library, 'lib-next')
      .replaceAll(main, 'main-next.js')
      .replace('<title>Unblend', '<title>Next')
      .replace(/id:"\w{10}"/, 'id:"next"');
  for (const name of ['service-worker.js', 'index.html', main])
    await writeFile(join(folder, name), next(await readFile(join(folder, name), 'utf8')));
  for (const name of [library, main]) await rename(join(folder, name), join(folder, next(name)));
}

const clearCaches = (page: Page) =>
  page.evaluate(async () => {
    for (const name of await caches.keys()) await caches.delete(name);
  });

test('caches that something else has cleared are filled again by the next visit', async ({ page }) => {
  const served = await serveFolder('dist/site');
  await page.goto(served.url);
  await keptOffline(page);
  await clearCaches(page);
  await page.reload();
  const library = (await readdir('dist/site')).find((name) => name.startsWith('lib-'));
  await expect
    .poll(() => page.evaluate(async (url) => !!(await caches.match(url)), `${library}/unblend.wasm.zst`))
    .toBe(true);
  await served.close();
  await page.reload();
  await expectToSeparateAFile(page);
});

test('the page opens when its caches were cleared and a new release has been deployed', async ({ page }, testInfo) => {
  const folder = testInfo.outputPath('site');
  await cp('dist/site', folder, { recursive: true });
  const served = await serveFolder(folder);
  await page.goto(served.url);
  await keptOffline(page);
  await clearCaches(page);
  await deployNext(folder);
  await page.reload();
  await expect(page.getByRole('heading', { level: 1 })).toBeVisible();
  await expectToSeparateAFile(page);
  await served.close();
});

test(
  'an update waits to be asked for, and a tab that stays keeps its own files',
  { tag: '@long' },
  async ({ page, context }, testInfo) => {
    const folder = testInfo.outputPath('site');
    await cp('dist/site', folder, { recursive: true });
    const served = await serveFolder(folder);
    const staying = await context.newPage();
    for (const tab of [staying, page]) {
      await tab.goto(served.url);
      await keptOffline(tab);
    }

    await deployNext(folder);
    await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
    await expect(page.getByText('A new version is ready.')).toBeVisible();
    await page.reload();
    await expect(page).toHaveTitle('Unblend');
    await button(page, 'Reload').click();
    await expect(page).toHaveTitle('Next');
    await served.close();
    await openSample(page, 'Mixed pictures');
    await expect(staying).toHaveTitle('Unblend');
    await expectToSeparateAFile(staying);
  },
);

test('the single file works when it is opened from the disk', async ({ page }) => {
  await page.goto(pathToFileURL('dist/unblend.html').href);
  await expectToSeparateAFile(page);
  await pick(button(page, 'Apply to more files'), [
    await encoded('more.tif', (await example('pictures')).mixed, 'tiff'),
  ]);
  await expect(page.getByText('1 of 1 recording separated.')).toBeVisible();
});
