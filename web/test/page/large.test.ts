// A stack that the page never holds whole: it is viewed plane by plane, and its sources are streamed to disk.
import { mkdirSync, statSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { open } from 'unblend';
import { writeStack } from '../../bench/client/stack.ts';
import { button, card, expect, pick, settled, test, worstMatch } from './support.ts';

test(
  'a large stack goes to the file that the user picks, or else through a scratch file',
  { tag: '@long' },
  async ({ page, site }, testInfo) => {
    mkdirSync(testInfo.outputDir, { recursive: true });
    const path = testInfo.outputPath('stack.tif');
    const truth = writeStack(path, 3);
    await page.goto(site);
    await pick(button(page, 'Choose files'), [path]);
    await settled(page);
    await expect(card(page, 'Data')).toContainText('4 channels · 3 planes · 2048 × 2048');

    await page.evaluate(() => Object.assign(globalThis, { showSaveFilePicker: undefined }));
    const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Download TIFF').click()]);
    const last = await (await open(pathToFileURL(await download.path()))).read({ plane: 2 });
    expect(
      worstMatch(
        truth.channels,
        last.channels.map((values) => values.subarray(-16384)),
      ),
    ).toBeGreaterThan(0.9999);

    // No test can answer the browser's own dialogue, so this picker gives a file that only measures what it is sent.
    await page.evaluate(() => {
      let size = 0;
      const showSaveFilePicker = async ({ suggestedName }) => ({
        createWritable: async () =>
          new WritableStream({
            write(chunk) {
              size += chunk.length;
            },
            close: () => void Object.assign(globalThis, { saved: [suggestedName, size] }),
          }),
      });
      Object.assign(globalThis, { showSaveFilePicker });
    });
    await button(page, 'Download TIFF').click();
    const saved = await (await page.waitForFunction(() => globalThis.saved, null, { timeout: 60_000 })).jsonValue();
    expect(saved).toEqual(['stack-sources.tif', statSync(await download.path()).size]);
  },
);
