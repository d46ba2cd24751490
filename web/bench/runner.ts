// Usage: runner.js chromium|firefox|node SERVER. Does the benchmark's jobs in that runtime.
import { chromium, firefox } from '@playwright/test';
import { findProgram, launchOptions } from '../test/support/browser.ts';
import { doJobs } from './client/jobs.ts';

const [runtime, server = ''] = process.argv.slice(2);
if (runtime === 'node') {
  await doJobs(() => import('unblend'), server);
} else {
  const browser = await (runtime === 'firefox'
    ? firefox.launch({ channel: 'moz-firefox', executablePath: findProgram('firefox', 'firefox-esr') })
    : chromium.launch(launchOptions));
  const page = await browser.newPage({ colorScheme: null, reducedMotion: null, forcedColors: null, contrast: null });
  const finished = page.waitForEvent('console', { predicate: (message) => message.text() === 'finished', timeout: 0 });
  await page.goto(server, { waitUntil: 'commit' });
  await finished;
  await browser.close();
}
