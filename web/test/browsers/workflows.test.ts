// The page's main workflows in each browser, with real files and real downloads, and across a restart of the browser.
// UNBLEND_BROWSERS lists the browsers. Outside CI, one that is not installed is skipped.
import { rm } from 'node:fs/promises';
import { pathToFileURL } from 'node:url';
import jpeg from 'jpeg-js';
import { example } from 'unblend';
import { serveFolder } from '../../harness/server.ts';
import {
  columnsOf,
  correlation,
  degreesBetween,
  encoded,
  png,
  readTiff,
  type Upload,
  unzipped,
  upload,
  worstMatch,
} from '../page/support.ts';
import { test as base, expect } from '../support/fixtures.ts';
import { pictureBytes } from '../support/pictures.ts';
import { User } from './user.ts';
import { engines } from './webdriver.ts';

const columnsOfMatrix = (matrix: number[][]): number[][] => matrix[0].map((_, j) => matrix.map((row) => row[j]));

async function expectToSeparatePictures(user: User): Promise<void> {
  const { mixed, sources } = await example('pictures');
  await user.choose('Choose files', [await encoded('mixed.tif', mixed, 'tiff')]);
  await user.waitForResult();
  const { channels } = await readTiff(await user.download('Download TIFF'), 3);
  expect(worstMatch(sources.channels, channels)).toBeGreaterThan(0.99999);
}

async function separateNext(user: User, file: Upload): Promise<void> {
  await user.click('Unblend');
  await user.choose('Choose files', [file]);
  await expect.poll(() => user.evaluate(() => document.title)).toContain(file.name);
  await user.waitForResult();
}

/** Separates a JPEG with and without a colour profile, which must not change the stored values. */
async function expectToIgnoreAProfile(user: User): Promise<void> {
  const { channels, shape } = (await example('stain')).mixed;
  const [height, width] = shape;
  const data = Uint8Array.from({ length: 4 * width * height }, (_, i) => channels[i % 4]?.[i >> 2] ?? 255);
  const plain = jpeg.encode({ data, width, height }, 95).data;
  const segment = Buffer.concat([Buffer.from('\xff\xe2..ICC_PROFILE\0\x01\x01', 'latin1'), pictureBytes('linear.icc')]);
  segment.writeUInt16BE(segment.length - 2, 2);
  const tagged = Buffer.concat([plain.subarray(0, 2), segment, plain.subarray(2)]);
  const found: number[][] = [];
  for (const file of [upload('plain.jpg', plain), upload('tagged.jpg', tagged)]) {
    await separateNext(user, file);
    const { curves, mixing } = JSON.parse(`${(await user.download('Save the model')).buffer}`);
    found.push([curves.white, mixing].flat(2));
  }
  expect(found[1]).toEqual(found[0]);
}

for (const name of (process.env.UNBLEND_BROWSERS ?? 'chromium,firefox').split(',')) {
  const engine = engines[name];
  const test = base.extend<{ user: User }>({
    user: async ({ playwright: _ }, use, testInfo) => {
      test.skip(!engine.driver && !process.env.CI, `${name} or its driver is not installed`);
      expect(engine.driver, `the driver of ${name}`).toBeDefined();
      const user = new User(engine, testInfo.outputPath());
      await use(user);
      await user.quit();
      await rm(testInfo.outputPath('profile'), { recursive: true, force: true, maxRetries: 5 });
    },
  });

  // The tests in web/test/page do these in Chromium too.
  const repeated = { tag: name === 'chromium' ? '@long' : [] };
  test.describe(name, () => {
    test('a corrected stack, its model and its batch outlast the browser, and can be cleared', async ({
      user,
      site,
    }) => {
      const { mixed, sources } = await example('cells');
      const [, height, width] = mixed.shape;
      const plane = (values, z: number) => values.subarray(z * height * width, (z + 1) * height * width);
      const field = (z: number) => {
        const channels = mixed.channels.map((channel) => plane(channel, z));
        return encoded(`field ${z}.tif`, { channels, names: mixed.names, shape: [height, width] }, 'tiff');
      };
      const stack = await encoded('stack.tif', mixed, 'tiff');
      const leak = `${mixed.names[0]} in ${mixed.names[1]}`;

      await user.visit(site);
      await user.choose('Choose files', [stack]);
      await user.waitForResult();
      await user.enter(leak, '37');
      await user.enter('Name of source 3', 'Mitochondria');
      await user.waitForResult();
      const before = await user.download('Download TIFF');
      const { channels } = await readTiff(before, 4);
      for (const [j, dye] of sources.channels.entries()) expect(correlation(dye, channels[j])).toBeGreaterThan(0.98);
      const model = JSON.parse((await user.download('Save the model')).buffer.toString());
      expect([model.sources[2], model.mixing[1][0]]).toEqual(['Mitochondria', expect.closeTo(0.37, 6)]);

      await test.step('the result comes back, though its file has gone from the disk', async () => {
        await user.comeBackTo(site);
        if (engine.isPrivate) {
          // A private window of WebKit stores no files. The page asks for them again, and has kept the rest.
          await user.sees('Open its files again');
          await user.choose('Choose files', [stack]);
        } else {
          await user.deleteChosenFiles();
          await user.click('stack.tif');
        }
        await user.waitForResult();
        expect([await user.valueOf(leak), await user.valueOf('Name of source 3')]).toEqual(['37', 'Mitochondria']);
        expect((await user.download('Download TIFF')).buffer.equals(before.buffer)).toBe(true);
      });

      await test.step('the saved model separates a batch, which is still there after another restart', async () => {
        await user.click('Unblend');
        await user.choose('Apply to files', await Promise.all([1, 2, 3].map(field)));
        await user.sees('3 of 3 recordings separated.');
        await expect.poll(() => user.text()).not.toContain('Separating the files');
        if (!engine.isPrivate) await user.comeBackTo(site);
        const outputs = unzipped(await user.download('Download all')).filter((file) => file.name.endsWith('.tif'));
        expect(outputs.map((file) => file.name)).toEqual([1, 2, 3].map((z) => `field ${z}-sources.tif`));
        expect(correlation((await readTiff(outputs[1], 4)).channels[1], plane(channels[1], 2))).toBeGreaterThan(0.9999);
      });

      await test.step('Clear removes the results for good, and spares the model', async () => {
        await user.click('Clear');
        await user.agree();
        await expect.poll(() => user.text()).not.toMatch(/Recent results|Clearing/);
        await user.comeBackTo(site);
        await user.sees('Saved models');
        expect(await user.text()).not.toMatch(/Recent results|recordings separated/);
      });
    });

    test('a slide, a cube and a table are separated', repeated, async ({ user, site }) => {
      await test.step('a slide gives the vectors of its stains', async () => {
        const { mixed, mixing } = await example('stain');
        await user.visit(site);
        await user.choose('Choose files', [png('slide.png', mixed.channels, mixed.shape[1])]);
        await user.waitForResult();
        const vectors = [...(await user.text()).matchAll(/"Values [12]":\s*"([^"]+)"/g)];
        const found = vectors.map(([, values]) => values.split(' ').map(Number));
        for (const [j, truth] of columnsOfMatrix(mixing).entries())
          expect(degreesBetween(found[j], truth)).toBeLessThan(3);
      });

      await test.step("a JPEG's colour profile is not applied", () => expectToIgnoreAProfile(user));

      await test.step('an ENVI cube gives its spectra', async () => {
        const { mixed, mixing } = await example('scene');
        await user.click('Unblend');
        await user.choose('Choose files', unzipped(await encoded('scene.zip', mixed, 'envi')));
        await user.sees('61 channels');
        await user.waitForResult();
        const spectra = columnsOf(await user.download('Spectra, as CSV'));
        for (const truth of columnsOfMatrix(mixing)) {
          expect(Math.min(...spectra.map((spectrum) => degreesBetween(spectrum, truth)))).toBeLessThan(5);
        }
      });

      await test.step('a table of signals gives the sources', async () => {
        const { mixed, sources } = await example('sounds');
        const rows = Array.from(mixed.channels[0], (_, t) => [t / 100, ...mixed.channels.map((channel) => channel[t])]);
        await user.click('Unblend');
        await user.choose('Choose files', [upload('signals.csv', [['time', ...mixed.names], ...rows].join('\n'))]);
        await user.sees('Test for independence');
        await user.waitForResult();
        expect(worstMatch(sources.channels, columnsOf(await user.download('Download CSV')))).toBeGreaterThan(0.99);
      });
    });

    test(
      'after one visit and a restart, the page and the lab work with the server gone',
      repeated,
      async ({ user }) => {
        const served = await serveFolder('dist/site');
        await user.visit(served.url);
        await expect.poll(() => user.evaluate(() => navigator.serviceWorker.controller?.state)).toBe('activated');
        await served.close();
        await user.comeBackTo(served.url);
        await expectToSeparatePictures(user);
        await user.click('Lab');
        await user.sees('Finished.');
        const table = (await user.download('Save CSV')).buffer.toString();
        expect(Number(/^Projection pursuit,([^,]+)/m.exec(table)?.[1])).toBeLessThan(-250);
      },
    );

    test('the single file works when it is opened from the disk', repeated, async ({ user }) => {
      await user.visit(pathToFileURL('dist/unblend.html').href);
      await expectToSeparatePictures(user);
      await separateNext(user, upload('photograph.jpg', pictureBytes('lossy-progressive.jpg')));
    });
  });
}
