// Works on a 2048 × 2048 × 4 image in the built page, and prints the main thread's longest task in each step.
import { mkdirSync, rmSync } from 'node:fs';
import { chromium } from '@playwright/test';
import { launchOptions } from '../harness/browser.ts';
import { serveFolder } from '../harness/server.ts';
import { writeStack } from './client/stack.ts';

/** In milliseconds. A longer task is felt as a delay. */
const limit = 100;
const folder = '.cache/responsiveness';
mkdirSync(folder, { recursive: true });
writeStack(`${folder}/image.tif`, 1);

const served = await serveFolder('dist/site');
const browser = await chromium.launch(launchOptions);
const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, deviceScaleFactor: 2 });
page.setDefaultTimeout(120_000);
await page.goto(served.url);

const press = (name: string) => page.locator(`[aria-label="${name}"], button:text-is("${name}")`).first().click();
const download = (name: string) => Promise.all([page.waitForEvent('download'), press(name)]);

const steps: Record<string, () => Promise<unknown>> = {
  async 'Open and separate'() {
    await page.locator('input[type=file]').first().setInputFiles(`${folder}/image.tif`);
    await page.locator('.corner').first().waitFor();
  },
  Zoom: () => press('Zoom in'),
  'Move a corner': () => page.locator('.corner').first().press('ArrowDown'),
  'Side by side': () => page.locator('label:has-text("Side by side")').click(),
  Contrast: () => page.locator('[aria-label=Contrast]').press('ArrowRight'),
  'Download the sources': () => download('Download TIFF'),
  'Download the pictures': () => download('Pictures as shown, as PNG'),
  'Save the model': () => download('Save the model'),
};

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  dur?: number;
  tdur?: number;
  args: { name?: string };
}

console.log('| Step | Longest task, ms | Of processor time, ms |\n|---|---|---|');
for (const [name, step] of Object.entries(steps)) {
  await browser.startTracing(page, { categories: ['toplevel'] });
  await step();
  await page.locator('.working').waitFor({ state: 'detached' });
  await page.waitForTimeout(700);
  const events: TraceEvent[] = JSON.parse((await browser.stopTracing()).toString()).traceEvents;
  const mains = events.filter(({ args }) => args?.name === 'CrRendererMain');
  const tasks = events.filter((event) => mains.some(({ pid, tid }) => pid === event.pid && tid === event.tid));
  const longest = (field: 'dur' | 'tdur') => tasks.reduce((most, task) => Math.max(most, task[field] ?? 0), 0) / 1000;
  console.log(`| ${name} | ${longest('dur').toFixed(0)} | ${longest('tdur').toFixed(0)} |`);
  if (longest('dur') > limit) process.exitCode = 1;
}

await browser.close();
await served.close();
rmSync(folder, { recursive: true });
