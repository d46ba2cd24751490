// Uncompressed BMP, as cameras and scanners write it. The other kinds are left to a canvas.
import type { TypedArray } from '../../signals.ts';
import { type Bytes, checkWithin, viewOf } from '../bytes/bytes.ts';
import { copier, unpackBits } from '../bytes/numbers.ts';
import { checkUnpacked, damaged } from '../bytes/refusals.ts';
import { deinterleave, lookUp, picturePalette } from '../data/pixels.ts';
import { type Context, pictureStack, type Stack } from '../data/stack.ts';
import { open as openInBrowser } from './canvas.ts';

/** Where the file's header, and the picture's own from byte `pictureHeader` on, keep their fields. */
const places = {
  pixels: 10,
  pictureHeader: 14,
  width: 18,
  height: 22,
  bits: 28,
  compression: 30,
  colours: 46,
  end: 54,
};

export async function open(file: Bytes, context: Context): Promise<Stack> {
  const header = viewOf(await file.read(0, places.end));
  const word = (at: number): number => header.getUint32(at, true);
  const [start, bits] = [word(places.pixels), header.getUint16(places.bits, true)];
  // The picture's header starts with its length. The colour table follows it.
  const tableAt = places.pictureHeader + word(places.pictureHeader);
  if (tableAt < places.end || word(places.compression) !== 0 || ![1, 4, 8, 24, 32].includes(bits)) {
    return openInBrowser(file, context);
  }
  // The rows run from the bottom up, unless the height is negative.
  const [width, signedHeight] = [header.getInt32(places.width, true), header.getInt32(places.height, true)];
  const height = Math.abs(signedHeight);
  if (width <= 0 || height === 0) damaged('its header describes no possible picture');
  const rowBytes = 4 * Math.ceil((width * bits) / 32);
  checkWithin(file, start, rowBytes * height);
  checkUnpacked(3 * width * height);
  const entries = bits > 8 ? 0 : word(places.colours) || 2 ** bits;
  const table = deinterleave(await file.read(tableAt, 4 * entries), 4);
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
