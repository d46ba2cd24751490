// Leica LIF: XML that describes the images, then a block of uncompressed values for each. Each tile of a scan is an image.
import { sizeOf } from '../../../signals.ts';
import { type Bytes, checkWithin, longAt, utf16, viewOf } from '../../bytes/bytes.ts';
import { isNumberType, type NumberType, widthOf } from '../../bytes/numbers.ts';
import { damaged, unsupported } from '../../bytes/refusals.ts';
import { contentAt, elementsOf, type NestedElement, nestedElementsOf, type XmlElement } from '../../codecs/xml.ts';
import { type ListedImage, openImage, withMetadata } from '../../data/images.ts';
import type { Dimension } from '../../data/metadata.ts';
import { type Channel, checkAxes, inMicrometres, microscopeStack } from '../../data/microscope.ts';
import { type Context, lengthsOf, offsetOf, type Stack } from '../../data/stack.ts';
import { numbersIn, planeReader } from '../../data/strided.ts';
import { spacing, tidy } from '../../data/units.ts';
import { withFiji } from '../unsupported.ts';
import { channelsOf } from './channels.ts';

const blockMark = 0x70;
/** The first block has a count of characters here, and then the XML. Every other block has its size in the same place. */
const [countPlace, xmlPlace] = [9, 13];
/** After that size come a byte of 0x2a, a count of characters, and the block's name. */
const [nameCountPlace, namePlace] = [1, 5];
/** The values of ChannelTag for red, green and blue, and of DataType for floating point. */
const [colourTags, floatType] = ['1,2,3', '1'];
/** The values of DimID. */
const ids = { x: 1, y: 2, z: 3, time: 4, emission: 5, excitation: 9, tile: 10 };
/** The order in which the axes are given, slowest first. Any others come before these. */
const order = [ids.time, ids.z, ids.excitation, ids.emission];
/** No scan has more tiles than this. */
const mostTiles = 2 ** 16;

interface Block {
  offset: number;
  size: number;
}

interface StoredAxis {
  id: number;
  length: number;
  /** In bytes. */
  stride: number;
  /** In metres or seconds. */
  origin: number;
  step: number;
  unit?: string;
}

async function contentsOf(file: Bytes): Promise<{ xml: string; blocks: Map<string, Block> }> {
  const xmlBytes = 2 * viewOf(await file.read(countPlace, 4)).getUint32(0, true);
  const xml = utf16(await file.read(xmlPlace, xmlBytes));
  const sizeBytes = elementsOf(xml, 'LMSDataContainerHeader')[0]?.attributes.Version === '1' ? 4 : 8;
  const blocks = new Map<string, Block>();
  const sizeEnd = countPlace + sizeBytes;
  for (let at = xmlPlace + xmlBytes; at < file.size; ) {
    const head = viewOf(await file.read(at, sizeEnd + namePlace));
    if (head.getUint32(0, true) !== blockMark) damaged(`it has no block at byte ${at}`);
    const size = sizeBytes === 4 ? head.getUint32(countPlace, true) : longAt(head, countPlace);
    const name = await file.read(at + head.byteLength, 2 * head.getUint32(sizeEnd + nameCountPlace, true));
    const offset = at + head.byteLength + name.length;
    checkWithin(file, offset, size);
    blocks.set(utf16(name), { offset, size });
    at = offset + size;
  }
  return { xml, blocks };
}

function storedAxisOf({ attributes }: XmlElement): StoredAxis {
  const length = Number(attributes.NumberOfElements);
  const [id, stride, origin] = [Number(attributes.DimID), Number(attributes.BytesInc), Number(attributes.Origin)];
  return { id, length, stride, origin, step: Number(attributes.Length) / (length - 1), unit: attributes.Unit };
}

function dimensionOf({ id, length, step, unit }: StoredAxis): Dimension {
  if (id === ids.emission || id === ids.excitation) return { name: 'channel', length };
  const name = Object.entries(ids).find(([, each]) => each === id)?.[0] ?? `axis ${id}`;
  return { name, length, ...(unit === 'm' ? inMicrometres(step * 1e6) : unit && spacing(tidy(step), unit)) };
}

function sampleTypeOf(channels: XmlElement[]): { type: NumberType; bits: number } {
  const types = channels.map(
    ({ attributes }) =>
      `${attributes.DataType === floatType ? 'f' : 'u'}${Math.ceil(Number(attributes.Resolution) / 8)}`,
  );
  const [type = ''] = types;
  if (!isNumberType(type) || types.some((other) => other !== type)) {
    unsupported(`it is a LIF image whose channels differ in type, or are of an unusual one. ${withFiji}`);
  }
  return { type, bits: Math.max(...channels.map(({ attributes }) => Number(attributes.Resolution))) };
}

/** Describes the channels, where each detector is read at every step of the sweeps of wavelength. */
function channelDescriber(known: Channel[], sweeps: StoredAxis[]): (c: number) => Channel {
  const count = known.length;
  const [sweep] = sweeps;
  if (!sweep) return (c) => known[c] ?? {};
  const nanometres = (c: number): number => tidy(1e9 * (sweep.origin + Math.floor(c / count) * sweep.step));
  return (c) => {
    const transmitted = known[c % count]?.transmitted;
    if (sweeps.length > 1 || transmitted) return { transmitted };
    return sweep.id === ids.emission ? { wavelength: nanometres(c) } : { name: `Excited at ${nanometres(c)} nm` };
  };
}

function imagesOf(file: Bytes, element: NestedElement, block: Block, context: Context): ListedImage[] {
  const description = contentAt(element.content, 'ImageDescription');
  const stored = elementsOf(description, 'DimensionDescription').map(storedAxisOf);
  const tagOf = ({ attributes }: XmlElement): number => Number(attributes.ChannelTag);
  const listed = elementsOf(description, 'ChannelDescription');
  const colour = `${listed.map(tagOf).sort()}` === colourTags;
  const channels = colour ? listed.toSorted((a, b) => tagOf(a) - tagOf(b)) : listed;
  const find = (id: number) => stored.find((axis) => axis.id === id);
  const single = { id: ids.y, length: 1, stride: 0, origin: 0, step: 0 };
  // The rows of a vertical section are depths, and those of a line scan are times.
  const [across, down] = [find(ids.x) ?? single, find(ids.y) ?? find(ids.z) ?? find(ids.time) ?? single];
  const tiles = find(ids.tile) ?? single;
  const leading = stored
    .filter((axis) => ![across, down, tiles].includes(axis) && axis.length !== 1)
    .sort((a, b) => order.indexOf(a.id) - order.indexOf(b.id));
  const axes = [
    ...leading.map(dimensionOf),
    { name: colour ? 'colour' : 'channel', length: channels.length },
    { ...dimensionOf(down), name: 'y' },
    { ...dimensionOf(across), name: 'x' },
  ];
  const openTile = (tile: number): Stack => {
    checkAxes(axes);
    const { type, bits } = sampleTypeOf(channels);
    const width = widthOf(type);
    const starts = channels.map(({ attributes }) => Number(attributes.BytesInc));
    const end = stored.reduce((sum, { length, stride }) => sum + (length - 1) * stride, Math.max(...starts) + width);
    const steps = [...starts, ...stored.map(({ stride }) => stride)];
    const fits = Math.max(end, sizeOf(lengthsOf(axes)) * width) <= block.size;
    if (!fits || steps.some((step) => step < 0 || step % width !== 0)) damaged('an image does not fit its block');
    const startOf = (layer: number): number =>
      tile * tiles.stride + offsetOf(Math.floor(layer / starts.length), leading) + (starts[layer % starts.length] ?? 0);
    const read = planeReader(
      numbersIn(file, block.offset, end / width, type, true),
      (layer) => startOf(layer) / width,
      down.stride / width || 1,
      { length: across.length, stride: across.stride / width || 1 },
    );
    const sweeps = leading.filter((axis) => dimensionOf(axis).name === 'channel');
    const channelAt = channelDescriber(channelsOf(element.content, channels), sweeps);
    const stack = microscopeStack({ axes, channelAt, read, metadata: { format: 'lif', bits } }, context);
    const notes = down.id === ids.y ? [] : [`The picture's rows run along ${dimensionOf(down).name}.`];
    return withMetadata(stack, { notes });
  };
  if (!(tiles.length <= mostTiles)) damaged(`it claims ${tiles.length} tiles`);
  // The outermost element is the project. Images in different folders, such as wells, often share a name.
  const name = [...element.ancestors.slice(1), element].map(({ attributes }) => attributes.Name ?? '').join('/');
  return Array.from({ length: tiles.length }, (_, tile) => ({
    name: tiles.length > 1 ? `${name}, tile ${tile + 1}` : name,
    axes,
    open: () => openTile(tile),
  }));
}

export async function open(file: Bytes, context: Context): Promise<Stack> {
  const { xml, blocks } = await contentsOf(file);
  if (!xml.includes('<Element')) unsupported(`it is a Leica file that describes no images, such as LOF. ${withFiji}`);
  const images = nestedElementsOf(xml, 'Element').flatMap((element) => {
    const memory = elementsOf(element.content, 'Memory')[0]?.attributes;
    if (!element.content.includes('<ImageDescription') || memory?.Size === '0') return [];
    const block = blocks.get(memory?.MemoryBlockID ?? '') ?? damaged('the values of one of its images are missing');
    return imagesOf(file, element, block, context);
  });
  return openImage(images, context.series);
}
