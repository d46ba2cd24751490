// Rectangles of a plane, and the sample of a whole slide.
import { mkdirSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { fit, open, type ReadOptions } from 'unblend';
import { stainVectors, writeSlide } from '../../bench/client/slide.ts';
import { degreesBetween } from '../page/support.ts';
import { expect, test } from '../support/fixtures.ts';

const fixture = (name: string) => pathToFileURL(`web/test/fixtures/${name}`);

const inputs: [name: string, options?: ReadOptions][] = [
  ['pictures/plain-deflate-tiles.tif'],
  ['pictures/plain-deflate-tiles.tif', { mirror: [0] }],
  ['pictures/plain-tiles-bigtiff.tif'],
  ['pictures/plain-strips.tif'],
  ['pictures/alpha.tif'],
  ['pictures/plain-colour.png'],
  ['microscopes/colour.svs'],
  ['microscopes/pyramid.tif', { level: 1 }],
  ['microscopes/gap.czi'],
  ['microscopes/stack-shards.zarr.zip'],
  ['microscopes/stack.nd2'],
];

test('a window at any step has the pixels that the whole plane has there', async () => {
  for (const [name, options] of inputs) {
    const dataset = await open(fixture(name), options);
    const plane = dataset.planes - 1;
    const whole = await dataset.read({ plane });
    const [rows = 0, columns = 0] = whole.shape ?? [];
    const run = (length: number) =>
      fc.tuple(fc.nat(length - 1), fc.nat(length - 1)).map(([a, b]) => [Math.min(a, b), Math.abs(a - b) + 1]);
    const agrees = fc.asyncProperty(
      run(columns),
      run(rows),
      fc.integer({ min: 1, max: 4 }),
      async ([left, width], [top, height], step) => {
        const part = await dataset.read({ plane, window: { left, top, width, height }, step });
        const kept = (first: number, length: number) =>
          Array.from({ length: Math.ceil(length / step) }, (_, i) => first + i * step);
        const places = kept(top, height).flatMap((y) => kept(left, width).map((x) => y * columns + x));
        expect(part.shape, name).toEqual([kept(top, height).length, kept(left, width).length]);
        expect(
          part.channels.map((values) => [...values].join()),
          name,
        ).toEqual(whole.channels.map((values) => places.map((t) => values[t]).join()));
        expect(
          places.map((_, i) => part.mask?.[i] ?? 1),
          name,
        ).toEqual(places.map((t) => whole.mask?.[t] ?? 1));
        expect(part.axes?.[1].step).toBe(whole.axes?.[1].step && whole.axes[1].step * step);
      },
    );
    await fc.assert(agrees, { seed: 1, numRuns: 12 });
  }
});

test('a window that the picture does not hold is refused', async () => {
  const dataset = await open(fixture('microscopes/colour.svs'));
  const window = { left: 1, top: 0, width: dataset.shape[1], height: 1 };
  await expect(dataset.read({ window })).rejects.toThrow(/reaches beyond the picture/);
  await expect(dataset.read({ window: { ...window, width: 0 } })).rejects.toMatchObject({ code: 'bad-option' });
  await expect((await open(fixture('arrays/i2.wav'))).read({ step: 2 })).rejects.toThrow(/one plane of a picture/);
});

test('a slide is sampled on each piece of its tissue and on its glass, and gives its stains', async ({
  playwright: _,
}, testInfo) => {
  mkdirSync(testInfo.outputDir, { recursive: true });
  const path = testInfo.outputPath('slide.svs');
  writeSlide(path, { width: 8192, height: 6144 });
  const sample = await (await open(pathToFileURL(path))).sample();
  const [count = 0, rows = 0, columns = 0] = sample.shape ?? [];
  // Nuclei take more than half of the red light. They cover a twelfth of the stroma and a third of the tumour.
  const tiles = Array.from({ length: count }, (_, i) => {
    const [red, green] = sample.channels.map((values) => values.subarray(i * rows * columns, (i + 1) * rows * columns));
    if (green.every((value) => value > 230)) return 'glass';
    return red.filter((value) => value < 130).length / red.length > 0.2 ? 'tumour' : 'stroma';
  });
  const shareOf = (kind: string) => tiles.filter((tile) => tile === kind).length / count;
  expect(shareOf('glass')).toBe(1 / 8);
  expect(Math.min(shareOf('stroma'), shareOf('tumour'))).toBeGreaterThan(0.3);

  const { model } = await fit(sample);
  expect(model.sources).toEqual(['Haematoxylin', 'Eosin']);
  for (const [j, vector] of stainVectors.entries()) {
    const found = model.mixing.map((row) => row[j]);
    // JPEG's coarse chroma moves the colours by a few degrees. The textbook's eosin is 11° from the drawn one.
    expect(degreesBetween([...vector], found)).toBeLessThan(6);
  }
});
