// What release 0.1.0 stored opens whole. The fixture is a dump of the database that its page wrote.
import { readFileSync } from 'node:fs';
import type { Page } from '@playwright/test';
import {
  button,
  card,
  downloaded,
  drop,
  expect,
  home,
  modelOf,
  pick,
  readTiff,
  settled,
  test,
  unzipped,
  upload,
} from './support.ts';

const dump = JSON.parse(readFileSync('web/test/fixtures/page-store-v1.json', 'utf8'));
const records = dump.stores.results.map(([, record]) => record);
const filesOf = (name: string) =>
  dump.stores.files
    .find(([, files]) => files[0]?.name === name)[1]
    .map((file) => upload(file.name, Buffer.from(file.base64, 'base64')));

async function fillDatabase(page: Page): Promise<void> {
  await page.evaluate(async ({ version, stores }) => {
    const toFile = ({ name, base64, lastModified }) =>
      new File([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))], name, { lastModified });
    const opening = indexedDB.open('unblend-page', version);
    opening.onupgradeneeded = () => {
      for (const name of Object.keys(stores)) {
        const store = opening.result.createObjectStore(name);
        for (const [key, value] of stores[name]) store.put(name === 'files' ? value.map(toFile) : value, key);
      }
    };
    await new Promise((done) => opening.addEventListener('success', done));
    opening.result.close();
  }, dump);
}

test.beforeEach(async ({ page, site }) => {
  await page.goto(`${site}blank.html`);
  await fillDatabase(page);
  await page.goto(site);
});

const labels = {
  fluorescence: 'Fluorescence',
  stain: 'Stained slide',
  spectral: 'Spectral image',
  photo: 'Photographs',
  page: 'Two sides of a page',
  pictures: 'Mixed pictures',
  spectra: 'Spectra',
  signals: 'Signals',
};

test('a result of every kind opens with its model unchanged', async ({ page }) => {
  expect(records.map(({ settings }) => settings.kind).sort()).toEqual(Object.keys(labels).sort());
  for (const { origin, settings, result } of records) {
    await button(card(page, 'Recent results'), origin.name).click();
    await settled(page);
    await expect(page.getByRole('radio', { name: labels[settings.kind] })).toBeChecked();
    expect(await modelOf(page)).toEqual(result.model);
    await home(page);
  }
});

test('its control, name and correction outlast a new fit', async ({ page }) => {
  await button(page, 'cell_ch0.png').click();
  await expect(card(page, 'Result')).toContainText('edited by you');
  await page.getByText('Method and model').click();
  await page.getByLabel('Amounts').selectOption('nonnegative');
  await settled(page);
  const { sources, mixing, amounts } = await modelOf(page);
  expect({ sources, amounts }).toEqual({ sources: ['nuclei_ch0', 'Tubulin'], amounts: 'nonnegative' });
  expect(mixing[0][1]).toBe(0.125);
  expect(mixing[1][0]).toBeCloseTo(0.27977, 5);
});

test('a page’s saved model and its file still mirror the back, and the model can be renamed', async ({ page }) => {
  await button(page, 'side 1.png').click();
  await settled(page);
  const sources = await downloaded(button(page, 'Sources, as TIFF'));
  await home(page);
  const saved = card(page, 'Saved models').getByRole('listitem').first();
  await saved.getByLabel('Name of the model').fill('Ledger');
  const file = await downloaded(button(saved, 'Download'));
  await page.reload();
  await expect(saved.getByLabel('Name of the model')).toHaveValue('Ledger');

  const scans = filesOf('side 1.png').map((scan) => ({ ...scan, name: scan.name.replace('side', 'leaf') }));
  await pick(button(saved, 'Apply to files'), scans);
  const [, output] = unzipped(await downloaded(button(page, 'Download all')));
  // Only a file from the workspace has the viewer's colours and ranges.
  expect(await readTiff(output, 2)).toEqual(await readTiff(sources, 2));

  await drop(page, [file, ...scans]);
  await settled(page);
  expect((await downloaded(button(page, 'Sources, as TIFF'))).buffer.equals(sources.buffer)).toBe(true);
});
