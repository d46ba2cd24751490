import { readFile } from 'node:fs/promises';
import { AxeBuilder } from '@axe-core/playwright';
import type { Page } from '@playwright/test';
import { decode, encode } from 'fast-png';
import papa from 'papaparse';
import { example } from 'unblend';
import { drop, encoded } from '../page/support.ts';
import { expect, test } from '../support/fixtures.ts';

const finished = (page: Page) => expect(page.getByText('Finished.')).toBeVisible({ timeout: 90_000 });

async function visit(page: Page, address: string): Promise<void> {
  await page.goto(address);
  await finished(page);
}

async function saved(page: Page, button: string): Promise<Buffer> {
  const download = page.waitForEvent('download');
  await page.getByRole('button', { name: button }).click();
  return readFile(await (await download).path());
}

type Row = Record<string, string | number>;

const savedRows = async (page: Page): Promise<Row[]> =>
  papa.parse<Row>((await saved(page, 'Save CSV')).toString(), {
    header: true,
    dynamicTyping: true,
    skipEmptyLines: true,
  }).data;

/** One column of the rows that have all the given entries. There must be some. */
function column(rows: Row[], name: string, where: Row): number[] {
  const chosen = rows.filter((row) => Object.entries(where).every(([key, value]) => row[key] === value));
  expect(chosen, JSON.stringify(where)).not.toHaveLength(0);
  return chosen.map((row) => Number(row[name] ?? Number.NaN));
}

const worst = (rows: Row[], where: Row): number => Math.max(...column(rows, 'value', where));

const verdicts = (rows: Row[]) => rows.flatMap(({ verdict }) => verdict ?? []);

/** Every view, with settings that keep it short, and what its saved table must show. */
const views: Record<string, (rows: Row[]) => void> = {
  'mixer?correlation=0.7&methods=pp.fastica': (rows) => {
    expect(column(rows, 'M-SSE (dB)', { Method: 'Projection pursuit' })[0]).toBeLessThan(-250);
    expect(column(rows, 'M-SSE (dB)', { Method: 'FastICA' })[0]).toBeGreaterThan(-10);
  },
  'figure-1': (rows) => {
    const across = (point: string) => column(rows, 'x', { mapping: 'after', point }).sort();
    expect(across('found column')).toEqual(across('true column').map((x) => expect.closeTo(x, 9)));
  },
  'table-1?runs=1': (rows) => {
    for (const series of ['PP', 'ATGP-FIPPI', 'CAMNS-LP']) expect(worst(rows, { series })).toBeLessThan(-250);
    expect(worst(rows, { series: 'WPSDICA' })).toBeLessThan(-15);
  },
  'table-1-correlated?runs=1&samples=2000': (rows) => {
    expect(worst(rows, { series: 'PP' })).toBeLessThan(-250);
    expect(worst(rows, { series: 'WPSDICA' })).toBeGreaterThan(-10);
  },
  'figure-2?runs=1&samples=2000': (rows) => {
    expect(column(rows, 'runs with an answer', { panel: 'Median time (s)' })).toEqual(Array(25).fill(1));
  },
  'table-2?runs=1': (rows) => {
    for (const x of ['PP', 'ATGP-FIPPI', 'CAMNS-LP']) {
      expect(worst(rows, { x, series: 'Mean M-SSE (dB)' })).toBeLessThan(-250);
    }
  },
  'figure-3': (rows) => {
    expect(rows).toHaveLength(5);
    expect(column(rows, 'M-SSE (dB)', { Method: 'CAMNS-LP' })[0]).toBeLessThan(-15);
  },
  'table-3?runs=1': (rows) => {
    expect(column(rows, 'paper', { x: 'PP', series: 'Mean M-SSE (dB)' })).toEqual([-30.001]);
    expect(worst(rows, { x: 'CAMNS-LP', series: 'Mean M-SSE (dB)' })).toBeLessThan(-15);
  },
  'figure-4': (rows) => {
    const errors = (series: string) => column(rows, 'value', { panel: 'Mean M-SSE (dB)', series });
    expect(column(rows, 'runs with an answer', { panel: 'Mean M-SSE (dB)' })).toEqual(Array(28).fill(5));
    for (const series of ['PP', 'ATGP-FIPPI', 'CAMNS-LP']) {
      for (const [i, error] of errors(series).entries()) expect(errors('auto')[i], series).toBeLessThan(error);
    }
  },
  'bandwidth?runs=2': (rows) => {
    const widths = column(rows, 'value', { series: 'Cauchy' });
    expect(widths).toEqual(widths.toSorted((a, b) => b - a));
    expect(worst(rows, { series: 'Gaussian, by formula', x: 0.7 })).toBeGreaterThan(0.8);
    expect(worst(rows, { series: 'Gaussian, by formula', x: 10 })).toBeLessThan(0.2);
  },
  'bias?runs=1': (rows) => {
    expect(worst(rows, { series: 'Mutual information Î', x: 30_000 })).toBeLessThan(0.002);
    expect(worst(rows, { series: 'Reduced criterion Ĉ', x: 30_000 })).toBeGreaterThan(0.1);
  },
  'landscape-2': (rows) => {
    const ends = ['end 1', 'end 2'].flatMap((point) => ['a', 'b'].flatMap((axis) => column(rows, axis, { point })));
    expect(ends).toEqual([0.414, -0.414, -2.414, 2.414].map((want) => expect.closeTo(want, 1)));
  },
  'landscape-3': (rows) => expect(verdicts(rows)).toEqual(['Global minimum', 'Local minimum', 'Local minimum']),
  'landscape-4': (rows) => expect(Math.abs(column(rows, 'λ', { point: 'end 1' })[0] - 3)).toBeLessThan(0.5),
};

for (const [view, check] of Object.entries(views)) {
  test(`the view ${view} shows what it says, and fits a phone`, { tag: '@long' }, async ({ page, site }) => {
    const errors: Error[] = [];
    page.on('pageerror', (error) => errors.push(error));
    await page.setViewportSize({ width: 390, height: 800 });
    await visit(page, `${site}#lab/${view}`);
    check(await savedRows(page));
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(390);
    expect(errors).toEqual([]);
  });
}

test('the list of views is the list that is tested', async ({ page, site }) => {
  await page.goto(`${site}#lab/none`);
  await expect(page.getByText('The Lab has no such view')).toBeVisible();
  const links = page.getByRole('navigation', { name: 'Lab' }).getByRole('link');
  const listed = await links.evaluateAll((all) => all.map((link) => link.getAttribute('href')));
  expect(listed).toEqual(Object.keys(views).map((view) => `#lab/${view.split('?')[0]}`));
});

for (const view of ['mixer?methods=pp', 'table-1?runs=1&samples=200', 'landscape-2?samples=200']) {
  test(`the view ${view} passes axe, in light and dark`, { tag: '@long' }, async ({ page, site }) => {
    await visit(page, `${site}#lab/${view}`);
    expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
    await page.emulateMedia({ colorScheme: 'dark' });
    expect((await new AxeBuilder({ page }).withRules('color-contrast').analyze()).violations).toEqual([]);
  });
}

test('a click or the keyboard starts a descent, and a link gives the same numbers', async ({ page, site, browser }) => {
  await visit(page, `${site}#lab/landscape-3?samples=1000`);
  await page.getByRole('button', { name: 'Clear the paths' }).click();
  const descents = page.getByRole('region', { name: 'Descents' }).getByRole('row');
  await expect(descents).toHaveCount(0);
  const map = page.locator('.u-over');
  const { width, height } = await map.boundingBox();
  await map.click({ position: { x: 0.8 * width, y: 0.1 * height } });
  await expect(descents.nth(1)).toContainText('Global minimum');
  await page.getByLabel('Start at θ').selectText();
  for (const coordinate of ['-8', '-2.1']) {
    await page.keyboard.type(coordinate);
    await page.keyboard.press('Tab');
  }
  await page.keyboard.press('Enter');
  await expect(descents.nth(2)).toContainText('Local minimum');
  await finished(page);

  await page.getByRole('button', { name: 'Copy link' }).click();
  const student = await browser.newPage();
  await visit(student, await page.getByLabel('This link gives the same numbers').inputValue());
  expect(await savedRows(student)).toEqual(await savedRows(page));
  await student.close();
});

/** Chooses grey pictures of stripes, named a.png, b.png and so on, which differ in width. */
function choosePictures(page: Page, count: number): Promise<void> {
  const files = [7, 11, 13, 17].slice(0, count).map((period, i) => {
    const width = 60 - 10 * (i % 2);
    const data = Uint8Array.from({ length: width * 40 }, (_, t) => ((t % period) * 250) / period);
    const buffer = Buffer.from(encode({ width, height: 40, channels: 1, data }));
    return { name: `${'abcd'[i]}.png`, mimeType: 'image/png', buffer };
  });
  return page.locator('.lab input[type=file]').setInputFiles(files);
}

test('the mixer takes your own pictures and your own matrix, and saves a picture', async ({ page, site }) => {
  await page.goto(`${site}#lab/mixer?methods=pp&purity=0`);
  await page.getByLabel('Sources', { exact: true }).selectOption('own');
  await expect(page.getByRole('alert')).toContainText('Choose from 2 to 8 picture files');
  await choosePictures(page, 2);
  await finished(page);
  await expect(page.getByRole('figure')).toHaveCount(6);
  expect((await savedRows(page))[0]['M-SSE (dB)']).toBeLessThan(-250);
  const { data } = decode(await saved(page, 'Save picture'));
  expect(data.filter((value) => value < 128).length / data.length).toBeGreaterThan(0.05);

  for (const source of [1, 2]) await page.getByLabel(`Source ${source} in mixture 2`).fill('0');
  await page.keyboard.press('Tab');
  await expect(page.getByRole('region', { name: 'Scores' })).toContainText('No answer.');
});

test('a table fills in as it runs, and can be stopped and run again', async ({ page, site }) => {
  await page.goto(`${site}#lab/bias?runs=10000`);
  await expect(page.getByRole('cell').first()).toHaveText(/\d/);
  await page.getByRole('button', { name: 'Cancel' }).click();
  await expect(page.getByText('Stopped before the end.')).toBeVisible();
  await page.getByLabel('Runs').fill('1');
  await page.keyboard.press('Tab');
  await finished(page);
});

test('a damaged link says what is wrong, and can be reset', async ({ page, site }) => {
  await page.goto(`${site}#lab/figure-1?v=99&samples=3`);
  await expect(page.getByText('settings that this release does not know')).toBeVisible();
  await expect(page.getByRole('alert')).toContainText('The number of samples is 3');
  await page.getByRole('link', { name: 'Reset the settings' }).click();
  await finished(page);
});

test('a number that is being typed outlasts the results that come in meanwhile', async ({ page, site }) => {
  await visit(page, `${site}#lab/mixer?methods=pp&mixing=2_1_1*1_2_1*1_1_2`);
  const box = page.getByLabel('Source 1 in mixture 2');
  await box.fill('');
  await box.pressSequentially('-1.0');
  // A click from a script leaves the focus in the box, and draws the view again.
  await page.getByRole('checkbox', { name: 'FastICA' }).evaluate((input: HTMLInputElement) => input.click());
  await expect(page.getByRole('region', { name: 'Scores' })).toContainText('FastICA');
  await box.pressSequentially('5');
  await box.press('Tab');
  await expect(box).toHaveValue('-1.05');
  expect(page.url()).toContain('-1.05');
});

const results = (page: Page) => page.getByRole('region', { name: 'Results' });

test('your own pictures are named wherever they are used, and in both exports', async ({ page, site }) => {
  await page.goto(`${site}#lab/table-2?runs=1&sources=own`);
  await choosePictures(page, 2);
  await finished(page);
  await page.getByRole('link', { name: 'Table III' }).click();
  await page.getByLabel('Sources', { exact: true }).selectOption('own');
  await expect(page.getByRole('region', { name: 'Settings' })).toContainText('a.png, b.png');
  await finished(page);
  await expect(results(page)).toContainText('Sources: a.png, b.png');
  for (const row of await savedRows(page)) expect(row.settings).toContain('Sources: a.png, b.png');
});

test('the exports of a cancelled experiment say how many runs they hold', async ({ page, site }) => {
  await page.goto(`${site}#lab/bias?runs=10000`);
  await expect(page.getByRole('cell').last()).toHaveText(/\d/);
  await page.getByRole('button', { name: 'Cancel' }).click();
  const rows = await savedRows(page);
  const counts = column(rows, 'runs with an answer', {});
  const made = [...new Set([Math.min(...counts), Math.max(...counts)])].join(' to ');
  for (const caption of [await results(page).innerText(), rows[0].settings]) {
    expect(caption).toContain(`Runs: ${made} of 10000`);
    expect(caption).toContain('Incomplete');
  }
});

test('a cancelled descent is not called finished, and can be run again', async ({ page, site }) => {
  await visit(page, `${site}#lab/landscape-3?samples=300&starts=`);
  // Cancel is pressed as soon as it appears, which is before any worker can have answered.
  await page.evaluate(() => {
    const watcher = new MutationObserver(() => {
      const cancel = [...document.querySelectorAll('button')].find(({ textContent }) => textContent === 'Cancel');
      if (cancel) watcher.disconnect();
      cancel?.click();
    });
    watcher.observe(document.body, { childList: true, subtree: true });
  });
  await page.getByRole('button', { name: 'Descend' }).click();
  await expect(page.getByText('Stopped before the end.')).toBeVisible();
  await page.getByRole('button', { name: 'Run again' }).click();
  await finished(page);
  expect(verdicts(await savedRows(page))).toHaveLength(1);
});

test('a descent that ends on the edge of the map is no minimum, even if the test passes it', async ({ page, site }) => {
  // The true λ is just below the map, whose least is 1.
  await visit(page, `${site}#lab/landscape-4?distortion=0.8&samples=500&starts=22_1.5`);
  const rows = await savedRows(page);
  expect(column(rows, 'λ', { point: 'end 1' })).toEqual([1]);
  expect(column(rows, 'p-value', { point: 'end 1' })[0]).toBeGreaterThan(0.05);
  expect(verdicts(rows)).toEqual(['Stopped at the edge']);
});

test("Figure 3 keeps the paper's matrix for any four sources, and says when it has another", async ({ page, site }) => {
  await visit(page, `${site}#lab/figure-3?methods=pp`);
  const sources = page.getByLabel('Sources', { exact: true });
  await sources.selectOption('prints');
  await expect(results(page)).toContainText('Mixing matrix: random');
  await expect(page.getByRole('figure')).toHaveCount(9);
  await sources.selectOption('own');
  await choosePictures(page, 4);
  await expect(results(page)).toContainText("Mixing matrix: the paper's");
  await expect(page.getByLabel('Source 1 in mixture 1')).toHaveValue('1.85');
});

for (const width of [390, 1200]) {
  test(`at ${width} px, the first click after typing reaches Copy link`, async ({ page, site }) => {
    await page.setViewportSize({ width, height: 700 });
    for (const view of ['figure-1', 'mixer', 'figure-1?v=99']) {
      await page.goto('about:blank');
      await visit(page, `${site}#lab/${view}`);
      await page.getByLabel('Seed').fill('7');
      // A person holds the button down for a moment, in which the new seed is taken and the view is drawn again.
      await page.getByRole('button', { name: 'Copy link' }).click({ delay: 120 });
      await expect(page.getByLabel('This link gives the same numbers')).toHaveValue(/seed=7/);
    }
  });
}

test('Table I is whole at any width of a desktop', async ({ page, site }) => {
  await visit(page, `${site}#lab/table-1?runs=1&samples=200`);
  const table = page.getByRole('region', { name: /^Table:/ });
  for (const width of [1000, 1200, 1280, 1600]) {
    await page.setViewportSize({ width, height: 800 });
    await expect.poll(() => table.evaluate((box) => box.scrollWidth - box.clientWidth), `${width} px`).toBe(0);
  }
});

test('no label of the bias chart is cut off by its edge', async ({ page, site }) => {
  await page.addInitScript(() => {
    const { fillText } = CanvasRenderingContext2D.prototype;
    globalThis.margins = {};
    CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
      globalThis.margins[text] = this.canvas.width - x - this.measureText(text).actualBoundingBoxRight;
      fillText.call(this, text, x, y);
    };
  });
  await visit(page, `${site}#lab/bias?runs=1&samples=200`);
  await expect.poll(() => page.evaluate(() => globalThis.margins['100000'])).toBeGreaterThanOrEqual(0);
});

test('a file that is being read does not take the user out of the lab', async ({ page, site, context }) => {
  // No file can be read until the workers' scripts are let through.
  let letThrough = () => {};
  const allowed = new Promise<void>((resolve) => (letThrough = resolve));
  await context.route('**/lib-*/*.js', (route) => allowed.then(() => route.continue()));
  await page.goto(site);
  await drop(page, [await encoded('mixed.tif', (await example('pictures')).mixed, 'tiff')]);
  await page.getByRole('link', { name: 'Lab' }).click();
  await expect(page.getByRole('heading', { name: 'Lab', exact: true })).toBeVisible();
  letThrough();
  await finished(page);
  await expect(page.getByRole('complementary', { name: 'Messages' })).toBeEmpty();
  expect(page.url()).toContain('#lab');
  await page.goBack();
  await expect(page.getByText('mixed.tif').first()).toBeVisible();
});
