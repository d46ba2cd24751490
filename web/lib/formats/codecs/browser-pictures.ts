// The browser's own picture decoders, by way of a canvas.
import type { TypedArray } from '../../signals.ts';
import { bytesOf, type Chunk } from '../bytes/bytes.ts';
import { checkUnpacked } from '../bytes/refusals.ts';
import { deinterleave } from '../data/pixels.ts';

export const hasCanvas = (): boolean => typeof OffscreenCanvas === 'function';

/**
 * A picture's red, green, blue and alpha, or nothing if the browser cannot decode it. That need not be the file's
 * fault: WebKit decodes no Blob in the worker of a page that was opened from disk.
 */
export async function decodeInBrowser(
  bytes: Chunk,
): Promise<{ width: number; height: number; layers: TypedArray[] } | undefined> {
  const asStored = { colorSpaceConversion: 'none', premultiplyAlpha: 'none' } as const;
  const bitmap = await createImageBitmap(new Blob([bytes]), asStored).catch(() => undefined);
  if (!bitmap) return undefined;
  try {
    const { width, height } = bitmap;
    checkUnpacked(4 * width * height);
    const context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
    if (!context) return undefined;
    context.drawImage(bitmap, 0, 0);
    return { width, height, layers: deinterleave(bytesOf(context.getImageData(0, 0, width, height).data), 4) };
  } finally {
    bitmap.close();
  }
}
