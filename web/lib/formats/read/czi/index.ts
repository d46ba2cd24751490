// Zeiss CZI. Each scene is an image, whose tiles are put together in their bounding box.
import { sizeOf, type TypedArray } from '../../../signals.ts';
import type { Bytes } from '../../bytes/bytes.ts';
import { arrayFor, copier, widthOf } from '../../bytes/numbers.ts';
import { unsupported } from '../../bytes/refusals.ts';
import { indexOf } from '../../data/chunked.ts';
import { type ListedImage, openImage, withMetadata } from '../../data/images.ts';
import { colourAxis, microscopeStack } from '../../data/microscope.ts';
import { keepingRecent } from '../../data/recent.ts';
import { oneAhead } from '../../data/source.ts';
import { type Context, interleavedReader, type Piece, type Stack } from '../../data/stack.ts';
import { withFiji } from '../unsupported.ts';
import {
  checkSubBlock,
  compressions,
  pixelTypeOf,
  plainRows,
  type SubBlock,
  subBlocksOf,
  unpackSubBlock,
  xmlOf,
} from './blocks.ts';
import { type CziMetadata, metadataOf } from './metadata.ts';

/** The dimensions that planes run along, slowest first. */
const axisNames = {
  B: 'block',
  V: 'view',
  I: 'illumination',
  R: 'rotation',
  H: 'phase',
  T: 'time',
  Z: 'z',
  C: 'channel',
};

/** Tiles that fill less than this share of their image are separate places, or their positions are damaged. */
const leastCover = 1 / 256;

interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

const startOf = ({ starts }: SubBlock, letter: string): number => starts[letter] ?? 0;

const startsAlong = (blocks: SubBlock[], letter: string): number[] =>
  [...new Set(blocks.map((block) => startOf(block, letter)))].sort((a, b) => a - b);

function groupedBy(blocks: SubBlock[], keyOf: (block: SubBlock) => number): Map<number, SubBlock[]> {
  const groups = new Map<number, SubBlock[]>();
  for (const block of blocks) {
    const key = keyOf(block);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push(block);
  }
  return groups;
}

function boxAround(blocks: SubBlock[]): Box {
  const [left = 0, top = 0] = ['X', 'Y'].map((letter) => startsAlong(blocks, letter)[0]);
  const width = blocks.reduce((most, block) => Math.max(most, startOf(block, 'X') + block.width - left), 0);
  const height = blocks.reduce((most, block) => Math.max(most, startOf(block, 'Y') + block.height - top), 0);
  return { left, top, width, height };
}

/** Reads rows of the plane that `tiles` make up, with later tiles on top. What no tile covers is missing. */
function mosaicReader(file: Bytes, box: Box, first: SubBlock) {
  const { type, samples } = pixelTypeOf(first);
  const unpacked = keepingRecent((block: SubBlock) => unpackSubBlock(file, block));
  const rowsOf = async (block: SubBlock, skip: number, rows: number): Promise<TypedArray> => {
    if (block.compression === compressions.none) return plainRows(file, block, skip, rows);
    return (await unpacked(block)).subarray(skip * block.width * samples, (skip + rows) * block.width * samples);
  };
  return async (tiles: SubBlock[], top: number, rows: number): Promise<Piece[]> => {
    const [only] = tiles;
    const isPlain = tiles.length === 1 && samples === 1 && only?.compression === compressions.none;
    if (isPlain && only.width === box.width && only.height === box.height) {
      return [{ values: await plainRows(file, only, top, rows) }];
    }
    const layers = Array.from({ length: samples }, () => arrayFor(type, rows * box.width));
    const mask = new Uint8Array(rows * box.width);
    const parts = tiles.flatMap((block) => {
      const y = startOf(block, 'Y') - box.top;
      const [from, to] = [Math.max(y, top), Math.min(y + block.height, top + rows)];
      const at = (from - top) * box.width + startOf(block, 'X') - box.left;
      return from < to ? [{ block, skip: from - y, count: to - from, at }] : [];
    });
    const fetch = async (part: (typeof parts)[number]) => ({
      ...part,
      values: await rowsOf(part.block, part.skip, part.count),
    });
    for await (const { block, count, at, values } of oneAhead(parts, fetch)) {
      const copies = layers.toReversed().map((layer) => copier(layer, values, samples));
      for (let row = 0; row < count; row++) {
        const start = at + row * box.width;
        for (const [s, copy] of copies.entries()) copy(start, row * block.width * samples + s, block.width);
        mask.fill(1, start, start + block.width);
      }
    }
    const hasGaps = mask.includes(0);
    return layers.map((values) => ({ values, mask: hasGaps ? mask : undefined }));
  };
}

function checkScene(file: Bytes, blocks: SubBlock[], pixels: number): void {
  if (new Set(blocks.map(({ pixelType }) => pixelType)).size > 1) {
    unsupported(`it is a CZI file whose channels differ in their type of pixel. ${withFiji}`);
  }
  for (const block of blocks) checkSubBlock(file, block);
  if (blocks.reduce((sum, { width, height }) => sum + width * height, 0) < leastCover * pixels) {
    unsupported('its tiles lie too far apart to be one picture. Split them into scenes in ZEN');
  }
}

function sceneOf(file: Bytes, blocks: SubBlock[], metadata: CziMetadata, context: Context): ListedImage {
  const first = blocks[0] as SubBlock;
  const { samples, type } = pixelTypeOf(first);
  const box = boxAround(blocks);
  const dimensions = Object.entries(axisNames).map(([letter, name]) => {
    const starts = startsAlong(blocks, letter);
    return { letter, name, starts, places: new Map(starts.map((start, i) => [start, i])) };
  });
  const lengths = dimensions.map(({ starts }) => starts.length);
  const axes = [
    ...dimensions.map(({ letter, name, starts }) => ({
      name,
      length: starts.length,
      ...(letter === 'Z' && metadata.stepAlong(letter)),
    })),
    ...colourAxis(samples),
    { name: 'y', length: box.height, ...metadata.stepAlong('Y') },
    { name: 'x', length: box.width, ...metadata.stepAlong('X') },
  ];
  const open = (): Stack => {
    checkScene(file, blocks, sizeOf(lengths) * box.width * box.height);
    const placeOf = (block: SubBlock) =>
      dimensions.map(({ letter, places }) => places.get(startOf(block, letter)) ?? 0);
    const inOrder = blocks.toSorted((a, b) => startOf(a, 'M') - startOf(b, 'M'));
    const planes = groupedBy(inOrder, (block) => indexOf(placeOf(block), lengths));
    const readMosaic = mosaicReader(file, box, first);
    const channelStarts = startsAlong(blocks, 'C');
    const stack = microscopeStack(
      {
        axes,
        channelAt: (c) => metadata.channels[channelStarts[c] as number] ?? {},
        bandRows: first.compression === compressions.none ? undefined : first.height,
        metadata: { format: 'czi', bits: 8 * widthOf(type) },
        read: interleavedReader(samples, (plane, top, rows) => readMosaic(planes.get(plane) ?? [], top, rows)),
      },
      context,
    );
    const absent = sizeOf(lengths) - planes.size;
    const note = `${absent} of the image's ${sizeOf(lengths)} planes were not recorded, and count as missing.`;
    return withMetadata(stack, { notes: absent > 0 ? [note] : [] });
  };
  return { name: metadata.sceneNames.get(startOf(first, 'S')), axes, open };
}

export async function open(file: Bytes, context: Context): Promise<Stack> {
  const scenes = [...groupedBy(await subBlocksOf(file), (block) => startOf(block, 'S'))].sort(([a], [b]) => a - b);
  const metadata = metadataOf(await xmlOf(file));
  return openImage(
    scenes.map(([, blocks]) => sceneOf(file, blocks, metadata, context)),
    context.series,
  );
}
