// The scripts for Fiji and QuPath, run through those programs' formulas, and picking white.
import type { Page } from '@playwright/test';
import { example, load, type Signals } from 'unblend';
import { publicData } from '../support/data.ts';
import {
  button,
  card,
  correlation,
  downloaded,
  drop,
  encoded,
  enter,
  expect,
  fromDisk,
  modelOf,
  png,
  readTiff,
  settled,
  test,
  type Upload,
} from './support.ts';

test.beforeEach(({ page, site }) => page.goto(site));

const cross = ([a, b, c]: number[], [x, y, z]: number[]) => [b * z - c * y, c * x - a * z, a * y - b * x];
const dot = (a: number[], b: number[]) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const unit = (vector: number[]) => vector.map((entry) => entry / Math.hypot(...vector));

/** The amounts of the first two of three stains, by Cramer's rule, from each pixel's absorbances. */
function deconvolved({ channels }: Signals, vectors: number[][], absorbance: (value: number, c: number) => number) {
  const [a, b, c] = vectors.map(unit);
  return [cross(b, c), cross(c, a)].map((row) =>
    Float64Array.from(
      channels[0],
      (_, t) =>
        dot(
          row,
          channels.map((values, k) => absorbance(values[t], k)),
        ) / dot(a, cross(b, c)),
    ),
  );
}

/** Fiji's Colour Deconvolution, after the macro's own steps. It fills a third vector of zeros as that plugin does. */
function inFiji(slide: Signals, macro: string) {
  const gains = [...macro.matchAll(/v=round\(v\*([\d.]+)\)-1 slice/g)].map(([, gain]) => +gain);
  const vectors = [1, 2, 3].map((j) => [...'rgb'].map((primary) => +macro.match(`\\[${primary}${j}\\]=([-\\d.]+)`)[1]));
  if (vectors[2].every((entry) => entry === 0)) {
    vectors[2] = [0, 1, 2].map((c) => Math.sqrt(Math.max(0, 1 - vectors[0][c] ** 2 - vectors[1][c] ** 2)));
  }
  const scaled = (value: number, c: number) =>
    gains[c] ? Math.min(Math.max(Math.round(value * gains[c]) - 1, 0), 255) : value;
  return deconvolved(slide, vectors, (value, c) => -Math.log10((scaled(value, c) + 1) / 255));
}

/** QuPath takes the cross product for the residual, and absorbances of at least 0 against its background. */
function inQuPath(slide: Signals, script: string) {
  const stains = JSON.parse(script.match(/Stains\('(.*)'\)/)[1]);
  const [first, second, white] = ['Values 1', 'Values 2', 'Background'].map((key) =>
    stains[key].split(' ').map(Number),
  );
  return deconvolved(slide, [first, second, cross(first, second)], (value, c) =>
    Math.max(0, -Math.log10(Math.max(value, 1) / white[c])),
  );
}

const scriptFor = (page: Page, program: string) =>
  page
    .locator('.copyable', { has: button(page, `Copy for ${program}`) })
    .locator('code')
    .textContent();

const sum = (values: ArrayLike<number>) => Array.from(values).reduce((total, value) => total + Math.max(value, 0), 0);

async function drawnSlide(): Promise<Upload> {
  // A warm lamp puts white far from 255.
  const { channels } = (await example('stain')).mixed;
  return png(
    'slide.png',
    channels.map((values, c) => Float64Array.from(values, (value) => value * [0.95, 0.85, 0.8][c])),
    600,
  );
}

const slides: [string, () => Promise<Upload>, string][] = [
  ['a drawn slide', drawnSlide, 'BRIGHTFIELD_H_E'],
  ['he.png', () => fromDisk(publicData('stains', 'he.png')), 'BRIGHTFIELD_H_E'],
  ['ihc.png', () => fromDisk(publicData('stains', 'ihc.png')), 'BRIGHTFIELD_H_DAB'],
];

for (const [title, make, type] of slides) {
  test(`Fiji and QuPath find the page’s stains in ${title}`, async ({ page }) => {
    const file = await make();
    const slide = await load(new File([file.buffer], file.name));
    await drop(page, [file]);
    await settled(page);
    await page.getByLabel('Stains', { exact: true }).selectOption('2');
    await expect(card(page, 'Result')).toContainText('2 stains,');
    await settled(page);
    const { channels } = await readTiff(await downloaded(button(page, 'Download TIFF')), 2);
    const { mixing, sources } = await modelOf(page);
    // The page's amounts are for vectors with a peak of 1, and the other programs' for unit length.
    const ours = channels.map((amounts, j) =>
      amounts.map((amount) => amount * Math.hypot(...mixing.map((row) => row[j]))),
    );
    const [macro, script] = [await scriptFor(page, 'Fiji'), await scriptFor(page, 'QuPath')];
    const quPathOrder = sources[0] === 'Haematoxylin' ? [0, 1] : [1, 0];
    const quPath = inQuPath(slide, script);
    for (const theirs of [inFiji(slide, macro), quPathOrder.map((j) => quPath[j])]) {
      for (const j of [0, 1]) {
        expect(
          correlation(
            ours[j],
            theirs[j].map((amount) => Math.max(amount, 0)),
          ),
        ).toBeGreaterThan(0.99);
        expect(Math.abs(sum(theirs[j]) / sum(ours[j]) - 1)).toBeLessThan(0.05);
      }
    }
    expect(script).toMatch(new RegExp(`^setImageType\\('${type}'\\);\\nsetColorDeconvolutionStains`));
  });
}

test('no script is offered for one stain, an empty vector, linear values, or a picture from 0 to 1', async ({
  page,
}) => {
  const scripts = page.getByRole('button', { name: /^Copy for/ });
  await drop(page, [await drawnSlide()]);
  await expect(scripts).toHaveCount(2);
  await page.getByLabel('Stains', { exact: true }).selectOption('1');
  await expect(card(page, 'Result')).toContainText('1 stain,');
  await expect(scripts).toHaveCount(0);
  await button(page, 'Undo').click();
  for (const primary of ['Red', 'Green', 'Blue']) await enter(page.getByLabel(`Eosin in ${primary}`), '0');
  await expect(scripts).toHaveCount(0);
  await button(page, 'Back to the fit').click();
  await expect(scripts).toHaveCount(2);
  await page.getByText('Method and model').click();
  await page.getByLabel('Stored values').selectOption('linear');
  await expect(scripts).toHaveCount(0);

  const { mixed } = await example('stain');
  const channels = mixed.channels.map((values) => Float32Array.from(values, (value) => value / 255));
  await drop(page, [await encoded('unit.tif', { ...mixed, channels }, 'tiff')]);
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('unit.tif');
  await page.getByRole('radio', { name: 'Stained slide' }).check();
  await settled(page);
  await expect(card(page, 'Stain vectors')).toBeVisible();
  await expect(scripts).toHaveCount(0);
});

test('tissue is refused as white, and picking glass keeps the names', async ({ page }) => {
  await drop(page, [await drawnSlide()]);
  await settled(page);
  await enter(page.getByLabel('Name of source 1'), 'Nuclei');
  const picture = page.getByRole('application', { name: 'Before: Picture' });
  await button(page, 'Pick white').click();
  await picture.click();
  await expect(page.getByRole('alert')).toContainText('That place is not blank glass');
  await button(page, 'Pick white').click();
  await picture.click({ position: { x: 12, y: 12 } });
  await expect(card(page, 'Result')).toContainText('White is');
  await settled(page);
  await expect(page.getByLabel('Name of source 1')).toHaveValue('Nuclei');
});
