// What a user does on the page, and independent readers for what it downloads.
import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import AxeBuilder from '@axe-core/playwright';
import type { Locator, Page } from '@playwright/test';
import { encode as encodePng } from 'fast-png';
import { unzipSync } from 'fflate';
import { fromArrayBuffer } from 'geotiff';
import { encode, type Model, type OutputFormat, type Signals, type TypedArray } from 'unblend';
import { test as base, expect } from '../support/fixtures.ts';

export { expect };

/** Every test of the page also checks that it throws nothing, keeps to its policy and asks no other host. */
export const test = base.extend<{ faults: string[] }>({
  faults: [
    async ({ context }, use) => {
      const faults: string[] = [];
      context.on('weberror', (error) => faults.push(String(error.error())));
      context.on(
        'console',
        (message) => /Content Security Policy/i.test(message.text()) && faults.push(message.text()),
      );
      context.on(
        'request',
        (request) => /^https?:\/\/(?!127\.0\.0\.1:)/.test(request.url()) && faults.push(request.url()),
      );
      await use(faults);
      expect(faults).toEqual([]);
    },
    { auto: true },
  ],
});

export interface Upload {
  name: string;
  mimeType: string;
  buffer: Buffer;
}

export const upload = (name: string, content: Uint8Array | string): Upload => ({
  name,
  mimeType: '',
  buffer: Buffer.from(content),
});

export const fromDisk = async (path: string): Promise<Upload> => upload(basename(path), await readFile(path));

export async function encoded(name: string, x: Signals, format: OutputFormat): Promise<Upload> {
  return upload(name, new Uint8Array(await (await encode(x, format)).arrayBuffer()));
}

export function table(name: string, header: string[], columns: ArrayLike<number>[]): Upload {
  const rows = Array.from(columns[0], (_, t) => columns.map((column) => column[t]));
  return upload(name, [header, ...rows].join('\n'));
}

/** A PNG file of one or three rows of values. */
export function png(name: string, rows: TypedArray[], width: number, depth: 8 | 16 = 8): Upload {
  const length = rows.length * rows[0].length;
  const data = (depth === 8 ? new Uint8Array(length) : new Uint16Array(length)).map((_, i) =>
    Math.round(rows[i % rows.length][Math.floor(i / rows.length)]),
  );
  return upload(name, encodePng({ width, height: rows[0].length / width, channels: rows.length, depth, data }));
}

export const card = (page: Page, name: string): Locator => page.getByRole('region', { name, exact: true });

export const button = (within: Page | Locator, name: string): Locator =>
  within.getByRole('button', { name, exact: true });

/** Waits until there is a result, and nothing more is being computed. */
export async function settled(page: Page): Promise<void> {
  const idle =
    'main:has([aria-label=Export]):has([aria-label=Viewer]):not(:has([aria-busy=true])) ~ .messages:not(:has(.working))';
  await expect(page.locator(idle).or(page.getByRole('alert')).first()).toBeAttached({ timeout: 90_000 });
  expect(await page.getByRole('alert').allTextContents()).toEqual([]);
}

export async function drop(
  page: Page,
  files: Upload[],
  event: 'drop' | 'paste' = 'drop',
  target = page.locator('body'),
): Promise<void> {
  await page.getByRole('heading', { level: 1 }).waitFor();
  await target.evaluate(
    (element, [files, event]) => {
      const transfer = new DataTransfer();
      for (const { name, content } of files) {
        transfer.items.add(new File([Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0))], name));
      }
      const how = { bubbles: true, cancelable: true, dataTransfer: transfer, clipboardData: transfer };
      element.dispatchEvent(event === 'drop' ? new DragEvent(event, how) : new ClipboardEvent(event, how));
    },
    [files.map(({ name, buffer }) => ({ name, content: buffer.toString('base64') })), event] as const,
  );
}

/** Gives files to the picker that a button opens. */
export async function pick(opener: Locator, files: Upload[] | string[]): Promise<void> {
  await opener.locator('+ input').setInputFiles(files);
}

export async function openSample(page: Page, title: string): Promise<void> {
  await page.getByRole('button', { name: new RegExp(`^${title} `) }).click();
  await settled(page);
}

export const home = (page: Page): Promise<void> => page.getByRole('link', { name: 'Unblend' }).click();

export async function enter(box: Locator, text: string): Promise<void> {
  await box.fill(text);
  await box.press('Enter');
}

/** Answers the page's next question, and gives its text. */
export async function answer(page: Page, yes: boolean): Promise<string> {
  const dialog = await page.waitForEvent('dialog');
  await (yes ? dialog.accept() : dialog.dismiss());
  return dialog.message();
}

/** The model in use, from the file that the page saves. */
export async function modelOf(page: Page): Promise<Model> {
  return JSON.parse((await downloaded(button(page, 'Save the model'))).buffer.toString());
}

export async function paragraphOf(page: Page): Promise<string> {
  await page.getByText('Methods paragraph').click();
  return card(page, 'Export').locator('.copyable p').textContent();
}

/** The extreme red, green and blue of what is painted in a pane. */
const extremesIn = (page: Page, pane: string, extreme: 'min' | 'max'): Promise<number[]> =>
  page
    .getByRole('application', { name: pane })
    .locator('canvas')
    .evaluate((canvas: HTMLCanvasElement, extreme) => {
      const { data = [] } = canvas.getContext('2d')?.getImageData(0, 0, canvas.width, canvas.height) ?? {};
      const opaque = (c: number) => [...data].filter((_, i) => i % 4 === c && data[i - c + 3] === 255);
      const start = extreme === 'min' ? 255 : 0;
      return [0, 1, 2].map((c) => opaque(c).reduce((found, value) => Math[extreme](found, value), start));
    }, extreme);

export const brightestIn = (page: Page, pane: string): Promise<number[]> => extremesIn(page, pane, 'max');
export const darkestIn = (page: Page, pane: string): Promise<number[]> => extremesIn(page, pane, 'min');

export async function downloaded(trigger: Locator): Promise<Upload> {
  const [download] = await Promise.all([trigger.page().waitForEvent('download'), trigger.click()]);
  return upload(download.suggestedFilename(), await readFile(await download.path()));
}

export const unzipped = ({ buffer }: Upload): Upload[] =>
  Object.entries(unzipSync(buffer)).map(([name, bytes]) => upload(name, bytes));

export const rowsOf = ({ buffer }: Upload): string[][] =>
  buffer
    .toString()
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(','));

/** The numbers of a table, column by column, without its header and its first column. */
export function columnsOf(table: Upload): number[][] {
  const [header = [], ...rows] = rowsOf(table);
  return header.slice(1).map((_, j) => rows.map((row) => Number(row[j + 1])));
}

/** A hyperstack's channels, and whether they are all float32. */
export async function readTiff({ buffer }: Upload, count: number) {
  const tiff = await fromArrayBuffer(new Uint8Array(buffer).buffer);
  const images = await Promise.all(Array.from({ length: await tiff.getImageCount() }, (_, i) => tiff.getImage(i)));
  const pages = (await Promise.all(images.map((image) => image.readRasters()))).flat() as Float32Array[];
  const channels = Array.from({ length: count }, (_, c) => {
    const own = pages.filter((_, i) => i % count === c).map((values) => new Uint8Array(values.buffer));
    return new Float32Array(new Uint8Array(Buffer.concat(own)).buffer);
  });
  return { channels, float: pages.every((values) => values instanceof Float32Array) };
}

const mean = (values: ArrayLike<number>): number =>
  Array.from(values).reduce((sum, value) => sum + value, 0) / values.length;

export function cosine(a: ArrayLike<number>, b: ArrayLike<number>, [meanA, meanB] = [0, 0]): number {
  expect(a.length).toBe(b.length);
  let [both, first, second] = [0, 0, 0];
  for (let t = 0; t < a.length; t++) {
    const [x, y] = [a[t] - meanA, b[t] - meanB];
    [both, first, second] = [both + x * y, first + x * x, second + y * y];
  }
  return both / Math.sqrt(first * second);
}

export const degreesBetween = (a: number[], b: number[]): number =>
  (Math.acos(Math.min(cosine(a, b), 1)) * 180) / Math.PI;

export const correlation = (a: ArrayLike<number>, b: ArrayLike<number>): number => cosine(a, b, [mean(a), mean(b)]);

/** The correlation of the true source that is matched worst by its best estimate. */
export function worstMatch(truth: ArrayLike<number>[], estimates: ArrayLike<number>[]): number {
  expect(estimates).toHaveLength(truth.length);
  return Math.min(
    ...truth.map((source) => Math.max(...estimates.map((estimate) => Math.abs(correlation(source, estimate))))),
  );
}

export async function expectAccessible(page: Page): Promise<void> {
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().options({ preload: false }).analyze();
  expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBeLessThanOrEqual(0);
}
