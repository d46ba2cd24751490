// Draws a whole slide as Aperio stores one: JPEG tiles at full, a quarter and a sixteenth of the resolution.
// The slide is a mosaic of a few kinds of block, so few tiles need encoding. Each is still stored where it is used.
import { closeSync, openSync, writeSync } from 'node:fs';
import jpeg from 'jpeg-js';
import { random } from '../../harness/mixtures.ts';
import { directoryBytes, type Field, headerBytes } from '../../lib/formats/write/tiff/directory.ts';

export interface SlideSize {
  width: number;
  height: number;
}

/** The absorbances of haematoxylin and eosin in red, green and blue, somewhat off their textbook values. */
export const stainVectors = [
  [0.58, 0.76, 0.29],
  [0.14, 0.95, 0.28],
] as const;
export const micronsPerPixel = 0.25;

const glass = 242;
const [tileSide, blockSide] = [256, 1024];
const reductions = [1, 4, 16];
const jpegQuality = 80;

/** The amounts of both stains in a block: round nuclei among fibres. */
function drawnBlock(nuclei: number): [Float32Array, Float32Array] {
  const next = random(nuclei + 1);
  const wave = (at: number, periods: number) => Math.sin((2 * Math.PI * periods * at) / blockSide);
  const haematoxylin = new Float32Array(blockSide ** 2);
  const eosin = haematoxylin.map((_, t) => {
    const [x, y] = [t % blockSide, Math.floor(t / blockSide)];
    return nuclei && Math.max(0, 0.3 + 0.25 * wave(y + 40 * wave(x, 3), 19) + 0.2 * wave(x + y, 2) + 0.04 * next());
  });
  for (let n = 0; n < nuclei; n++) {
    const [column, row] = [Math.floor(blockSide * next()), Math.floor(blockSide * next())];
    const [radius, amount] = [Math.round(9 + 8 * next()), 0.5 + 0.6 * next()];
    for (let y = -radius; y <= radius; y++) {
      for (let x = -radius; x <= radius; x++) {
        if (Math.hypot(x, y) > radius) continue;
        const t = ((row + y + blockSide) % blockSide) * blockSide + ((column + x + blockSide) % blockSide);
        [haematoxylin[t], eosin[t]] = [amount * (0.9 + 0.2 * next()), 0];
      }
    }
  }
  return [haematoxylin, eosin];
}

/** Glass, stroma with few nuclei, and tumour with many. */
const nucleiIn = [0, 150, 900];
let drawn: ReturnType<typeof drawnBlock>[] | undefined;

/** The kind of block at a pixel. Stroma lies to the upper left, tumour to the lower right, and most is glass. */
function kindAt({ width, height }: SlideSize, x: number, y: number): number {
  const middleOf = (at: number) => (Math.floor(at / blockSide) + 0.5) * blockSide;
  const distance = (across: number, down: number) =>
    Math.hypot(middleOf(x) / width - across, middleOf(y) / height - down);
  return distance(0.28, 0.36) < 0.25 ? 1 : distance(0.74, 0.68) < 0.22 ? 2 : 0;
}

/** The true amounts of haematoxylin and eosin at a pixel. */
export function amountsAt(size: SlideSize, x: number, y: number): number[] {
  drawn ??= nucleiIn.map(drawnBlock);
  const t = (y % blockSide) * blockSide + (x % blockSide);
  return drawn[kindAt(size, x, y)]?.map((amounts) => amounts[t] ?? 0) ?? [];
}

/** A lower level takes single pixels, which is cheaper than their means. */
function encodedTile(size: SlideSize, left: number, top: number, reduction: number): Uint8Array {
  const data = new Uint8ClampedArray(4 * tileSide ** 2);
  const [haematoxylin, eosin] = stainVectors;
  for (let t = 0; t < tileSide ** 2; t++) {
    const [h = 0, e = 0] = amountsAt(
      size,
      left + reduction * (t % tileSide),
      top + reduction * Math.floor(t / tileSide),
    );
    for (const c of [0, 1, 2] as const) data[4 * t + c] = glass * 10 ** -(h * haematoxylin[c] + e * eosin[c]);
  }
  return jpeg.encode({ data, width: tileSide, height: tileSide }, jpegQuality).data;
}

function tilesOf(size: SlideSize, reduction: number): Uint8Array[] {
  const span = tileSide * reduction;
  const starts = (length: number, step: number) => Array.from({ length: Math.ceil(length / step) }, (_, i) => i * step);
  const inTile = starts(span, blockSide);
  const known = new Map<string, Uint8Array>();
  return starts(size.height, span).flatMap((top) =>
    starts(size.width, span).map((left) => {
      const kinds = inTile.flatMap((y) => inTile.map((x) => kindAt(size, left + x, top + y)));
      const key = `${left % blockSide} ${top % blockSide} ${kinds}`;
      const tile = known.get(key) ?? encodedTile(size, left, top, reduction);
      known.set(key, tile);
      return tile;
    }),
  );
}

export function writeSlide(path: string, size: SlideSize): void {
  const file = openSync(path, 'w');
  let at = writeSync(file, headerBytes(false));
  for (const reduction of reductions) {
    const tiles = tilesOf(size, reduction);
    const lengths = tiles.map(({ length }) => length);
    const fieldsFor = (offsets: number[]): Field[] => [
      ['width', 'long', [Math.ceil(size.width / reduction)]],
      ['height', 'long', [Math.ceil(size.height / reduction)]],
      ['bits', 'short', [8, 8, 8]],
      ['compression', 'short', [7]],
      ['photometric', 'short', [6]],
      ['description', 'text', `Aperio Image Library, drawn|MPP = ${micronsPerPixel}`],
      ['samples', 'short', [3]],
      ['tileWidth', 'long', [tileSide]],
      ['tileHeight', 'long', [tileSide]],
      ['tileOffsets', 'long', offsets],
      ['tileLengths', 'long', lengths],
      ['subsampling', 'short', [1, 1]],
    ];
    let end = at + directoryBytes(fieldsFor(lengths), at, 0).length;
    const offsets = lengths.map((length) => {
      end += length;
      return end - length;
    });
    // A directory starts at an even place.
    const padding = new Uint8Array(end % 2);
    const next = reduction === reductions.at(-1) ? 0 : end + padding.length;
    for (const bytes of [directoryBytes(fieldsFor(offsets), at, next), ...tiles, padding]) at += writeSync(file, bytes);
  }
  closeSync(file);
}
