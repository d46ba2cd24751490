import { example } from 'unblend';
import { button, downloaded, drop, encoded, expect, readTiff, settled, test, upload } from '../page/support.ts';
import { Folder } from './support.ts';

test('a model that the page saves gives the same values on the command line', async ({ page, site }, info) => {
  const file = await encoded('cells.tif', (await example('cells')).mixed, 'tiff');
  await page.goto(site);
  await drop(page, [file]);
  await settled(page);
  const model = await downloaded(button(page, 'Save the model'));
  const count = JSON.parse(`${model.buffer}`).mixing[0].length;
  const fromPage = await readTiff(await downloaded(button(page, 'Download TIFF')), count);

  const folder = new Folder(info.outputPath());
  for (const { name, buffer } of [file, model]) folder.put(name, buffer);
  expect((await folder.shell(`unblend apply ${model.name} cells.tif -o out.tif`)).status).toBe(0);
  const { channels } = await readTiff(upload('out.tif', folder.read('out.tif')), count);
  const bytesOf = (arrays: Float32Array[]) => Buffer.concat(arrays.map(({ buffer }) => new Uint8Array(buffer)));
  expect(channels[0].some((value) => value > 0)).toBe(true);
  expect(bytesOf(channels).equals(bytesOf(fromPage.channels))).toBe(true);
});
