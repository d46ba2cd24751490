// The picture formats that only a browser decodes.
import type { TypedArray } from '../../signals.ts';
import { type Bytes, bytesOf, type Chunk, checkUnpacked, readWhole, unsupported } from '../bytes/bytes.ts';
import type { InputFormat } from '../data/metadata.ts';
import { deinterleave, isGrey, maskOfAlpha } from '../data/pixels.ts';
import { type Context, pictureStack, type Stack } from '../data/stack.ts';

export const hasCanvas = (): boolean => typeof OffscreenCanvas === 'function';

/** A picture's red, green, blue and alpha, with no colour profile applied. */
export async function drawn(bytes: Chunk): Promise<{ width: number; height: number; layers: TypedArray[] }> {
  const bitmap = await createImageBitmap(new Blob([bytes]), { colorSpaceConversion: 'none', premultiplyAlpha: 'none' });
  try {
    const { width, height } = bitmap;
    checkUnpacked(4 * width * height);
    const context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
    if (!context) throw new Error('out of memory for a canvas');
    context.drawImage(bitmap, 0, 0);
    return { width, height, layers: deinterleave(bytesOf(context.getImageData(0, 0, width, height).data), 4) };
  } finally {
    bitmap.close();
  }
}

/** A canvas does not say whether the file was grey, so a picture with no colour in it is one channel. */
export async function openDrawn(file: Bytes, context: Context, format: InputFormat): Promise<Stack> {
  if (!hasCanvas()) unsupported(`only a browser decodes this ${format.toUpperCase()} file. In Node, use PNG or TIFF`);
  const { width, height, layers } = await drawn(await readWhole(file));
  const mask = maskOfAlpha(layers.pop() as TypedArray);
  const colour = !isGrey(layers);
  return pictureStack({ height, width, unpack: async () => ({ layers, mask }) }, { format, colour, bits: 8 }, context);
}
