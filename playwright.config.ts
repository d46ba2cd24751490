import { defineConfig } from '@playwright/test';
import { findProgram, launchOptions } from './web/harness/browser.ts';

/** Chromium without its own windows, which opens a page in a fraction of the time. */
const headlessShell = process.env.UNBLEND_BROWSER ? undefined : findProgram('chromium-headless-shell');

// One runner serves Node and the browser: a test that asks for no page starts no browser.
export default defineConfig({
  testDir: 'web/test',
  timeout: 120_000,
  expect: { timeout: 20_000 },
  workers: 2,
  forbidOnly: !!process.env.CI,
  reporter: 'list',
  build: { external: ['**/dist/**'] },
  use: {
    launchOptions: { ...launchOptions, executablePath: headlessShell ?? launchOptions.executablePath },
    // The service worker fetches the whole site for each new page. The tests of offline use allow it.
    serviceWorkers: 'block',
  },
});
