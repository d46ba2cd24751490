// Given the same files and no settings, the page's model is the library's.
import { type ExampleName, example, fit, kinds, load, type OutputFormat } from 'unblend';
import { dyesIn, recorded, stack } from './dyes.ts';
import { drop, encoded, expect, modelOf, png, settled, test, type Upload } from './support.ts';

const drawn = (name: ExampleName, format: OutputFormat) => async () => [
  await encoded(`${name}.${format}`, (await example(name)).mixed, format),
];

const inputs: Record<string, () => Promise<Upload[]>> = {
  dyes: async () => [await stack('field.tif', recorded(dyesIn(1)))],
  'a slide': async () => [png('slide.png', (await example('stain')).mixed.channels, 600)],
  'a scene': drawn('scene', 'tiff'),
  spectra: drawn('spectra', 'csv'),
  sounds: drawn('sounds', 'wav'),
};

for (const [title, make] of Object.entries(inputs)) {
  test(`the page and the library agree on ${title}`, { tag: '@long' }, async ({ page, site }) => {
    const files = await make();
    const { model, report } = await fit(await load(files.map(({ name, buffer }) => new File([buffer], name))));
    await page.goto(site);
    await drop(page, files);
    await settled(page);
    await expect(page.getByRole('radio', { name: kinds.find(({ name }) => name === report.kind).label })).toBeChecked();
    // The page also names a dye after its channel.
    expect(await modelOf(page)).toEqual({
      ...model,
      ...(report.kind === 'fluorescence' && { sources: expect.any(Array) }),
    });
  });
}
