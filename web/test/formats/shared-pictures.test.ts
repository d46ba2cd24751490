// The public files, against what reference readers make of them.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { load, type Signals } from 'unblend';
import { publicData } from '../support/data.ts';
import { expect, test } from '../support/fixtures.ts';

interface Expected {
  shape: number[];
  /** A letter for each axis, as tifffile names them. */
  axes: string;
  note: string;
  sum: number;
  sha256_f64: string;
  sum_rgb?: number;
  sum_without_alpha?: number;
}

const address = (...parts: string[]): URL => pathToFileURL(publicData(...parts));

const sumOf = ({ channels }: Signals): number =>
  channels.flatMap((channel) => [...channel]).reduce((sum, value) => sum + value, 0);

/** The values in the file's own order, in which the channels are the axis C, S or I. */
function hashOf({ channels }: Signals, { shape, axes }: Expected): string {
  const at = axes.search(/[CSI]/);
  const run = shape.slice(at + 1).reduce((size, length) => size * length, 1);
  const values = new Float64Array(channels.length * channels[0].length);
  for (const [c, channel] of channels.entries()) {
    for (const [t, value] of channel.entries())
      values[(Math.floor(t / run) * channels.length + c) * run + (t % run)] = value;
  }
  return createHash('sha256').update(values).digest('hex');
}

test('every PNG and TIFF file reads to the values of pypng and tifffile', async () => {
  const all: Record<string, Expected> = JSON.parse(readFileSync(publicData('formats/expected.json'), 'utf8'));
  const pictures = Object.entries(all).filter(([name]) => /^(png|tiff)\//.test(name));
  expect(pictures.length).toBeGreaterThan(100);
  for (const [name, expected] of pictures) {
    const x = await load(address('formats', name));
    const check = expect.configure({ message: name, soft: true });
    check(x.shape?.slice(-2)).toEqual([...'YX'].map((letter) => expected.shape[expected.axes.indexOf(letter)]));
    if (expected.sum_rgb !== undefined) check((sumOf(x) * 3) / x.channels.length).toBe(expected.sum_rgb);
    else if (expected.sum_without_alpha !== undefined) check(sumOf(x)).toBe(expected.sum_without_alpha);
    else if (expected.note.includes('alpha')) {
      const whole = await load(address('formats', name), { keepAlpha: true });
      check(hashOf(whole, expected)).toBe(expected.sha256_f64);
      check(x.channels).toEqual(whole.channels.slice(0, -1));
      check(whole.channels.at(-1)?.every((alpha, t) => (alpha !== 0) === (x.mask?.[t] !== 0))).toBe(true);
    } else if (expected.note.includes('palette') && x.metadata?.colour) {
      // Each entry of the table must have become one colour. The values of colours are tested on made files.
      check(x.channels).toHaveLength(3);
    } else check(hashOf(x, expected)).toBe(expected.sha256_f64);
  }
});

test('the eight EXIF orientations give one picture, in Node and in a browser alike', async ({ library }) => {
  const difference = (a: ArrayLike<number>, b: ArrayLike<number>): number =>
    Array.from(a).reduce((sum, value, t) => sum + Math.abs(value - b[t]), 0) / a.length;
  const thinned = (x: Signals): number[] => [...x.channels[0].filter((_, t) => t % 101 === 0)];
  const upright = thinned(await load(address('formats/jpeg-exif/Portrait_1.jpg')));
  await library.setContent('<input type="file">');
  for (let orientation = 1; orientation <= 8; orientation++) {
    const path = publicData(`formats/jpeg-exif/Portrait_${orientation}.jpg`);
    await library.setInputFiles('input', path);
    const inBrowser = await library.evaluate(async () => {
      const { shape, channels } = await unblend.load(document.querySelector('input').files[0]);
      return { shape, red: [...channels[0].filter((_, t) => t % 101 === 0)] };
    });
    expect(inBrowser.shape).toEqual([1800, 1200]);
    // Each file shows its own number. A wrong turn would differ by dozens of levels.
    expect(difference(inBrowser.red, upright)).toBeLessThan(4);
    if (orientation === 6)
      expect(difference(inBrowser.red, thinned(await load(pathToFileURL(path))))).toBeLessThan(0.2);
  }
});

const sets: [folder: string, files: RegExp, channels: number, shape: number[]][] = [
  ['cells', /png$/, 3, [512, 512]],
  ['fingerprints', /^mixed-16bit/, 3, [560, 416]],
  ['five-dyes', /^mixture/, 28, [256, 256]],
  ['five-dyes', /^only-golgi/, 28, [256, 256]],
  ['portraits', /png$/, 4, [350, 275]],
  ['reflection', /png$/, 4, [600, 640]],
  ['show-through', /real1/, 2, [256, 256]],
  ['show-through', /real2/, 2, [256, 256]],
  ['stains', /^he/, 3, [1024, 1024]],
  ['stains', /^ihc/, 3, [512, 512]],
  ['three-dyes', /tif$/, 12, [512, 512]],
];

for (const [folder, pattern, channels, shape] of sets) {
  test(`the set ${folder} loads as it is: ${pattern.source}`, async () => {
    const names = readdirSync(publicData(folder)).filter((name) => pattern.test(name));
    const x = await load(names.toReversed().map((name) => address(folder, name)));
    expect([x.channels.length, x.shape, x.metadata?.files]).toEqual([channels, shape, names.toSorted()]);
  });
}

test('an LSM file gives its wavelengths and its pixel size', async () => {
  const { channelAxis, axes } = await load(address('five-dyes/mixture.lsm'));
  expect(channelAxis?.values?.slice(0, 2)).toEqual([422.809, 432.809]);
  expect(axes?.[1]).toEqual({ name: 'x', unit: 'µm', step: expect.closeTo(0.131788, 6) });
});
