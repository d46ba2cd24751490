// Uncompressed BMP, as cameras and scanners write it. The other kinds are left to a canvas.
import type { TypedArray } from '../../signals.ts';
import { type Bytes, checkWithin, viewOf } from '../bytes/bytes.ts';
import { copier, unpackBits } from '../bytes/numbers.ts';
import { checkUnpacked, damaged } from '../bytes/refusals.ts';
import { deinterleave, lookUp, picturePalette } from '../data/pixels.ts';
import { type Context, pictureStack, type Stack } from '../data/stack.ts';
import { open as openInBrowser } from './canvas.ts';

export async function open(file: Bytes, context: Context): Promise<Stack> {
  const header = viewOf(await file.read(0, 54));
  const [start, headerSize, bits] = [
    header.getUint32(10, true),
    header.getUint32(14, true),
    header.getUint16(28, true),
  ];
  if (headerSize < 40 || header.getUint32(30, true) !== 0 || ![1, 4, 8, 24, 32].includes(bits)) {
    return openInBrowser(file, context);
  }
  const [width, signedHeight] = [header.getInt32(18, true), header.getInt32(22, true)];
  const height = Math.abs(signedHeight);
  if (width <= 0 || height === 0) damaged('its header describes no possible picture');
  const rowBytes = 4 * Math.ceil((width * bits) / 32);
  checkWithin(file, start, rowBytes * height);
  checkUnpacked(3 * width * height);
  const entries = bits > 8 ? 0 : header.getUint32(46, true) || 2 ** bits;
  const table = deinterleave(await file.read(14 + headerSize, 4 * entries), 4);
  const palette = bits > 8 ? undefined : picturePalette(table.slice(0, 3).reverse());

  const unpack = async (): Promise<{ layers: TypedArray[] }> => {
    const bytes = await file.read(start, rowBytes * height);
    const rowLength = bits < 8 ? (8 * rowBytes) / bits : rowBytes;
    const stored = bits < 8 ? unpackBits(bytes, bits, rowLength, height) : bytes;
    const layers = (bits > 8 ? [2, 1, 0] : [0]).map((sample) => {
      const layer = new Uint8Array(width * height);
      const copy = copier(layer, stored, Math.ceil(bits / 8));
      for (let y = 0; y < height; y++)
        copy(y * width, (signedHeight < 0 ? y : height - 1 - y) * rowLength + sample, width);
      return layer;
    });
    return { layers: palette?.map((part) => lookUp(part, layers[0] as TypedArray)) ?? layers };
  };
  const colour = bits > 8 || palette?.length === 3;
  return pictureStack({ height, width, unpack }, { format: 'bmp', colour, bits: Math.min(bits, 8) }, context);
}
