import { defineConfig } from '@playwright/test';
import { findProgram, launchOptions } from './web/test/support/browser.ts';

// Playwright drives a Firefox that it has not built itself through WebDriver BiDi.
const firefox = process.env.UNBLEND_FIREFOX && {
  browserName: 'firefox' as const,
  channel: 'moz-firefox',
  // It cannot emulate media features that way.
  colorScheme: null,
  contextOptions: { reducedMotion: null, forcedColors: null, contrast: null },
  launchOptions: { executablePath: findProgram(process.env.UNBLEND_FIREFOX) ?? process.env.UNBLEND_FIREFOX },
};

// One runner serves Node and the browser: a test that asks for no page starts no browser.
export default defineConfig({
  testDir: 'web/test',
  timeout: 120_000,
  expect: { timeout: 20_000 },
  workers: process.env.CI ? 2 : 1,
  forbidOnly: !!process.env.CI,
  reporter: 'list',
  build: { external: ['**/dist/**'] },
  use: firefox || { launchOptions },
});
