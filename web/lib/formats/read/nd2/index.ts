// Nikon ND2, versions 2 and 3. Each stage position is an image, and a frame holds all channels, interleaved.
import { sizeOf } from '../../../signals.ts';
import { type Bytes, type Chunk, checkWithin } from '../../bytes/bytes.ts';
import { arrayFor, copier, type NumberType, toNumbers, widthOf } from '../../bytes/numbers.ts';
import { checkUnpacked, damaged, unsupported } from '../../bytes/refusals.ts';
import { deflateRatio, unpackZlib } from '../../codecs/inflate.ts';
import { openImage, withMetadata } from '../../data/images.ts';
import { colourAxis, inMicrometres, microscopeStack } from '../../data/microscope.ts';
import { keepingRecent } from '../../data/recent.ts';
import {
  type Context,
  interleavedReader,
  lengthsOf,
  offsetOf,
  type Piece,
  type Stack,
  stridesOf,
} from '../../data/stack.ts';
import { withFiji } from '../unsupported.ts';
import { chunkAt, chunkMapOf, settingsAt } from './chunks.ts';
import { channelOf, loopsOf } from './experiment.ts';
import type { Setting } from './setting.ts';

interface Layout {
  width: number;
  height: number;
  components: number;
  type: NumberType;
  rowBytes: number;
  packed: boolean;
}

const compressions = { zlib: 0, lossy: 1, none: 2 };
const sampleTypes: Record<number, NumberType> = { 8: 'u1', 16: 'u2', 32: 'f4' };
const timeStampBytes = 8;

function layoutOf(file: Bytes, attributes: Setting, frames: number): Layout {
  const compression = attributes.number('eCompression', compressions.none);
  if (compression === compressions.lossy) unsupported(`it is an ND2 file with lossy compression. ${withFiji}`);
  const [width, height] = [attributes.number('uiWidth'), attributes.number('uiHeight')];
  const [components, rowBytes] = [attributes.number('uiComp'), attributes.number('uiWidthBytes')];
  const type = sampleTypes[attributes.number('uiBpcInMemory')];
  if (!type || components < 1 || rowBytes < width * components * widthOf(type) || rowBytes % widthOf(type) !== 0) {
    damaged('its header describes no possible picture');
  }
  const packed = compression === compressions.zlib;
  checkWithin(file, 0, Math.ceil((frames * height * rowBytes) / (packed ? deflateRatio : 1)));
  if (packed) checkUnpacked(width * height * components);
  return { width, height, components, type, rowBytes, packed };
}

/** Reads rows of the frame at a position in the file, as one piece for each component. */
function frameReader(file: Bytes, { width, height, components, type, rowBytes, packed }: Layout) {
  const unpacked = keepingRecent(async (position: number) => {
    const { offset, length } = await chunkAt(file, position);
    const bytes = new Uint8Array(height * rowBytes);
    await unpackZlib(await file.read(offset + timeStampBytes, length - timeStampBytes), bytes);
    return bytes;
  });
  const rowsAt = async (position: number, top: number, rows: number): Promise<Chunk> => {
    if (packed) return (await unpacked(position)).subarray(top * rowBytes, (top + rows) * rowBytes);
    const { offset, length } = await chunkAt(file, position);
    if (length < timeStampBytes + height * rowBytes) damaged('one of its frames is too short');
    return file.read(offset + timeStampBytes + top * rowBytes, rows * rowBytes);
  };
  return async (position: number, top: number, rows: number): Promise<Piece[]> => {
    const stored = toNumbers(await rowsAt(position, top, rows), type, true);
    const pieces = Array.from({ length: components }, () => ({ values: arrayFor(type, rows * width) }));
    const copies = pieces.map(({ values }) => copier(values, stored, components));
    for (let row = 0; row < rows; row++) {
      for (const [c, copy] of copies.entries()) copy(row * width, (row * rowBytes) / widthOf(type) + c, width);
    }
    return pieces;
  };
}

/** Colours are stored as blue, green and red. */
const inRgbOrder = (pieces: Piece[]): Piece[] => pieces.map((_, c) => pieces[c + 2 - 2 * (c % 3)] as Piece);

export async function open(file: Bytes, context: Context): Promise<Stack> {
  const chunks = await chunkMapOf(file);
  // Version 3 marks its own kind of settings with LV, and may keep those of version 2 beside them.
  const settingsNamed = (name: string, ending = '!') =>
    settingsAt(file, chunks.get(`${name}LV${ending}`) ?? chunks.get(name + ending));
  const attributes = await settingsNamed('ImageAttributes');
  const picture = await settingsNamed('ImageMetadataSeq', '|0!');
  const frameAt = (index: number): number | undefined => chunks.get(`ImageDataSeq|${index}!`);
  let frames = 0;
  while (frames < attributes.number('uiSequenceCount') && frameAt(frames) !== undefined) frames++;
  const layout = layoutOf(file, attributes, frames);
  const { loops, notes } = loopsOf(await settingsNamed('ImageMetadata'), frames);
  const strides = stridesOf(lengthsOf(loops));
  const strided = loops.map((loop, i) => ({ ...loop, stride: strides[i] as number }));
  const positions = strided.filter(({ name }) => name === 'position');
  const stacked = strided.filter(({ name }) => name !== 'position');

  const [newer, older] = [picture.at('sPicturePlanes', 'sPlaneNew'), picture.at('sPicturePlanes', 'sPlane')];
  const planes = newer.children.length > 0 ? newer : older;
  const planeAt = (c: number): Setting => planes.at(`a${c}`);
  const samples = planeAt(0).number('uiCompCount') === 3 && layout.components === 3 * planes.children.length ? 3 : 1;
  const channels = layout.components / samples;
  if (samples === 1 && planes.children.some((plane) => plane.number('uiCompCount') === 3)) {
    unsupported(`it is an ND2 file with both colour and grey channels. ${withFiji}`);
  }
  const step = inMicrometres(picture.number('bCalibrated') && picture.number('dCalibration'));
  const axes = [
    ...stacked.map(({ stride: _, ...axis }) => axis),
    { name: 'channel', length: channels },
    ...colourAxis(samples),
    { name: 'y', length: layout.height, ...step },
    { name: 'x', length: layout.width, ...step },
  ];
  const readFrame = frameReader(file, layout);
  const openPosition = (position: number): Stack => {
    const read = interleavedReader(layout.components, async (plane, top, rows) => {
      const frame = frameAt(offsetOf(position, positions) + offsetOf(plane, stacked)) as number;
      const pieces = await readFrame(frame, top, rows);
      return samples === 3 ? inRgbOrder(pieces) : pieces;
    });
    const channelAt = (c: number) => (planes.children.length === channels ? channelOf(planeAt(c)) : {});
    const metadata = { format: 'nd2', bits: attributes.number('uiBpcSignificant') } as const;
    const bandRows = layout.packed ? layout.height : undefined;
    return withMetadata(microscopeStack({ axes, channelAt, bandRows, metadata, read }, context), { notes });
  };
  const images = Array.from({ length: sizeOf(lengthsOf(positions)) }, (_, position) => ({
    name: positions[0]?.labels?.[position] || `Position ${position + 1}`,
    axes,
    open: () => openPosition(position),
  }));
  return openImage(images, context.series);
}
