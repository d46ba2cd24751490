// Each public set is dropped as it is, is taken for the right kind, and is separated.
import { readdirSync } from 'node:fs';
import { publicData } from '../support/data.ts';
import { button, card, expect, pick, settled, test } from './support.ts';

const sets: [folder: string, files: RegExp, kind: string, summary: string][] = [
  ['fingerprints', /mixed-8bit/, 'Mixed pictures', '3 channels'],
  ['portraits', /png/, 'Mixed pictures', '4 channels · 275 × 350'],
  ['cells', /png/, 'Fluorescence', '3 channels'],
  ['five-dyes', /mixture/, 'Fluorescence', '28 channels'],
  ['three-dyes', /tif/, 'Fluorescence', '12 channels'],
  ['samson', /Samson\.mat/, 'Spectral image', '156 channels · 95 × 95'],
  ['raman', /mixtures/, 'Spectra', '21 channels'],
  ['stains', /ihc/, 'Stained slide', '3 channels · 512 × 512'],
  ['show-through', /real2/, 'Two sides of a page', '2 channels · 256 × 256'],
  ['reflection', /png/, 'Mixed pictures', '4 channels · 640 × 600'],
  ['foetal-ecg', /dat/, 'Signals', '8 channels · 2,500 samples'],
  ['speech', /^0_/, 'Signals', '4 channels'],
];

for (const [folder, files, kind, summary] of sets) {
  test(`${folder} opens as ${kind}`, { tag: '@long' }, async ({ page, site }) => {
    const paths = readdirSync(publicData(folder))
      .filter((name) => files.test(name))
      .map((name) => publicData(folder, name));
    await page.goto(site);
    await pick(button(page, 'Choose files'), paths);
    await settled(page);
    await expect(card(page, 'Data')).toContainText(summary);
    await expect(page.getByRole('radio', { name: kind })).toBeChecked();
  });
}

for (const [file, second] of Object.entries({ 'he.png': 'Eosin', 'ihc.png': 'DAB' })) {
  test(`the stains of ${file} are named haematoxylin and ${second}`, async ({ page, site }) => {
    await page.goto(site);
    await pick(button(page, 'Choose files'), [publicData('stains', file)]);
    await settled(page);
    for (const name of ['Haematoxylin', second]) await expect(card(page, 'Viewer')).toContainText(name);
  });
}
