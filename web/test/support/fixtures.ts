import { test as base, type Page } from '@playwright/test';
import { serveFolder } from '../../harness/server.ts';

/** `site` is the built page's address. `library` is an empty page where the global `unblend` is the built package. */
export const test = base.extend<{ library: Page }, { site: string; packageUrl: string }>({
  site: [
    async ({ playwright: _ }, use) => {
      const served = await serveFolder('dist/site');
      await use(served.url);
      await served.close();
    },
    { scope: 'worker' },
  ],
  packageUrl: [
    async ({ playwright: _ }, use) => {
      const served = await serveFolder('dist/lib');
      await use(served.url);
      await served.close();
    },
    { scope: 'worker' },
  ],
  library: async ({ page, packageUrl }, use) => {
    await page.goto(`${packageUrl}blank.html`);
    await importLibrary(page);
    await use(page);
  },
});

export async function importLibrary(page: Page): Promise<void> {
  await page.evaluate("import('./index.js').then((module) => { globalThis.unblend = module; })");
}

export { expect } from '@playwright/test';
