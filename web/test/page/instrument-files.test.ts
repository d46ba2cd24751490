// The files of microscopes and spectrometers on the page: folders, files of several images, and no network.
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Page } from '@playwright/test';
import { unzipSync } from 'fflate';
import { example, load } from 'unblend';
import { czi } from '../../bench/client/stack-files.ts';
import { serveFolder } from '../../harness/server.ts';
import { edfFile, jcampFile, omnicFile, opusFile, spcFile, wdfFile, xlsxFile } from '../support/instruments.ts';
import { fixtureBytes } from '../support/pictures.ts';
import {
  button,
  card,
  downloaded,
  drop,
  expect,
  expectAccessible,
  home,
  paragraphOf,
  pick,
  rowsOf,
  settled,
  test,
  upload,
} from './support.ts';

async function writeFolder(folder: string, files: Record<string, Uint8Array | string>): Promise<void> {
  for (const [path, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), content);
  }
}

/** Three squares from the drawn cells, as the scenes of a CZI file. */
async function threeScenes(): Promise<Uint8Array> {
  const { channels, shape = [] } = (await example('cells')).mixed;
  const size = 96;
  const squareOf = (channel: ArrayLike<number>, left: number) =>
    new Uint16Array(size * size).map((_, t) => channel[Math.floor(t / size) * shape[1] + left + (t % size)]);
  const planeAt = (scene: number) => channels.map((channel) => squareOf(channel, 64 * scene));
  return Buffer.concat([...czi({ size, planes: 3, channels: channels.length, planeAt }, 'S')]);
}

/** A script cannot make a drop that holds a folder, so the browser is asked to. */
async function dropFromDisk(page: Page, path: string): Promise<void> {
  await page.getByRole('heading', { level: 1 }).waitFor();
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
    await session.send('Input.dispatchDragEvent', { type, x: 200, y: 200, data });
  }
}

test('a dropped OME-Zarr folder opens as one input, which a reload brings back', async ({ page, site }, testInfo) => {
  const entries = Object.entries(unzipSync(fixtureBytes('microscopes', 'stack-lz4.zarr.zip')));
  await writeFolder(testInfo.outputPath(), Object.fromEntries(entries.filter(([path]) => !path.endsWith('/'))));
  await page.goto(site);
  await dropFromDisk(page, testInfo.outputPath('image.zarr'));
  await expect(card(page, 'Data')).toContainText('3 channels · 2 planes · 20 × 18 pixels of 0.25 µm');
  await home(page);
  await expect(button(card(page, 'Recent results'), 'image.zarr')).toBeVisible();
  await page.reload();
  await button(card(page, 'Recent results'), 'image.zarr').click();
  await expect(card(page, 'Data')).toContainText('3 channels · 2 planes');
});

test('a chosen folder of spectra is one table, without its notes and hidden files, whose model suits a lone spectrum', async ({
  page,
  site,
}, testInfo) => {
  const { mixed } = await example('spectra');
  const spectra = mixed.channels.map((values, c) => [
    `blend ${c + 1}.txt`,
    Array.from(values, (value, t) => `${400 + 2 * t}\t${value}\n`).join(''),
  ]);
  const folder = testInfo.outputPath('blends');
  await writeFolder(folder, { ...Object.fromEntries(spectra), 'README.md': 'Measured on Monday', '.DS_Store': '\0' });
  await page.goto(site);
  await button(page, 'Choose a folder').locator('+ input').setInputFiles(folder);
  await settled(page);
  await expect(card(page, 'Data')).toContainText(`${spectra.length} channels`);
  await expect(card(page, 'Data')).toContainText('Left out of the folder: README.md.');

  await page.getByLabel('Amounts sum to one').check();
  await settled(page);
  // In a batch the files are the samples, and a further one is separated by their spectra.
  const [name, text] = spectra[1];
  await pick(button(page, 'Apply to more files'), [upload(name, text)]);
  await expect(card(page, 'More files')).toContainText('1 of 1 recording separated');
  const own = rowsOf(await downloaded(button(page, 'Sources, as CSV')));
  expect(own.slice(1).map(([label]) => `${label}.txt`)).toEqual(spectra.map(([file]) => file));
  const model = await downloaded(button(page, 'Save the model'));
  await drop(page, [upload(name, text), model]);
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(name);
  await settled(page);
  expect(rowsOf(await downloaded(button(page, 'Sources, as CSV')))).toEqual([own[0], own[2]]);
  await expect(page.getByLabel('Amounts sum to one')).toBeChecked();
});

test("a file's images are shown by name, fitted together, and all separated by one model", async ({
  page,
  site,
}, testInfo) => {
  await page.goto(site);
  const path = testInfo.outputPath('wells.czi');
  await writeFolder(dirname(path), { 'wells.czi': await threeScenes() });
  await page.locator('input[type=file]').first().setInputFiles(path);
  await settled(page);
  const images = card(page, 'Images in the file');
  await expect(images.getByRole('listitem')).toHaveText(['Image 1', 'Image 2', 'Image 3']);
  const pictures = () =>
    images
      .locator('canvas')
      .evaluateAll((all: HTMLCanvasElement[]) => all.map((each) => each.width === each.height && each.toDataURL()));
  await expect.poll(async () => new Set((await pictures()).filter(Boolean)).size).toBe(3);
  await expectAccessible(page);

  await button(images, 'Fit on all 3').click();
  await expect(button(images, 'Fit on this one alone')).toBeVisible();
  await settled(page);
  await button(images, 'Image 2').click();
  await expect(button(images, 'Image 2')).toHaveAttribute('aria-pressed', 'true');
  await settled(page);
  expect((await downloaded(button(page, 'Download TIFF'))).name).toBe('wells-Image 2-sources.tif');
  await pick(button(page, 'Add more fields'), [path]);
  await settled(page);
  expect(await paragraphOf(page)).toMatch(
    /image 2 \(“Image 2”\).*on wells-Image 1, wells-Image 2 and wells-Image 3 together/,
  );
  await button(images, 'Apply to all 3').click();
  await expect(page.getByText('3 of 3 recordings separated.')).toBeVisible();
  await page.reload();
  await expect(button(images, 'Image 2')).toHaveAttribute('aria-pressed', 'true');
  await expect(button(images, 'Fit on this one alone')).toBeVisible();
});

test('a file fetches its own reader and codec, and no other', async ({ page, context, site }) => {
  const scripts = new Set<string>();
  context.on('request', (request) => scripts.add(/([^/]+)-\w{8}\.js$/.exec(request.url())?.[1] ?? ''));
  const fetched = () => [...scripts].filter((name) => /^(codec-|czi|nd2|lif|zarr|hdf5|tiff|jpeg|zstd)/.test(name));
  await page.goto(site);
  await drop(page, [upload('cells.nd2', fixtureBytes('microscopes', 'stack.nd2'))]);
  await expect(card(page, 'Data')).toContainText('3 channels');
  expect(fetched()).toEqual(['nd2']);
  await drop(page, [upload('cells.czi', fixtureBytes('microscopes', 'stack-zstd.czi'))]);
  await expect.poll(fetched).toEqual(['nd2', 'czi', 'zstd', 'codec-zstd']);
});

test.describe('with the service worker', () => {
  test.use({ serviceWorkers: 'allow' });
  test('every format opens with the server gone', async ({ page }) => {
    const served = await serveFolder('dist/site');
    await page.goto(served.url);
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    await served.close();
    await page.reload();
    const pictures = ['stack-zstd.czi', 'colour-jpeg-xr.czi', 'stack.nd2', 'stack.lif', 'stack.oib', 'colour.svs'];
    const recordings = {
      edf: edfFile(2),
      jdx: jcampFile(),
      spc: spcFile(3),
      wdf: wdfFile(6, 2),
      0: opusFile(),
      spg: omnicFile(),
      xlsx: xlsxFile(),
    };
    const files = [...pictures, 'planes.qptiff', 'stack-lz4.zarr.zip'].map((name) =>
      upload(name, fixtureBytes('microscopes', name)),
    );
    files.push(upload('map.hspy', fixtureBytes('hdf5', 'map.hspy')));
    for (const [ending, file] of Object.entries(recordings)) {
      files.push(upload(`leaves.${ending}`, new Uint8Array(await file.arrayBuffer())));
    }
    for (const file of files) {
      await drop(page, [file]);
      await expect(page.getByRole('heading', { level: 1 })).toHaveText(file.name);
      const { channels } = await load(new Blob([file.buffer]));
      await expect(card(page, 'Data')).toContainText(`${channels.length} channel`);
    }
  });
});
