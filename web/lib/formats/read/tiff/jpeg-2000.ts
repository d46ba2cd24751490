// Segments that are JPEG 2000 codestreams (ITU-T T.800, annex A), as in Aperio's slides.
import openJpeg from '@cornerstonejs/codec-openjpeg/decodewasmjs';
import type { TypedArray } from '../../../signals.ts';
import { type Chunk, signatureOf, viewOf } from '../../bytes/bytes.ts';
import { copier, swapBytes } from '../../bytes/numbers.ts';
import { damaged, unsupported } from '../../bytes/refusals.ts';
import { toRgb } from '../../codecs/jpeg-decoder.ts';
import { codecRunner } from '../../codecs/webassembly.ts';
import { deinterleave } from '../../data/pixels.ts';
import type { JpegLayout } from './jpeg.ts';
import { photometrics } from './tags.ts';

const run = codecRunner('openjpeg', openJpeg);

/** The boxes of a JP2 file, which may come before the codestream, are shorter than this. */
const longestPreamble = 4096;
const codingStyleMarker = 0xff52;

/** Checks the codestream's header against the page, and says whether the decoder will itself convert to RGB. */
function checkHeader(packed: Chunk, page: JpegLayout): { convertsColours: boolean } {
  const start = signatureOf(packed, 0, longestPreamble).indexOf('\xff\x4f\xff\x51');
  if (start < 0) damaged('its JPEG 2000 data have no header');
  const view = viewOf(packed.subarray(start));
  const [width, height, count] = [view.getUint32(8), view.getUint32(12), view.getUint16(40)];
  if (width !== page.segmentWidth || height > page.segmentHeight || count !== page.interleaved) {
    damaged('its JPEG 2000 data do not fit its header');
  }
  const advice = 'Convert it to OME-TIFF with QuPath or bfconvert';
  if ((page.bits !== 8 && page.bits !== 16) || (count > 1 && page.bits !== 8)) {
    unsupported(`it is JPEG 2000 with ${count} samples of ${page.bits} bits. ${advice}`);
  }
  for (let c = 0; c < count; c++) {
    if (view.getUint16(43 + 3 * c) !== 0x0101) unsupported(`it is JPEG 2000 with subsampled colours. ${advice}`);
  }
  let at = 2;
  while (view.getUint16(at) !== codingStyleMarker) at += 2 + view.getUint16(at + 2);
  return { convertsColours: view.getUint8(at + 8) === 1 };
}

/** `yCbCr` is whether the compression's own number says that the colours are luma and chroma. */
export async function unpackJpeg2000(packed: Chunk, bytes: Chunk, page: JpegLayout, yCbCr: boolean): Promise<void> {
  const { convertsColours } = checkHeader(packed, page);
  await run(({ J2KDecoder }) => {
    const decoder = new J2KDecoder();
    decoder.getEncodedBuffer(packed.length).set(packed);
    decoder.decode();
    const decoded = decoder.getDecodedBuffer();
    if (decoded.length < bytes.length) damaged('its JPEG 2000 data are broken');
    bytes.set(decoded.subarray(0, bytes.length));
    decoder.delete();
  });
  // The caller takes the samples to be in the file's byte order.
  if (!page.directory.littleEndian) swapBytes(bytes, page.bits / 8);
  if (page.interleaved === 3 && !convertsColours && (yCbCr || page.photometric === photometrics.yCbCr)) {
    const layers = toRgb(deinterleave(bytes, 3) as [TypedArray, TypedArray, TypedArray]);
    for (const [s, layer] of layers.entries()) copier(bytes, layer, 1, 3)(s, 0, layer.length);
  }
}
