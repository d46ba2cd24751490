// Segments that are JPEG 2000 codestreams (ITU-T T.800, annex A), as in Aperio's slides.
import openJpeg from '@cornerstonejs/codec-openjpeg/decodewasmjs';
import { type Chunk, signatureOf, viewOf } from '../../bytes/bytes.ts';
import { swapBytes } from '../../bytes/numbers.ts';
import { damaged, unsupported } from '../../bytes/refusals.ts';
import { codecRunner, decodeInto } from '../../codecs/webassembly.ts';
import type { JpegLayout } from './jpeg.ts';
import { photometrics } from './tags.ts';

const run = codecRunner('openjpeg', openJpeg);

/** The boxes of a JP2 file, which may come before the codestream, are shorter than this. */
const longestPreamble = 4096;
const codingStyleMarker = 0xff52;

/** Where the codestream's first segment, SIZ, keeps its fields. Each component has a depth, and its spacing across and down. */
const places = { width: 8, height: 12, components: 40, spacings: 43 };
/** The spacings of the components, as OpenJPEG writes them, at which the decoder takes them for luma and chroma. */
const subsamplings = ['1x1:2x1:2x1', '1x1:2x2:2x2'];
/** The box by which a JP2 file says that its colours are luma and chroma. */
const yCbCrBox = 'colr\x01\0\0\0\0\0\x12';

/** Whether the codestream has a colour transform of its own. */
function hasColourTransform(codestream: DataView): boolean {
  let at = 2;
  while (codestream.getUint16(at) !== codingStyleMarker) at += 2 + codestream.getUint16(at + 2);
  return codestream.getUint8(at + 8) === 1;
}

/** Checks the codestream's header against the page, and says whether the decoder will itself convert to RGB. */
function checkHeader(packed: Chunk, page: JpegLayout): { convertsColours: boolean } {
  const preamble = signatureOf(packed, 0, longestPreamble);
  const start = preamble.indexOf('\xff\x4f\xff\x51');
  if (start < 0) damaged('its JPEG 2000 data have no header');
  const view = viewOf(packed.subarray(start));
  const [width, height] = [view.getUint32(places.width), view.getUint32(places.height)];
  const count = view.getUint16(places.components);
  if (width !== page.segmentWidth || height > page.segmentHeight || count !== page.interleaved) {
    damaged('its JPEG 2000 data do not fit its header');
  }
  const advice = 'Convert it to OME-TIFF with QuPath or bfconvert';
  if ((page.bits !== 8 && page.bits !== 16) || (count > 1 && page.bits !== 8)) {
    unsupported(`it is JPEG 2000 with ${count} samples of ${page.bits} bits. ${advice}`);
  }
  const spacings = Array.from({ length: count }, (_, c) => {
    const at = places.spacings + 3 * c;
    return `${view.getUint8(at)}x${view.getUint8(at + 1)}`;
  });
  const subsampled = subsamplings.includes(spacings.join(':'));
  if (!subsampled && spacings.some((spacing) => spacing !== '1x1')) {
    unsupported(`it is JPEG 2000 whose colours are subsampled otherwise than 4:2:2 or 4:2:0. ${advice}`);
  }
  return { convertsColours: subsampled || preamble.slice(0, start).includes(yCbCrBox) || hasColourTransform(view) };
}

/** Turns pixels of luma and chroma into red, green and blue, by JFIF's equations. */
function toRgb(bytes: Chunk): void {
  const pixels = new Uint8ClampedArray(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let t = 0; t < pixels.length; t += 3) {
    const y = pixels[t] as number;
    const cb = (pixels[t + 1] as number) - 128;
    const cr = (pixels[t + 2] as number) - 128;
    pixels[t] = y + 1.402 * cr;
    pixels[t + 1] = y - 0.344136 * cb - 0.714136 * cr;
    pixels[t + 2] = y + 1.772 * cb;
  }
}

/** `yCbCr` is whether the compression's own number says that the colours are luma and chroma. */
export async function unpackJpeg2000(packed: Chunk, bytes: Chunk, page: JpegLayout, yCbCr: boolean): Promise<void> {
  const { convertsColours } = checkHeader(packed, page);
  await run(({ J2KDecoder }) => decodeInto(bytes, packed, new J2KDecoder()));
  // The caller takes the samples to be in the file's byte order.
  if (!page.directory.littleEndian) swapBytes(bytes, page.bits / 8);
  if (page.interleaved === 3 && !convertsColours && (yCbCr || page.photometric === photometrics.yCbCr)) toRgb(bytes);
}
