// What outlasts a reload, and what happens where the browser will keep nothing.
import { example } from 'unblend';
import {
  button,
  card,
  downloaded,
  drop,
  encoded,
  expect,
  openSample,
  pick,
  settled,
  test,
  unzipped,
  upload,
} from './support.ts';

const pictures = async (name = 'mixed.tif') => encoded(name, (await example('pictures')).mixed, 'tiff');

const home = (page) => page.getByRole('link', { name: 'Unblend' }).click();

test('a reload brings back the edited result, and the same input is answered from the cache', async ({
  page,
  site,
}) => {
  await page.goto(site);
  await drop(page, [await pictures()]);
  await settled(page);
  await expect(card(page, 'Result')).not.toContainText('cache');
  await page.getByLabel('Picture 1 in Picture 2').fill('25');
  await page.keyboard.press('Enter');
  const before = await downloaded(button(page, 'Download TIFF'));
  const other = await page.context().newPage();
  await other.goto(site);
  await expect(async () => {
    await other.goto(`${site}index.html`);
    await button(other, 'mixed.tif').click();
    await expect(card(other, 'Result')).toContainText('edited by you', { timeout: 3000 });
  }).toPass();

  await page.reload();
  await settled(page);
  await expect(page.getByLabel('Picture 1 in Picture 2')).toHaveValue('25');
  expect((await downloaded(button(page, 'Download TIFF'))).buffer.equals(before.buffer)).toBe(true);
  await drop(page, [await pictures('again.tif')]);
  await expect(card(page, 'Result')).toContainText('came from this browser’s cache');
});

test('two tabs share a capped list, and clearing it spares the saved models', async ({ page, context, site }) => {
  const other = await context.newPage();
  await Promise.all([page.goto(site), other.goto(site)]);
  await openSample(page, 'Mixed pictures');
  await button(page, 'Save the model').click();
  await expect(card(other, 'Saved models')).toContainText('Mixed pictures');
  for (let i = 1; i <= 13; i++) {
    await drop(page, [upload(`table ${i}.csv`, 'a,b\n4,2\n1,3\n5,5\n9,7\n2,1\n')]);
    await expect(button(other, `table ${i}.csv`)).toBeVisible();
  }
  await expect(card(other, 'Recent results').getByRole('listitem')).toHaveCount(12);
  await expect(button(other, 'table 1.csv')).toHaveCount(0);
  await expect(card(other, 'Recent results')).toContainText(/\d kB of 250.0 MB/);

  await button(other, 'Clear').click();
  await expect(card(other, 'Recent results')).toHaveCount(0);
  await home(page);
  await expect(card(page, 'Recent results')).toHaveCount(0);
  await expect(card(page, 'Saved models')).toContainText('Mixed pictures');
  await openSample(page, 'Mixed pictures');
  await expect(card(page, 'Result')).not.toContainText('cache');
});

const refusals = {
  denied: (page) =>
    page.addInitScript(() => {
      const get = () => {
        throw new DOMException('Access is denied.', 'SecurityError');
      };
      Object.defineProperty(globalThis, 'indexedDB', { get });
      for (const name of ['storage', 'serviceWorker']) Object.defineProperty(navigator, name, { get });
    }),
  async full(page, site: string) {
    const devtools = await page.context().newCDPSession(page);
    await devtools.send('Storage.overrideQuotaForOrigin', { origin: new URL(site).origin, quotaSize: 1 });
  },
};

for (const [state, refuse] of Object.entries(refusals)) {
  test(`with storage ${state}, everything but remembering works, and the page says so`, async ({ page, site }) => {
    await refuse(page, site);
    await page.goto(site);
    await drop(page, [await pictures()]);
    await settled(page);
    await expect(card(page, 'Export')).toContainText('storage is full or denied');
    expect(JSON.parse((await downloaded(button(page, 'Save the model'))).buffer.toString()).mixing[1][0]).toBeCloseTo(
      0.5,
      4,
    );
    await pick(button(page, 'Apply to more files'), [await pictures('more.tif')]);
    await expect(card(page, 'More files')).toContainText('1 of 1 file separated.');
    const [, output] = unzipped(await downloaded(button(page, 'Download all')));
    expect(output.buffer.equals((await downloaded(button(page, 'Download TIFF'))).buffer)).toBe(true);
  });
}
