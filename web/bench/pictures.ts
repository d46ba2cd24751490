// Takes the README's screenshot, and the thumbnails of the first screen, from the built page.
import { writeFile } from 'node:fs/promises';
import { chromium, type Page } from '@playwright/test';
import { samples } from '../app/start/samples.ts';
import { launchOptions } from '../harness/browser.ts';
import { serveFolder } from '../harness/server.ts';

const served = await serveFolder('dist/site');
const browser = await chromium.launch(launchOptions);

async function open(title: string, options: Parameters<typeof browser.newPage>[0]): Promise<Page> {
  const page = await browser.newPage({ ...options, serviceWorkers: 'block' });
  await page.goto(served.url);
  await page.locator('.sample', { hasText: title }).click();
  await page.locator('.square canvas').first().waitFor({ timeout: 120_000 });
  await page.locator('.working').waitFor({ state: 'detached' });
  await page.mouse.move(0, 0);
  await page.waitForTimeout(1000);
  return page;
}

/** The first picture or plot before, and the first after. */
function beforeAndAfter(): string[] {
  const first = (side: string) => document.querySelector<HTMLCanvasElement>(`[aria-label^=${side}] canvas`);
  const compared = [...document.querySelectorAll<HTMLCanvasElement>('.compare canvas')];
  const canvases = compared.length > 0 ? compared : [first('Before'), first('After')];
  return canvases.map((canvas) => canvas?.toDataURL() ?? '');
}

/** Each thumbnail has the mixture on its left, and a source on its right. A plot is cut free of its axes. */
async function thumbnails(pairs: { plot: boolean; halves: string[] }[]): Promise<string> {
  const [width, height] = [440, 220];
  const canvas = Object.assign(document.createElement('canvas'), { width: width * pairs.length, height });
  const context = canvas.getContext('2d') as CanvasRenderingContext2D;
  context.imageSmoothingQuality = 'high';
  for (const [i, { plot, halves }] of pairs.entries()) {
    for (const [half, src] of halves.entries()) {
      const image = Object.assign(new Image(), { src });
      await image.decode();
      const axes = { left: 104, below: image.height > 200 ? 92 : 0 };
      const [left, tall] = plot ? [axes.left, image.height - axes.below] : [0, image.width / 2];
      const wide = (image.width - left) / (plot ? 2.2 : 2);
      const [top, margin] = plot ? [0, 24] : [(image.height - tall) / 2, 0];
      context.drawImage(
        image,
        left + half * wide,
        top,
        wide,
        tall,
        (i + half / 2) * width,
        margin,
        width / 2,
        height - 2 * margin,
      );
    }
    context.fillStyle = '#fffc';
    context.fillRect((i + 0.5) * width - 1, 0, 2, height);
  }
  context.globalCompositeOperation = 'destination-over';
  context.fillStyle = '#15171f';
  context.fillRect(0, 0, canvas.width, height);
  return canvas.toDataURL('image/webp', 0.75);
}

const pairs = [];
for (const { title, kind } of samples) {
  const page = await open(title, { colorScheme: 'dark', deviceScaleFactor: 2 });
  const plot = kind === 'signals' || kind === 'spectra';
  if (kind === 'signals')
    for (let i = 0; i < (title === 'Sounds' ? 1 : 5); i++) await page.getByLabel('Zoom in').click();
  if (!plot) await page.getByLabel('Compare').check();
  await page.waitForTimeout(1000);
  pairs.push({ plot, halves: await page.evaluate(beforeAndAfter) });
  await page.close();
}
const drawn = await (await browser.newPage()).evaluate(thumbnails, pairs);
await writeFile('web/app/start/samples.webp', Buffer.from(drawn.slice(drawn.indexOf(',')), 'base64'));

const page = await open('Cells', { viewport: { width: 1280, height: 800 } });
await page.screenshot({ path: 'docs/screenshot.png' });

await browser.close();
await served.close();
