// JPEG without a canvas, by libjpeg-turbo. Its values are those of tifffile and OpenSlide, in every browser and in Node.
import libjpeg from '@cornerstonejs/codec-libjpeg-turbo-8bit/decodewasmjs';
import { type Chunk, joinBytes, utf8 } from '../bytes/bytes.ts';
import type { JpegHeader } from './jpeg-header.ts';
import { codecRunner, decodeInto } from './webassembly.ts';

const run = codecRunner('libjpeg', libjpeg);

/** Adobe's segment: its marker and length, its name, a version, four bytes of flags, and whether the colours are YCbCr. */
const adobeSegment = (yCbCr: boolean): Chunk =>
  Uint8Array.of(0xff, 0xee, 0, 14, ...utf8('Adobe'), 0, 100, 0, 0, 0, 0, Number(yCbCr));

/** Fills `pixels` with the start of the picture: a byte for grey, or red, green and blue in turn. */
export function decodeJpeg({ stream, yCbCr }: JpegHeader, pixels: Chunk): Promise<void> {
  // Without the segment, libjpeg would take the red, green and blue of Aperio's tiles for YCbCr.
  const labelled = joinBytes([stream.subarray(0, 2), adobeSegment(yCbCr), stream.subarray(2)]);
  return run(({ JPEGDecoder }) => decodeInto(pixels, labelled, new JPEGDecoder()));
}
