// Inputs that are too large to be their own subsample.
import { expect, test } from '@playwright/test';
import { encode, fit, open, type Signals } from 'unblend';
import { random } from '../../harness/mixtures.ts';

const [planes, side] = [12, 512];
const common = [
  [1, 0.5, 0.1, 0, 0, 0],
  [0, 0.3, 1, 0.4, 0.1, 0],
];
const rare = [0, 0, 0.1, 0.2, 0.6, 1];

/** Two dyes with photon noise on an offset, and hot pixels all over. */
function stack(): Uint16Array[] {
  const next = random(1);
  const dyes = [5, 7].map((period) => {
    const wave = Float64Array.from({ length: side }, (_, i) => Math.max(0, Math.sin(i / period)));
    return Float64Array.from({ length: side * side }, (_, t) => 2000 * wave[t % side] * wave[Math.floor(t / side)]);
  });
  return rare.map((_, c) => {
    const channel = new Uint16Array(planes * side * side);
    for (let t = 0; t < channel.length; t++) {
      const light = common[0][c] * dyes[0][t % side ** 2] + common[1][c] * dyes[1][t % side ** 2];
      channel[t] = 100 + light + Math.sqrt(6 * (light + 9)) * (next() - next());
    }
    for (let i = 0; i < 40; i++) channel[Math.floor(next() * channel.length)] = 30_000;
    return channel;
  });
}

const fileOf = async (x: Signals, name: string): Promise<File> => new File([await encode(x, 'tiff')], name);

test('the subsample of a stack holds a rare dye, wherever it is', async () => {
  const channels = stack();
  // The spots differ in brightness, by which each is known again. One lies in a corner, and one is a line.
  const spots = [
    [0, 0, 0, 5, 6],
    [3, 50, 207, 5, 6],
    [7, 300, 100, 1, 30],
    [9, 420, 333, 6, 5],
    [11, 507, 506, 5, 6],
  ];
  for (const [i, [plane, top, left, rows, columns]] of spots.entries()) {
    for (let k = 0; k < rows * columns; k++) {
      const t = (plane * side + top + Math.floor(k / columns)) * side + left + (k % columns);
      for (const [c, channel] of channels.entries()) channel[t] += rare[c] * (400 + 100 * i);
    }
  }
  const dataset = await open([await fileOf({ channels, shape: [planes, side, side] }, 'stack.tif')]);
  const pixelsFound = ({ channels }: Signals) =>
    spots.map((_, i) => channels[5].filter((value) => Math.abs(value - 500 - 100 * i) < 50).length);

  const subsample = await dataset.sample({});
  expect(subsample.shape).toHaveLength(3);
  expect(Math.min(...pixelsFound(subsample))).toBeGreaterThanOrEqual(30);
  expect(Math.min(...pixelsFound(await dataset.sample({ rare: false })))).toBe(0);
});

test('a stack is searched for a rare dye only if it has a channel to spare', async () => {
  const all = stack().map((channel) => new Uint16Array(3 * channel.length).map((_, t) => channel[t % channel.length]));
  const isSearched = async (channels: Uint16Array[]) => {
    const stages = new Set<string>();
    const dataset = await open([await fileOf({ channels, shape: [3 * planes, side, side] }, 'stack.tif')]);
    await dataset.sample({ onProgress: ({ stage }) => stages.add(stage) });
    return stages.has('Looking for rare sources');
  };
  expect([await isSearched([all[0], all[2]]), await isSearched([all[0], all[2], all[5]])]).toEqual([false, true]);
});

test('the back of a large page is mirrored', async () => {
  const width = 3000;
  const inks = [1, 2].map((seed) => {
    const next = random(seed);
    return Uint8Array.from({ length: 500 * 500 }, () => Number(next() < 0.15));
  });
  const files = inks.map((ink, i) => {
    const scan = new Uint8Array(width * width);
    for (let t = 0; t < scan.length; t++) {
      const [row, column] = [500 * Math.floor(t / width / 6), Math.floor((t % width) / 6)];
      scan[t] = 235 * (ink[row + column] ? 0.2 : 1) * (inks[1 - i][row + 499 - column] ? 0.6 : 1);
    }
    return fileOf({ channels: [scan], shape: [width, width] }, `side ${i + 1}.tif`);
  });
  const { model } = await fit(await open(await Promise.all(files)));
  expect(model.corrections).toEqual([{ kind: 'mirror', channels: [1] }]);
  expect(model.mixing[1][0]).toBeCloseTo(Math.log(0.6) / Math.log(0.2), 1);
});
