// Usage: slide.js [WIDTH HEIGHT]. Draws a slide, opens it in the built page, zooms in, and writes it whole as OME-TIFF.
// It prints the times and the peak memory. The file is counted and not kept, since it has 21 GB.
import { mkdirSync, rmSync, statSync } from 'node:fs';
import { chromium, type Page } from '@playwright/test';
import { launchOptions } from '../harness/browser.ts';
import { withMemory } from '../harness/memory.ts';
import { serveFolder } from '../harness/server.ts';
import { writeSlide } from './client/slide.ts';

const [limitSeconds, limitMegabytes] = [5, 1000];
const [width = 50_000, height = 40_000] = process.argv.slice(2).map(Number);
const folder = '.cache/slide';
const path = `${folder}/slide.svs`;

async function secondsOf(step: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await step();
  return (performance.now() - start) / 1000;
}

async function openSlide(page: Page): Promise<void> {
  await page.locator('input[type=file]').first().setInputFiles(path);
  // A canvas gets its place once it has been painted.
  await page.locator('[aria-label^="After: "] canvas[style*=left]').first().waitFor();
}

/** Goes straight to one pixel of the slide for each of the screen's, in the tumour. */
async function zoomIn(page: Page): Promise<void> {
  await page
    .locator('.pane')
    .first()
    .evaluate((pane, width) => {
      const box = pane.getBoundingClientRect();
      const place = { clientX: box.left + 0.74 * box.width, clientY: box.top + 0.68 * box.height };
      pane.dispatchEvent(
        new WheelEvent('wheel', { ctrlKey: true, deltaY: -120 * Math.log(width / box.width), ...place }),
      );
    }, width);
  await page.locator('[aria-label=Viewer][aria-busy=true]').waitFor();
  await page.locator('[aria-label=Viewer][aria-busy=false]').waitFor();
}

/** The browser's own dialogue cannot be answered from here, so this picker gives a file that only counts its bytes. */
async function writeWhole(page: Page): Promise<number> {
  const written = page.evaluate(
    () =>
      new Promise<number>((resolve, reject) => {
        let size = 0;
        const file = new WritableStream<Uint8Array>({
          write(chunk) {
            size += chunk.length;
          },
          close: () => resolve(size),
          abort: reject,
        });
        // The library frees each chunk that it has written to a file, and leaves any other sink's to the collector.
        Object.defineProperty(file, Symbol.toStringTag, { value: 'FileSystemWritableFileStream' });
        Object.assign(globalThis, { showSaveFilePicker: async () => ({ createWritable: async () => file }) });
      }),
  );
  await page.getByRole('button', { name: 'Sources, as OME-TIFF' }).click();
  return written;
}

mkdirSync(folder, { recursive: true });
writeSlide(path, { width, height });
const served = await serveFolder('dist/site');
const context = await chromium.launchPersistentContext(`${folder}/profile`, {
  ...launchOptions,
  viewport: { width: 1440, height: 900 },
});
try {
  const page = await context.newPage();
  page.setDefaultTimeout(120_000);
  await page.goto(served.url);
  await page.getByRole('heading', { level: 1 }).waitFor();
  const viewing = await withMemory(context, async () => ({
    first: await secondsOf(() => openSlide(page)),
    zoom: await secondsOf(() => zoomIn(page)),
  }));
  let bytes = 0;
  const writing = await withMemory(context, () => secondsOf(async () => (bytes = await writeWhole(page))));
  const [whileViewing, whileWriting] = [viewing.peak - viewing.idle, writing.peak - viewing.idle];
  console.log(`A slide of ${width} × ${height} pixels in ${(statSync(path).size / 1e6).toFixed(0)} MB.`);
  console.log(
    `Memory is that of all Chromium's processes, above the ${viewing.idle.toFixed(0)} MB of the first screen.\n`,
  );
  console.log('| Step | Time, s | Peak memory, MB |\n|---|---|---|');
  console.log(`| First separated view | ${viewing.result.first.toFixed(1)} | |`);
  console.log(`| Zoom to full resolution | ${viewing.result.zoom.toFixed(1)} | ${whileViewing.toFixed(0)} |`);
  console.log(
    `| Write ${(bytes / 1e9).toFixed(1)} GB of OME-TIFF | ${writing.result.toFixed(0)} | ${whileWriting.toFixed(0)} |`,
  );
  if (viewing.result.first > limitSeconds || whileWriting > limitMegabytes) process.exitCode = 1;
} finally {
  await context.close();
  await served.close();
  rmSync(folder, { recursive: true });
}
