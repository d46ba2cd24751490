// Usage: runner.js chromium|firefox|node SERVER. Does the benchmark's jobs in that runtime, until its input ends.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from '@playwright/test';
import { findProgram, launchOptions } from '../harness/browser.ts';
import { doJobs } from './client/jobs.ts';

const [runtime, server = ''] = process.argv.slice(2);
const inputEnded = once(process.stdin.resume(), 'end');
if (runtime === 'node') {
  const earlier = pathToFileURL(join(process.env.EARLIER_BUILD ?? '', 'node', 'index.js')).href;
  await doJobs({ current: () => import('unblend'), earlier: () => import(earlier) }, server);
} else if (runtime === 'firefox') {
  // Playwright drives only its own build of Firefox. Offline, Firefox still reaches localhost.
  const profile = mkdtempSync(join(tmpdir(), 'unblend-'));
  const flags = ['--headless', '--offline', '--profile', profile, server];
  const browser = spawn(findProgram('firefox-esr') ?? 'firefox', flags, { stdio: 'ignore' });
  await inputEnded;
  browser.kill();
  await once(browser, 'exit');
  rmSync(profile, { recursive: true, maxRetries: 5 });
} else {
  const browser = await chromium.launch(launchOptions);
  await (await browser.newPage()).goto(server, { waitUntil: 'commit' });
  await inputEnded;
  await browser.close();
}
