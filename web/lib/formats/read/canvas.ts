// GIF, WebP and AVIF, which only a browser decodes.
import type { TypedArray } from '../../signals.ts';
import { type Bytes, readWhole, signatureOf } from '../bytes/bytes.ts';
import { unsupported } from '../bytes/refusals.ts';
import { decodeInBrowser, hasCanvas } from '../codecs/browser-pictures.ts';
import type { InputFormat } from '../data/metadata.ts';
import { isGrey, maskOfAlpha } from '../data/pixels.ts';
import { type Context, pictureStack, type Stack } from '../data/stack.ts';

const formatsByStart: Record<string, InputFormat> = { GI: 'gif', RI: 'webp', BM: 'bmp' };

/** A canvas does not say whether the file was grey, so a picture with no colour in it is one channel. */
export async function open(file: Bytes, context: Context): Promise<Stack> {
  const bytes = await readWhole(file);
  const format = formatsByStart[signatureOf(bytes, 0, 2)] ?? 'avif';
  const name = format.toUpperCase();
  if (!hasCanvas()) unsupported(`only a browser decodes this ${name} file. In Node, use PNG or TIFF`);
  const { width, height, layers } =
    (await decodeInBrowser(bytes)) ??
    unsupported(`this browser cannot decode it as ${name} here. If other programs open it, save it as PNG or TIFF`);
  const mask = maskOfAlpha(layers.pop() as TypedArray);
  const colour = !isGrey(layers);
  return pictureStack({ height, width, unpack: async () => ({ layers, mask }) }, { format, colour, bits: 8 }, context);
}
