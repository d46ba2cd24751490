// Looking at a result: colours and levels, the scale bar, a marked region, the scatter plot, and a slide in tiles.
import { mkdirSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import type { Locator, Page } from '@playwright/test';
import { open } from 'unblend';
import { channelHue, hexOf } from '../../app/viewer/colours.ts';
import { amountsAt, writeSlide } from '../../bench/client/slide.ts';
import { random } from '../../harness/mixtures.ts';
import { readByTifffile } from '../support/tifffile.ts';
import { channelNames, dyesIn, openField, recorded, side, stack } from './dyes.ts';
import {
  brightestIn,
  button,
  card,
  downloaded,
  drop,
  encoded,
  enter,
  expect,
  expectAccessible,
  modelOf,
  pick,
  rowsOf,
  settled,
  test,
} from './support.ts';

async function placeIn(box: Locator, x: number, y: number): Promise<[number, number]> {
  await box.scrollIntoViewIfNeeded();
  const { x: left = 0, y: top = 0, width = 0, height = 0 } = (await box.boundingBox()) ?? {};
  return [left + x * width, top + y * height];
}

async function dragBetween(page: Page, from: [number, number], to: [number, number]): Promise<void> {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 3 });
  await page.mouse.up();
}

test('common dyes have their customary colours, and no two of 64 channels share one', () => {
  const names = ['mCherry', 'Channel 2', 'DAPI', 'EGFP', 'FITC'];
  const colours = Array.from({ length: 64 }, (_, c) => hexOf(channelHue({ names }, c)));
  expect([colours[0], colours[2], colours[3]]).toEqual(['#ff141a', '#1a52ff', '#0df24d']);
  expect(new Set(colours).size).toBe(64);
  const channelAxis = { name: 'wavelength', unit: 'nm', values: [620, 525, 450] };
  expect([0, 1, 2].map((c) => hexOf(channelHue({ channelAxis }, c)))).toEqual([colours[0], colours[3], colours[2]]);
});

test('colours and levels are drawn, outlast a fit and a reload, and go to Fiji', async ({ page, site }) => {
  const axes = ['y', 'x'].map((name) => ({ name, unit: 'µm', step: 0.5 }));
  const field = { ...recorded(dyesIn(1)), axes };
  await page.goto(site);
  await drop(page, [await stack('field.tif', field)]);
  await settled(page);
  const [bar, pane] = [page.locator('.scale-bar'), page.locator('.pane')];
  await expect(bar).toHaveText('10 µm');
  expect(((await bar.boundingBox())?.width ?? 0) / ((await pane.boundingBox())?.width ?? 1)).toBeCloseTo(20 / side, 2);

  await button(page, 'Mark a region').click();
  await dragBetween(page, await placeIn(pane, 10.5 / side, 20.5 / side), await placeIn(pane, 39.5 / side, 59.5 / side));
  await expect(card(page, 'Marked region')).toContainText('30 × 40 pixels (15 µm × 20 µm) at x 10, y 20');
  const inside = [...field.channels[1]].filter(
    (_, t) => t % side >= 10 && t % side < 40 && t >= 20 * side && t < 60 * side,
  );
  const mean = inside.reduce((sum, value) => sum + value) / inside.length;
  const deviation = Math.sqrt(inside.reduce((sum, value) => sum + (value - mean) ** 2, 0) / (inside.length - 1));
  const [, , measured] = rowsOf(await downloaded(button(page, 'The region’s statistics, as CSV')));
  const figures = [mean, deviation, Math.min(...inside), Math.max(...inside), 1200];
  expect(measured.slice(2, 7).map(Number)).toEqual(figures.map((figure) => expect.closeTo(figure, 6)));

  await page.getByText('Side by side').click();
  await page.getByText('Colours and levels').click();
  await page.getByLabel('Show DAPI, before').uncheck();
  await page.getByLabel('Colour of GFP, before').fill('#ff0000');
  await page.getByLabel('Colour of RFP, after').fill('#00ff00');
  await enter(page.getByLabel('Maximum of RFP, after'), '4000');
  await enter(page.getByLabel('Maximum of GFP, after'), '1000');
  await expectAccessible(page);

  await page.getByLabel('Dyes').selectOption('3');
  await settled(page);
  await page.reload();
  await page
    .getByRole('button', { name: /^field\.tif/ })
    .first()
    .click();
  await settled(page);
  // The brightest RFP is 2,000, which is half of its new range. The dye GFP follows its channel, and DAPI is hidden.
  await expect(page.getByRole('application', { name: /DAPI/ })).toHaveCount(0);
  await expect.poll(() => brightestIn(page, 'After: Composite')).toEqual([255, expect.closeTo(127, -1), 0]);

  const tiff = await downloaded(button(page, 'Download TIFF'));
  const imagej = readByTifffile('read_imagej', tiff.buffer);
  expect(imagej).toMatchObject({
    mode: 'composite',
    LUTs: [
      [26, 82, 255],
      [255, 0, 0],
      [0, 255, 0],
    ],
  });
  expect(imagej.Ranges.slice(4)).toEqual([0, 4000]);
  const model = await modelOf(page);
  expect(JSON.parse(imagej.Info)).toEqual(model);

  await page.getByLabel(/^16-bit OME-TIFF/).check();
  const omeTiff = await downloaded(button(page, 'Sources, as OME-TIFF'));
  const { type, ome } = readByTifffile('read_ome_tiff', omeTiff.buffer);
  expect(type).toBe('uint16');
  expect(ome.Image.Pixels).toMatchObject({
    PhysicalSizeX: 0.5,
    Channel: [{ Name: 'DAPI' }, { Name: 'GFP' }, { Color: 0x00ff00ff }],
  });
  expect(JSON.parse(ome.StructuredAnnotations.CommentAnnotation.Value)).toEqual(model);

  // Alone, an exported file opens and offers its model. With other data, it separates those.
  await drop(page, [omeTiff]);
  expect(JSON.parse(`${(await downloaded(button(page, 'Download that model'))).buffer}`)).toEqual(model);
  await drop(page, [tiff, await stack('next.tif', recorded(dyesIn(2)))]);
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('next.tif');
  await settled(page);
  expect((await modelOf(page)).mixing).toEqual(model.mixing);
});

test('a stack in time opens at its middle depth, and a region of it has its mean spectrum', async ({ page, site }) => {
  const [shape, count] = [[2, 5, 24, 24], 2 * 5 * 24 * 24];
  const [first, second] = [random(1), random(2)].map((next) => Array.from({ length: count }, () => 900 * next() ** 3));
  const values = Array.from({ length: 10 }, (_, c) => 500 + 10 * c);
  const channels = values.map((_, c) => Uint16Array.from(first, (amount, t) => (c * amount + (9 - c) * second[t]) / 9));
  const axes = ['time', 'z', 'y', 'x'].map((name) => ({ name }));
  const channelAxis = { name: 'wavelength', unit: 'nm', values };
  await page.goto(site);
  await drop(page, [await encoded('sweep.tif', { channels, shape, axes, channelAxis }, 'tiff')]);
  await settled(page);
  await expect(card(page, 'Viewer')).toContainText(/Time 2 of 2\s*Plane 3 of 5/);

  const pane = page.locator('.pane').first();
  await button(page, 'Mark a region').click();
  await dragBetween(page, await placeIn(pane, 2.5 / 24, 3.5 / 24), await placeIn(pane, 5.5 / 24, 3.5 / 24));
  await expect(card(page, 'Marked region').getByLabel(/mean spectrum/)).toBeVisible();
  const [, ...rows] = rowsOf(await downloaded(button(page, 'The region’s statistics, as CSV')));
  const start = (7 * 24 + 3) * 24 + 2;
  const means = channels.map((each) => each.subarray(start, start + 4).reduce((sum, value) => sum + value, 0) / 4);
  expect(rows.slice(0, 10).map((row) => Number(row[2]))).toEqual(means.map((mean) => expect.closeTo(mean, 6)));
});

test('a leak is a line that the keys and the pointer move, and a drag is one step of Undo', async ({ page, site }) => {
  await page.goto(site);
  await openField(page);
  const [line, entry] = [page.getByRole('slider', { name: 'Leak of DAPI into GFP' }), page.getByLabel('DAPI in GFP')];
  await line.press('Home');
  await line.press('Shift+ArrowUp');
  await line.press('ArrowDown');
  await expect(entry).toHaveValue('0.9');

  // The ticks say where 2,000 and 1,000 lie. Above the offsets of 100, that is a leak of 900 in 1,900.
  const before = card(page, 'Scatter plot').getByRole('figure').first();
  await before.scrollIntoViewIfNeeded();
  const [x] = await placeIn(before.locator('.axis.bottom').getByText('2000'), 0.5, 0.5);
  const [, y] = await placeIn(before.locator('.axis.left').getByText('1000'), 0.5, 0.5);
  await dragBetween(page, await placeIn(line, 0.5, 0.5), [x, y]);
  expect(Math.abs(Number(await entry.inputValue()) - 47.4)).toBeLessThan(1);
  await button(page, 'Undo').click();
  await expect(line).toHaveAttribute('aria-valuenow', '0.9');
});

test('a slide is seen whole, and at full resolution in the few tiles in view', async ({ page, site }, testInfo) => {
  mkdirSync(testInfo.outputDir, { recursive: true });
  const [path, size] = [testInfo.outputPath('slide.svs'), { width: 12_288, height: 9216 }];
  writeSlide(path, size);
  await page.goto(site);
  await pick(button(page, 'Choose files'), [path]);
  await settled(page);
  await expect(button(page, 'Download OME-TIFF')).toBeEnabled();
  const pane = page.getByRole('application', { name: 'After: Haematoxylin' });
  await page.mouse.move(...(await placeIn(pane, 0.74, 0.68)));
  await expect(page.locator('.readout')).toContainText('of the resolution');
  await page.keyboard.down('Control');
  await page.mouse.wheel(0, -480);
  await page.keyboard.up('Control');
  await expect(page.locator('.readout')).not.toContainText('of the resolution');
  await settled(page);
  expect(await pane.locator('canvas').count()).toBeLessThanOrEqual(1 + 4);

  const slide = await open(pathToFileURL(path));
  const errors: number[] = [];
  for (const across of [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]) {
    await page.mouse.move(...(await placeIn(pane, across, across)));
    await page.evaluate(() => new Promise(requestAnimationFrame));
    const [red, , , left, top, ...amounts] =
      (await page.locator('.readout').innerText()).match(/(?<= )\d[\d.e-]*/g)?.map(Number) ?? [];
    expect(red).toBe((await slide.read({ window: { left, top, width: 1, height: 1 } })).channels[0][0]);
    // The page's stain vectors have a peak of 1, and the drawn ones of 0.76 and 0.95.
    const [haematoxylin, eosin] = amountsAt(size, left, top);
    errors.push(Math.hypot(amounts[0] - 0.76 * haematoxylin, amounts[1] - 0.95 * eosin));
  }
  // JPEG blurs the edges of nuclei, so the middle error counts.
  expect(errors.sort((a, b) => a - b)[4]).toBeLessThan(0.06);
});

test('side by side, each pane is painted once, and not first at the size of the pane before', async ({
  page,
  site,
}) => {
  await page.goto(site);
  const enlarged = (values: ArrayLike<number>) =>
    Uint16Array.from({ length: 100 * side ** 2 }, (_, t) => values[side * Math.floor(t / (100 * side)) + (t % side)]);
  const channels = recorded(dyesIn(1)).channels.map(enlarged);
  await drop(page, [await stack('large.tif', { channels, shape: [10 * side, 10 * side], names: channelNames })]);
  await settled(page);
  const painted = await page.evaluateHandle(() => {
    const widths: number[] = [];
    const { putImageData } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.putImageData = function (image: ImageData, x: number, y: number) {
      if (this.canvas.closest('.gallery')) widths.push(image.width);
      Reflect.apply(putImageData, this, [image, x, y]);
    };
    return widths;
  });
  await page.getByText('Side by side').click();
  const panes = await page.getByRole('application').count();
  await expect.poll(async () => (await painted.jsonValue()).length).toBeGreaterThanOrEqual(panes);
  const widths = await painted.jsonValue();
  expect(widths).toHaveLength(panes);
  expect(Math.max(...widths)).toBeLessThan(5 * side);
});

test('where the sources are too many to stand side by side, the viewer says how to see the rest', async ({
  page,
  site,
}) => {
  const dyes = Array.from({ length: 8 }, (_, field) => dyesIn(field + 1)).flat();
  const noLeaks = dyes.map((_, c) => dyes.map((_, j) => Number(c === j)));
  const names = dyes.map((_, c) => `Marker ${c + 1}`);
  await page.goto(site);
  await drop(page, [await stack('panel.tif', recorded(dyes, noLeaks, names))]);
  await settled(page);
  const viewer = card(page, 'Viewer');
  await viewer.getByText('Side by side').click();
  await expect(viewer).toContainText('The pictures after Source 21 are not shown here.');
  await viewer.getByText('Compare', { exact: true }).click();
  await expect(viewer.getByLabel('After', { exact: true }).locator('option')).toHaveCount(25);
});
