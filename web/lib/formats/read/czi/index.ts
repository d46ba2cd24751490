// Zeiss CZI. Each scene is an image, whose tiles are put together in their bounding box.
import { sizeOf } from '../../../signals.ts';
import type { Bytes } from '../../bytes/bytes.ts';
import { widthOf } from '../../bytes/numbers.ts';
import { unsupported } from '../../bytes/refusals.ts';
import { indexOf } from '../../data/chunked.ts';
import { type ListedImage, levelOf, openImage, withMetadata } from '../../data/images.ts';
import type { Dimension } from '../../data/metadata.ts';
import { colourAxis, microscopeStack } from '../../data/microscope.ts';
import { type Context, interleavedReader, type Stack } from '../../data/stack.ts';
import { withFiji } from '../unsupported.ts';
import {
  checkSubBlock,
  compressions,
  type PixelType,
  pixelTypeOf,
  type SubBlock,
  startOf,
  subBlocksOf,
  xmlOf,
} from './blocks.ts';
import { type CziMetadata, metadataOf } from './metadata.ts';
import { type Level, levelsOf, mosaicReader } from './mosaic.ts';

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

const startsAlong = (blocks: SubBlock[], letter: string): number[] =>
  [...new Set(blocks.map((block) => startOf(block, letter)))].sort((a, b) => a - b);

function groupedBy<Item>(items: Item[], keyOf: (item: Item) => number): Map<number, Item[]> {
  const groups = new Map<number, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push(item);
  }
  return groups;
}

/** The type of each channel's pixels. Channels may differ in depth, but colour and grey make no one stack. */
function pixelTypesOf(blocks: SubBlock[]): PixelType[] {
  const channels = [...groupedBy(blocks, (block) => startOf(block, 'C'))].sort(([a], [b]) => a - b);
  const types = channels.map(([, own]) => [...new Set(own.map(pixelTypeOf))]);
  if (types.some(({ length }) => length > 1) || new Set(types.flat().map(({ samples }) => samples)).size > 1) {
    unsupported(`it is a CZI image with both colour and grey pixels, or of changing depth. ${withFiji}`);
  }
  return types.flat();
}

function checkLevel(file: Bytes, { tiles, width, height }: Level, planes: number): void {
  for (const { block } of tiles) checkSubBlock(file, block);
  if (tiles.reduce((sum, tile) => sum + tile.width * tile.height, 0) < leastCover * planes * width * height) {
    unsupported('its tiles lie too far apart to be one picture. Split them into scenes in ZEN');
  }
}

/** `all` are the scene's sub-blocks, of which `blocks` are at full resolution. */
function sceneOf(
  file: Bytes,
  all: SubBlock[],
  blocks: SubBlock[],
  metadata: CziMetadata,
  context: Context,
): ListedImage {
  const first = blocks[0] as SubBlock;
  const { samples } = pixelTypeOf(first);
  const levels = levelsOf(all);
  const full = levels[0] as Level;
  const dimensions = Object.entries(axisNames).map(([letter, name]) => {
    const starts = startsAlong(blocks, letter);
    return { letter, name, length: starts.length, places: new Map(starts.map((start, i) => [start, i])) };
  });
  const axesAt = ({ height, width }: Level): Dimension[] => [
    ...dimensions.map(({ letter, name, length }) => ({ name, length, ...metadata.stepAlong(letter) })),
    ...colourAxis(samples),
    { name: 'y', length: height, ...metadata.stepAlong('Y', full.height / height) },
    { name: 'x', length: width, ...metadata.stepAlong('X', full.width / width) },
  ];
  const open = (): Stack => {
    const level = levelOf(levels, context.level);
    const lengths = dimensions.map(({ length }) => length);
    const types = pixelTypesOf([...blocks, ...level.tiles.map(({ block }) => block)]);
    checkLevel(file, level, sizeOf(lengths));
    const placeOf = (block: SubBlock) =>
      dimensions.map(({ letter, places }) => places.get(startOf(block, letter)) ?? 0);
    const planes = groupedBy(level.tiles, ({ block }) => indexOf(placeOf(block), lengths));
    const readMosaic = mosaicReader(file);
    const channelStarts = startsAlong(blocks, 'C');
    const read: Stack['read'] = (layers, top, rows, columns = { left: 0, width: level.width }) => {
      const typeOf = (plane: number) => types[plane % channelStarts.length] as PixelType;
      const readPlane = (plane: number) => readMosaic(planes.get(plane) ?? [], typeOf(plane), top, rows, columns);
      return interleavedReader(samples, readPlane)(layers, top, rows);
    };
    const stack = microscopeStack(
      {
        axes: axesAt(level),
        channelAt: (c) => metadata.channels[channelStarts[c] as number] ?? {},
        bandRows: first.compression === compressions.none ? undefined : first.height,
        metadata: {
          format: 'czi',
          bits: 8 * Math.max(...types.map(({ type }) => widthOf(type))),
          ...(levels.length > 1 && { levels: levels.map(({ height, width }) => [height, width]) }),
        },
        read,
      },
      context,
    );
    const absent = sizeOf(lengths) - planes.size;
    const note = `${absent} of the image's ${sizeOf(lengths)} planes were not recorded, and count as missing.`;
    return withMetadata(stack, { notes: absent > 0 ? [note] : [] });
  };
  return { name: metadata.sceneNames.get(startOf(first, 'S')), axes: axesAt(full), open };
}

export async function open(file: Bytes, context: Context): Promise<Stack> {
  const scenes = [...groupedBy(await subBlocksOf(file), (block) => startOf(block, 'S'))].sort(([a], [b]) => a - b);
  const metadata = metadataOf(await xmlOf(file));
  const images = scenes.flatMap(([, all]) => {
    const blocks = all.filter(({ downsampling }) => downsampling === 1);
    return blocks.length > 0 ? [sceneOf(file, all, blocks, metadata, context)] : [];
  });
  return openImage(images, context.series);
}
