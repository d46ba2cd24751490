// Puts the tiles of a CZI scene together, at full resolution or at a level of its pyramid.
import type { TypedArray } from '../../../signals.ts';
import type { Bytes } from '../../bytes/bytes.ts';
import { arrayFor, copier } from '../../bytes/numbers.ts';
import { keepingRecent } from '../../data/recent.ts';
import { type Columns, oneAhead } from '../../data/source.ts';
import type { Piece } from '../../data/stack.ts';
import { compressions, type PixelType, plainRows, type SubBlock, startOf, unpackSubBlock } from './blocks.ts';

export interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** A sub-block, and where its stored pixels lie in the picture of its level. */
export interface Tile extends Box {
  block: SubBlock;
}

export interface Level {
  width: number;
  height: number;
  /** In the order of drawing, so that later ones lie on top. */
  tiles: Tile[];
}

function boxAround(blocks: SubBlock[]): Box {
  const least = (letter: string): number =>
    blocks.reduce((low, block) => Math.min(low, startOf(block, letter)), Infinity);
  const [left, top] = [least('X'), least('Y')];
  const width = blocks.reduce((most, block) => Math.max(most, startOf(block, 'X') + block.width - left), 0);
  const height = blocks.reduce((most, block) => Math.max(most, startOf(block, 'Y') + block.height - top), 0);
  return { left, top, width, height };
}

/** A whole level covers at least this share of the area of the full tiles, which overlap. */
const leastLevelCover = 0.5;

/** The levels of a scene, largest first. It must have a sub-block at full resolution. */
export function levelsOf(blocks: SubBlock[]): Level[] {
  const box = boxAround(blocks.filter(({ downsampling }) => downsampling === 1));
  // Each level is two or three times smaller than the last. Stored sizes are rounded, so the ratios are inexact.
  const finest = blocks.reduce(
    (low, { downsampling }) => (downsampling > 1 ? Math.min(low, downsampling) : low),
    Infinity,
  );
  const base = Math.round(finest) === 3 ? 3 : 2;
  const factorOf = ({ downsampling }: SubBlock): number =>
    downsampling === 1 ? 1 : base ** Math.max(1, Math.round(Math.log(downsampling) / Math.log(base)));
  const inOrder = blocks.toSorted((a, b) => startOf(a, 'M') - startOf(b, 'M'));
  const levels = [...new Set(blocks.map(factorOf))]
    .sort((a, b) => a - b)
    .map((factor) => {
      const tileOf = (block: SubBlock): Tile => ({
        block,
        left: Math.round((startOf(block, 'X') - box.left) / factor),
        top: Math.round((startOf(block, 'Y') - box.top) / factor),
        width: block.width,
        height: block.height,
      });
      const tiles = inOrder.filter((block) => factorOf(block) === factor).map(tileOf);
      const area = tiles.reduce((sum, { width, height }) => sum + width * height * factor ** 2, 0);
      return { width: Math.floor(box.width / factor), height: Math.floor(box.height / factor), tiles, area };
    });
  const fullArea = levels[0]?.area ?? 0;
  return levels.filter(({ area, width, height }) => area >= leastLevelCover * fullArea && width * height > 0);
}

function overlapOf(a: Box, b: Box): Box | undefined {
  const [left, top] = [Math.max(a.left, b.left), Math.max(a.top, b.top)];
  const width = Math.min(a.left + a.width, b.left + b.width) - left;
  const height = Math.min(a.top + a.height, b.top + b.height) - top;
  return width > 0 && height > 0 ? { left, top, width, height } : undefined;
}

/** Gives a function that reads part of the plane which `tiles` make up. What no tile covers is missing. */
export function mosaicReader(file: Bytes) {
  const unpacked = keepingRecent((block: SubBlock) => unpackSubBlock(file, block));
  return async (tiles: Tile[], { type, samples }: PixelType, top: number, rows: number, columns: Columns) => {
    const wanted = { ...columns, top, height: rows };
    const parts = tiles.flatMap((tile) => {
      const overlap = overlapOf(tile, wanted);
      return overlap ? [{ tile, overlap }] : [];
    });
    const fetch = async (part: (typeof parts)[number]): Promise<typeof part & { values: TypedArray }> => {
      const { block, width } = part.tile;
      const [skip, count] = [part.overlap.top - part.tile.top, part.overlap.height];
      if (block.compression === compressions.none)
        return { ...part, values: await plainRows(file, block, skip, count) };
      return {
        ...part,
        values: (await unpacked(block)).subarray(skip * width * samples, (skip + count) * width * samples),
      };
    };

    const [only] = parts;
    const fillsAll = parts.length === 1 && only?.overlap.height === rows && only.overlap.width === columns.width;
    if (fillsAll && samples === 1 && only.tile.width === columns.width) {
      const { values } = await fetch(only);
      // Unpacked values are kept for the next read, so the receiver gets a copy.
      return [{ values: only.tile.block.compression === compressions.none ? values : values.slice() }];
    }
    const layers = Array.from({ length: samples }, () => arrayFor(type, rows * columns.width));
    const mask = new Uint8Array(rows * columns.width);
    for await (const { tile, overlap, values } of oneAhead(parts, fetch)) {
      // Colours are stored as blue, green and red.
      const copies = layers.toReversed().map((layer) => copier(layer, values, samples));
      for (let row = 0; row < overlap.height; row++) {
        const to = (overlap.top - top + row) * columns.width + overlap.left - columns.left;
        const from = (row * tile.width + overlap.left - tile.left) * samples;
        for (const [s, copy] of copies.entries()) copy(to, from + s, overlap.width);
        mask.fill(1, to, to + overlap.width);
      }
    }
    const hasGaps = mask.includes(0);
    return layers.map((values): Piece => ({ values, mask: hasGaps ? mask : undefined }));
  };
}
