// What outlasts closing the whole browser.
import { writeFile } from 'node:fs/promises';
import type { Page } from '@playwright/test';
import { launchOptions } from '../../harness/browser.ts';
import { controlOf, dyesIn, recorded, stack } from './dyes.ts';
import {
  button,
  card,
  correlation,
  downloaded,
  enter,
  expect,
  modelOf,
  pick,
  readTiff,
  settled,
  test,
  unzipped,
} from './support.ts';

test(
  'the files, the work on them, a saved model and a batch are all there after a restart',
  { tag: '@long' },
  async ({ playwright, browserName, site }, testInfo) => {
    async function visit<T>(use: (page: Page) => Promise<T>): Promise<T> {
      const browser = await playwright[browserName].launchPersistentContext(testInfo.outputPath('profile'), {
        ...launchOptions,
        serviceWorkers: 'allow',
      });
      try {
        const page = await browser.newPage();
        await page.goto(site);
        return await use(page);
      } finally {
        await browser.close();
      }
    }
    const path = testInfo.outputPath('field.tif');
    await writeFile(path, (await stack('field.tif', recorded(dyesIn(1)))).buffer);

    const model = await visit(async (page) => {
      await pick(button(page, 'Choose files'), [path]);
      await settled(page);
      await pick(button(page, 'Add a control'), [await stack('nuclei.tif', controlOf([1, 0.3, 0.05]))]);
      await expect(card(page, 'Result')).toContainText('nuclei is known');
      await settled(page);
      await enter(page.getByLabel('Name of source 2'), 'Tubulin');
      await enter(page.getByLabel('Tubulin in RFP'), '26');
      await pick(button(page, 'Apply to more files'), [await stack('next.tif', recorded(dyesIn(2)))]);
      await expect(button(page, 'Download all')).toBeEnabled();
      const saved = await modelOf(page);
      await page.getByLabel('Name of the model').waitFor();
      return saved;
    });
    // The page must have kept a copy, and not just the file's place.
    await writeFile(path, '');

    await visit(async (page) => {
      await expect(page.getByLabel('Name of the model')).toHaveValue('field');
      const [, output] = unzipped(await downloaded(button(page, 'Download all')));
      expect(correlation((await readTiff(output, 3)).channels[1], dyesIn(2)[1])).toBeGreaterThan(0.995);
      await button(card(page, 'Recent results'), 'field.tif').click();
      await settled(page);
      await expect(card(page, 'Result')).toContainText('nuclei is known');
      expect(await modelOf(page)).toEqual(model);
    });
  },
);
