// What outlasts a reload, and what happens where the browser will keep nothing.
import { example } from 'unblend';
import {
  answer,
  button,
  card,
  downloaded,
  drop,
  encoded,
  enter,
  expect,
  home,
  openSample,
  pick,
  settled,
  test,
  unzipped,
  upload,
} from './support.ts';

const pictures = async (name = 'mixed.tif') => encoded(name, (await example('pictures')).mixed, 'tiff');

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
  await page.getByText('Method and model').click();
  await button(page, 'Start afresh').click();
  await expect(card(page, 'Result')).toContainText('came from this browser’s cache');
  await expect(card(page, 'Result')).not.toContainText('edited by you');
  await button(page, 'Undo').click();
  await expect(page.getByLabel('Picture 1 in Picture 2')).toHaveValue('25');
});

test('two tabs share a capped list, and clearing it spares the saved models', { tag: '@long' }, async ({
  page,
  context,
  site,
}) => {
  const other = await context.newPage();
  await Promise.all([page.goto(site), other.goto(site)]);
  await openSample(page, 'Mixed pictures');
  await button(page, 'Save the model').click();
  await expect(other.getByLabel('Name of the model')).toHaveValue('Mixed pictures');
  for (let i = 1; i <= 13; i++) {
    await drop(page, [upload(`table ${i}.csv`, 'a,b\n4,2\n1,3\n5,5\n9,7\n2,1\n')]);
    await expect(button(other, `table ${i}.csv`)).toBeVisible();
  }
  await expect(card(other, 'Recent results').getByRole('listitem')).toHaveCount(12);
  await expect(button(other, 'table 1.csv')).toHaveCount(0);
  await expect(card(other, 'Recent results')).toContainText(/\d kB of 250.0 MB/);

  other.once('dialog', (dialog) => dialog.accept());
  await button(other, 'Clear').click();
  await expect(card(other, 'Recent results')).toHaveCount(0);
  await home(page);
  await expect(card(page, 'Recent results')).toHaveCount(0);
  await expect(page.getByLabel('Name of the model')).toHaveValue('Mixed pictures');
  await openSample(page, 'Mixed pictures');
  await expect(card(page, 'Result')).not.toContainText('cache');
});

test.use({ serviceWorkers: 'allow' });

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
    await expect(card(page, 'More files')).toContainText('1 of 1 recording separated.');
    const [, output] = unzipped(await downloaded(button(page, 'Download all')));
    expect(output.buffer.equals((await downloaded(button(page, 'Download TIFF'))).buffer)).toBe(true);
  });
}

test('Clear asks first, and removes the files even if the cache of fits cannot be emptied', async ({ page, site }) => {
  const stored = () =>
    page.evaluate(async () => {
      const answered = (request: IDBRequest) =>
        new Promise((done) => request.addEventListener('success', done)).then(() => request.result);
      const database = await answered(indexedDB.open('unblend-page'));
      return Promise.all(
        ['files', 'results'].map((name) => answered(database.transaction(name).objectStore(name).count())),
      );
    });
  await page.goto(site);
  await drop(page, [await pictures()]);
  await settled(page);
  await home(page);
  // With no worker, the library can do nothing at all.
  await page.addInitScript(() => Object.assign(globalThis, { Worker: undefined }));
  await page.reload();
  await Promise.all([answer(page, false), button(page, 'Clear').click()]);
  expect(await stored()).toEqual([1, 1]);
  await Promise.all([answer(page, true), button(page, 'Clear').click()]);
  await expect(page.getByRole('alert')).toContainText('Your files and results were removed');
  expect(await stored()).toEqual([0, 0]);
});

test('the browser is asked to keep its storage once there is work of the user’s own in it', async ({ page, site }) => {
  await page.addInitScript(() => {
    navigator.storage.persist = async () => Object.assign(globalThis, { asked: true }).asked;
  });
  await page.goto(site);
  await openSample(page, 'Mixed pictures');
  expect(await page.evaluate('globalThis.asked')).toBeUndefined();
  await enter(page.getByLabel('Name of source 1'), 'Boat');
  await page.waitForFunction(() => globalThis.asked);
});
