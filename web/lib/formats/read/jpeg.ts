// JPEG, turned upright by its EXIF tag.
import type { TypedArray } from '../../signals.ts';
import { type Bytes, type Chunk, inMemory, readWhole } from '../bytes/bytes.ts';
import { copier } from '../bytes/numbers.ts';
import { fetched } from '../bytes/refusals.ts';
import { decodeInBrowser, hasCanvas } from '../codecs/browser-pictures.ts';
import { type JpegHeader, jpegHeaderOf } from '../codecs/jpeg-header.ts';
import { deinterleave } from '../data/pixels.ts';
import { arrayLike } from '../data/source.ts';
import { type Context, pictureStack, type Stack } from '../data/stack.ts';
import { directoriesOf } from './tiff/directory.ts';

/** From 1 to 8. Like browsers, it takes a picture whose EXIF is broken as upright. */
async function orientationOf(exif: Chunk | undefined): Promise<number> {
  if (!exif) return 1;
  const read = async (): Promise<number> =>
    (await directoriesOf(inMemory('', exif)).next()).value.number('orientation');
  const orientation = await read().catch(() => 1);
  return Number.isInteger(orientation) && orientation >= 1 && orientation <= 8 ? orientation : 1;
}

function upright(layer: TypedArray, { width, height }: JpegHeader, orientation: number): TypedArray {
  if (orientation === 1) return layer;
  const [fromRight, fromBottom] = [[2, 3, 7, 8].includes(orientation), [3, 4, 6, 7].includes(orientation)];
  const corner = (fromRight ? width - 1 : 0) + (fromBottom ? (height - 1) * width : 0);
  const [across, down] = [fromRight ? -1 : 1, fromBottom ? -width : width];
  const [columns, columnStep, rowStep] = orientation > 4 ? [height, down, across] : [width, across, down];
  const turned = arrayLike(layer, layer.length);
  const copy = copier(turned, layer, columnStep);
  for (let row = 0; row * columns < layer.length; row++) copy(row * columns, corner + row * rowStep, columns);
  return turned;
}

async function layersWithoutCanvas(header: JpegHeader): Promise<TypedArray[]> {
  const { width, height, components } = header;
  const pixels = new Uint8Array(width * height * components);
  await (await fetched(import('../codecs/jpeg-decoder.ts'))).decodeJpeg(header, pixels);
  return deinterleave(pixels, components);
}

export async function open(file: Bytes, context: Context): Promise<Stack> {
  const header = jpegHeaderOf(await readWhole(file));
  const orientation = await orientationOf(header.exif);
  const count = header.components;
  const unpack = async (): Promise<{ layers: TypedArray[] }> => {
    const decoded = hasCanvas() ? await decodeInBrowser(header.stream) : undefined;
    const layers = decoded?.layers.slice(0, count) ?? (await layersWithoutCanvas(header));
    return { layers: layers.map((layer) => upright(layer, header, orientation)) };
  };
  const [height, width] = orientation > 4 ? [header.width, header.height] : [header.height, header.width];
  return pictureStack({ height, width, unpack }, { format: 'jpeg', colour: count === 3, bits: 8 }, context);
}
