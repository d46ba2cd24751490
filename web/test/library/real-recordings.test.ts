// The corrections and joint fits on the public data.
import { readFileSync } from 'node:fs';
import { expect, test } from '@playwright/test';
import { fit, type Kind, load, type Model, type Signals, separate } from 'unblend';
import { random } from '../../harness/mixtures.ts';
import { publicData } from '../support/data.ts';
import { correlation, drawn, largestGap } from '../support/scenes.ts';

const fileOf = (folder: string, name: string): File => new File([readFileSync(publicData(folder, name))], name);

type Motion = (x: number, y: number) => [number, number];

/** 20 pixels in any direction, 2° either way, and a perspective that changes the scale by up to `tilt` from edge to edge. */
function motionOf(seed: number, [height, width]: number[], tilt: number): Motion {
  const next = random(7919 * seed);
  const [direction, turn] = [2 * Math.PI * next(), ((seed % 2 ? 2 : -2) * Math.PI) / 180];
  const [across, down] = [(tilt * (2 * next() - 1)) / width, (tilt * (2 * next() - 1)) / height];
  return (x, y) => {
    const [u, v] = [x - width / 2, y - height / 2];
    const scale = 1 + across * u + down * v;
    return [
      width / 2 + (u * Math.cos(turn) - v * Math.sin(turn) + 20 * Math.cos(direction)) / scale,
      height / 2 + (u * Math.sin(turn) + v * Math.cos(turn) + 20 * Math.sin(direction)) / scale,
    ];
  };
}

const sinc = (x: number): number => (x === 0 ? 1 : Math.sin(Math.PI * x) / (Math.PI * x));
const taps = [-2, -1, 0, 1, 2, 3];
function lanczos(place: number): number[] {
  const weights = taps.map((tap) => sinc(tap - (place % 1)) * sinc((tap - (place % 1)) / 3));
  const total = weights.reduce((sum, weight) => sum + weight);
  return weights.map((weight) => weight / total);
}

/** The picture as read through `motion`, with `outside` where that leaves it. */
function moved(picture: ArrayLike<number>, [height, width]: number[], motion: Motion, outside: number): Float32Array {
  const within = (place: number, length: number): number => Math.min(Math.max(place, 0), length - 1);
  const pixel = (x: number, y: number): number => {
    const [u, v] = motion(x, y);
    if (u !== within(u, width) || v !== within(v, height)) return outside;
    const [across, down] = [lanczos(u), lanczos(v)];
    let sum = 0;
    for (let j = 0; j < taps.length; j++) {
      const row = within(Math.floor(v) + taps[j], height) * width;
      for (let i = 0; i < taps.length; i++) {
        sum += down[j] * across[i] * picture[row + within(Math.floor(u) + taps[i], width)];
      }
    }
    return Math.max(sum, 0);
  };
  return drawn(pixel, [height, width]);
}

const through =
  (t: number[]): Motion =>
  (x, y) => {
    const scale = t[6] * x + t[7] * y + t[8];
    return [(t[0] * x + t[1] * y + t[2]) / scale, (t[3] * x + t[4] * y + t[5]) / scale];
  };

const pairs: [Kind, string, string[], { tilt: number; outside: number }][] = [
  ['photographs', 'reflection', ['polariser-000.png', 'polariser-090.png'], { tilt: 0.02, outside: 0 }],
  ['page', 'show-through', ['im_real1_1_256.bmp', 'im_real1_2_256.bmp'], { tilt: 0, outside: 255 }],
  ['page', 'show-through', ['im_real2_1_256.bmp', 'im_real2_2_256.bmp'], { tilt: 0, outside: 255 }],
];
for (const [kind, folder, names, { tilt, outside }] of pairs) {
  test(`${names[1]} is brought back within 0.3 pixels, and gives the layers that it gives unmoved`, {
    tag: '@long',
  }, async () => {
    const files = names.map((name) => fileOf(folder, name));
    const mixed = await load(files, kind === 'page' ? { mirror: [1] } : {});
    const shape = mixed.shape ?? [];
    // The pair itself lies some tenths of a pixel apart.
    const unmoved = await separate(mixed, { kind, corrections: [{ kind: 'align' }] });
    const asItLay = through(unmoved.report.alignments?.[0][1] ?? []);
    // A side of a page is shown as the light that its ink passes. The rim is mixed with what filled the moved picture.
    const shown = (layer: ArrayLike<number>): Float32Array =>
      drawn((x, y) => {
        const value = Math.min(x, y, shape[1] - 1 - x, shape[0] - 1 - y) < 4 ? NaN : layer[y * shape[1] + x];
        return kind === 'page' ? 10 ** -value : value;
      }, shape);
    for (const seed of [1, 2, 3]) {
      const motion = motionOf(seed, shape, tilt);
      const channels = [mixed.channels[0], moved(mixed.channels[1], shape, motion, outside)];
      const { report, sources } = await separate({ ...mixed, channels }, { kind });
      const found = through(report.alignments?.[0][1] ?? []);
      const errors = [0, 1, 2, 3].map((corner) => {
        const [x, y] = [(shape[1] - 1) * (corner % 2), (shape[0] - 1) * (corner >> 1)];
        const [[u, v], [right, down]] = [motion(...found(x, y)), asItLay(x, y)];
        return Math.hypot(u - right, v - down);
      });
      expect(Math.max(...errors)).toBeLessThan(0.3);
      for (const [j, layer] of sources.channels.entries()) {
        expect(correlation(shown(layer), shown(unmoved.sources.channels[j]))).toBeGreaterThan(0.99);
      }
    }
  });
}

test('grey shots that came as files are aligned with no kind given, and the same arrays alone are not', async () => {
  const mixed = await load(['000', '045', '090', '135'].map((angle) => fileOf('reflection', `polariser-${angle}.png`)));
  const shape = mixed.shape ?? [];
  const motion = motionOf(4, shape, 0.02);
  const channels = mixed.channels.with(2, moved(mixed.channels[2], shape, motion, 0));
  const { model, report } = await fit({ ...mixed, channels });
  expect(model.mixing[0]).toHaveLength(2);
  const [x, y] = motion(...through(report.alignments?.[0][2] ?? [])(100, 100));
  const [right, down] = through((await fit(mixed)).report.alignments?.[0][2] ?? [])(100, 100);
  expect(Math.hypot(x - right, y - down)).toBeLessThan(0.3);
  expect((await fit({ channels, shape }, { kind: 'pictures' })).model.corrections).toBeUndefined();
});

test('three fields of two dyes in the same cells give leaks as good together as the best gives alone', async () => {
  const fields: Signals[] = [];
  for (const field of [1, 6, 8]) {
    const file = fileOf('suite', `fret-two-channels-${field}.npz`);
    fields.push(await load([file], { variable: 'x', axes: ['channel', 'y', 'x'] }));
  }
  const fromControls = [
    [1, 0.005],
    [0.0001, 1],
  ];
  const errorOf = ({ model }: { model: Model }): number => largestGap(model.mixing, fromControls);
  const alone: number[] = [];
  for (const field of fields) alone.push(errorOf(await fit(field, { kind: 'fluorescence' })));
  const together = await fit(fields, { kind: 'fluorescence' });
  expect(errorOf(together)).toBeLessThanOrEqual(Math.min(...alone));
});
