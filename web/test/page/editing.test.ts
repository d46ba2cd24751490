// Changing a result, undoing that, and what happens when something fails.
import { decode } from 'fast-png';
import { example } from 'unblend';
import {
  button,
  card,
  downloaded,
  drop,
  encoded,
  expect,
  openSample,
  rowsOf,
  settled,
  test,
  unzipped,
  upload,
} from './support.ts';

test.beforeEach(({ page, site }) => page.goto(site));

test('a dragged corner edits its column and the pictures, and is undone in one step', async ({ page }) => {
  await openSample(page, 'Mixed pictures');
  const entry = page.getByLabel('Source 1 in Picture 2');
  const picture = () =>
    page
      .getByRole('application', { name: 'After: Source 2' })
      .locator('canvas')
      .evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
  await expect(entry).toHaveValue('0.5');
  await page.getByRole('button', { name: /Corner of Source 1/ }).hover();
  const [fitted, corner] = [
    await picture(),
    await page.getByRole('button', { name: /Corner of Source 2/ }).boundingBox(),
  ];
  const start = await page.getByRole('button', { name: /Corner of Source 1/ }).boundingBox();
  await page.mouse.down();
  await page.mouse.move((start.x + corner.x) / 2 + 14, (start.y + corner.y) / 2 + 14, { steps: 5 });
  await page.mouse.up();
  // Halfway to the second source, whose column is strongest in this channel.
  expect(Number(await entry.inputValue())).toBeGreaterThan(0.7);
  await expect(card(page, 'Result')).toContainText('edited by you');
  await expect.poll(picture).not.toBe(fitted);
  await page.keyboard.press('Control+z');
  await expect(entry).toHaveValue('0.5');
  await expect.poll(picture).toBe(fitted);
  await expect(button(page, 'Undo')).toBeDisabled();
});

test('the keyboard alone opens a sample, marks a region, edits the matrix and downloads', async ({ page }) => {
  async function tabTo(name: RegExp): Promise<void> {
    const focused = () =>
      page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent.slice(0, 40));
    for (let presses = 0; !name.test(await focused()); presses++) {
      expect(presses, `${name} cannot be reached`).toBeLessThan(90);
      await page.keyboard.press('Tab');
    }
  }
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await tabTo(/^Stained tissue/);
  await press('Enter');
  await settled(page);
  await tabTo(/^Mark a region/);
  await press('Enter');
  await tabTo(/^Before: Picture/);
  await press('Enter', ...Array(6).fill('Shift+ArrowLeft'), ...Array(4).fill('Shift+ArrowDown'), 'Shift+Tab', 'Enter');
  await expect(card(page, 'Result')).toContainText(/Fitted on 18[01] × 8[01] pixels/);
  await settled(page);
  await tabTo(/^Name of source 1/);
  await page.keyboard.type('=1+1');
  await tabTo(/in Red$/);
  await page.keyboard.type('0.75');
  await tabTo(/^Corner of Eosin/);
  await press('ArrowRight');
  await tabTo(/^Matrix, as CSV/);
  const [header, red] = rowsOf(await downloaded(page.locator(':focus')));
  expect(header).toEqual(['Channel', `"'=1+1"`, 'Eosin']);
  expect(red[1]).toBe('0.75');
});

test('a marked region fixes the column of a pure source', async ({ page }) => {
  await openSample(page, 'Aerial scene');
  await button(page, 'Mark a region').click();
  const pane = page.getByRole('application', { name: 'Before: Composite' });
  const { width, height } = await pane.boundingBox();
  const at = (x: number, y: number) => ({ x: x * width, y: y * height });
  await pane.dragTo(pane, { sourcePosition: at(0.42, 0.21), targetPosition: at(0.44, 0.25) });
  await button(page, 'This is one pure material').click();
  await expect(card(page, 'Result')).toContainText(/Material at \d+, \d+ is known/);
  await settled(page);
  const { options } = JSON.parse((await downloaded(button(page, 'Save the model'))).buffer.toString());
  const water = (await example('scene')).mixing.map(([reflectance]) => reflectance);
  const peak = Math.max(...options.known[0].column) / Math.max(...water);
  for (const [c, truth] of water.entries()) expect(options.known[0].column[c] / peak).toBeCloseTo(truth, 1);
});

test('a bad file or a model of other data says what is wrong, and keeps the work', async ({ page }) => {
  await openSample(page, 'Stained tissue');
  const model = await downloaded(button(page, 'Save the model'));
  await page.goBack();
  await openSample(page, 'Through a window');
  for (const [file, message] of [
    [upload('<b>broken</b>.tif', Uint8Array.of(73, 73, 42, 0, 9, 9, 9, 9)), '<b>broken</b>.tif'],
    [upload('notes.json', 'hello'), 'not a model file'],
    [model, '3 channels'],
  ] as const) {
    await drop(page, [file]);
    await expect(page.getByRole('alert')).toContainText(message);
    await button(page, 'Dismiss').click();
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('Through a window');
  }
  const layers = unzipped(await downloaded(button(page, 'Download PNG'))).filter(({ name }) => name.endsWith('.png'));
  expect(layers.map(({ buffer }) => decode(buffer).channels)).toEqual([3, 3]);

  await drop(page, [model, await encoded('next.tif', (await example('stain')).mixed, 'tiff')]);
  await expect(card(page, 'Result')).toContainText('2 stains, by a model from other data');
});

test('pages that the file does not explain are made into channels and planes', async ({ page }) => {
  const { mixed } = await example('pictures');
  const planes = [...mixed.channels, ...mixed.channels].map((values) => [...values]);
  await drop(page, [
    await encoded('pages.tif', { channels: [Float32Array.from(planes.flat())], shape: [6, ...mixed.shape] }, 'tiff'),
  ]);
  await expect(page.getByRole('alert')).toContainText('one channel');
  await page.getByLabel('Channels are interleaved').selectOption('3');
  await expect(card(page, 'Data')).toContainText('3 channels · 2 planes');
  await settled(page);
  await expect(card(page, 'Result')).toContainText(/3 (sources|dyes)/);
});

test('Cancel and Escape stop work, give back the focus, and leave the page ready for more', async ({
  browser,
  site,
}) => {
  const page = await browser.newPage();
  let release: () => void;
  const held = new Promise<void>((resolve) => (release = resolve));
  await page.route('**/*.wasm*', (route) => held.then(() => route.continue()));
  await page.goto(site);
  const sample = page.getByRole('button', { name: /^Cells/ });
  for (const cancel of [() => button(page, 'Cancel').click(), () => page.keyboard.press('Escape')]) {
    await sample.click();
    await expect(page.getByRole('progressbar')).toBeVisible();
    await cancel();
    await expect(page.getByRole('progressbar')).toHaveCount(0);
    await expect(sample).toBeFocused();
  }
  release();
  await openSample(page, 'Mixed pictures');
  await page.close();
});

test('a tab is named after what it shows', async ({ page }) => {
  await openSample(page, 'Mixed pictures');
  await expect(page).toHaveTitle('Mixed pictures · Unblend');
  await page.getByRole('link', { name: 'Lab' }).click();
  await expect(page).toHaveTitle('Lab · Unblend');
});
