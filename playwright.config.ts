import { defineConfig } from '@playwright/test';
import { launchOptions } from './web/harness/browser.ts';

// One runner serves Node and the browser: a test that asks for no page starts no browser.
export default defineConfig({
  testDir: 'web/test',
  timeout: 120_000,
  expect: { timeout: 20_000 },
  workers: 2,
  forbidOnly: !!process.env.CI,
  reporter: 'list',
  build: { external: ['**/dist/**'] },
  use: { launchOptions },
});
