import { type Chunk, joinBytes } from '../../bytes/bytes.ts';
import { damaged, unsupported } from '../../bytes/refusals.ts';
import { decodeJpeg } from '../../codecs/jpeg-decoder.ts';
import { jpegHeaderOf } from '../../codecs/jpeg-header.ts';
import { photometrics } from './tags.ts';

/** What a JPEG decoder must know of the page. */
export interface JpegLayout {
  jpegTables: Chunk;
  interleaved: number;
  segmentWidth: number;
  segmentHeight: number;
  directory: { littleEndian: boolean };
  photometric: number;
  bits: number;
}

/** A segment is a JPEG stream, whose tables may be stored once for the whole page. */
export async function unpackJpeg(packed: Chunk, bytes: Chunk, page: JpegLayout): Promise<void> {
  const { jpegTables, interleaved, segmentWidth } = page;
  const stream = jpegTables.length > 4 ? joinBytes([jpegTables.subarray(0, -2), packed.subarray(2)]) : packed;
  const header = jpegHeaderOf(stream);
  const yCbCr = page.photometric === photometrics.yCbCr;
  if (page.bits !== 8 || (yCbCr && interleaved !== 3)) {
    unsupported('its JPEG compression is of an unusual kind. Save it with LZW, deflate or none');
  }
  const pixels = bytes.length / interleaved;
  if (header.width !== segmentWidth || header.components !== interleaved || header.width * header.height < pixels) {
    damaged('its JPEG data do not fit its header');
  }
  await decodeJpeg({ ...header, yCbCr: yCbCr || (header.jfif && header.yCbCr) }, bytes);
}
