// What a JPEG stream says ahead of its pixels (ITU-T T.81, annex B).
import { type Chunk, joinBytes, signatureOf, viewOf } from '../bytes/bytes.ts';
import { checkUnpacked, damaged, unsupported } from '../bytes/refusals.ts';

export interface JpegHeader {
  width: number;
  height: number;
  /** One for grey, and three for colour. */
  components: number;
  /** Whether three components are luma and chroma, not red, green and blue. */
  yCbCr: boolean;
  jfif: boolean;
  /** EXIF's tags, as a TIFF file. */
  exif?: Chunk;
  /** The stream without the segments that would make a decoder turn the picture or, unasked, convert its colours. */
  stream: Chunk;
}

const markers = {
  baseline: 0xc0,
  progressive: 0xc2,
  end: 0xd9,
  scan: 0xda,
  jfif: 0xe0,
  exif: 0xe1,
  profile: 0xe2,
  adobe: 0xee,
};
/** A block of 64 pixels takes at least one bit. */
const mostPixelsInByte = 512;

const isFrame = (marker: number): boolean => marker >> 4 === 0xc && ![0xc4, 0xc8, 0xcc].includes(marker);

/** The segments ahead of the first scan, and the rest of the stream. */
function segmentsOf(bytes: Chunk): { segments: Chunk[]; scans: Chunk } {
  const segments: Chunk[] = [];
  for (let at = 2; at + 4 <= bytes.length; ) {
    const marker = bytes[at + 1];
    if (bytes[at] !== 0xff || marker === 0xff || marker === 0) at++;
    else if (marker === markers.scan) return { segments, scans: bytes.subarray(at) };
    else {
      const end = at + 2 + viewOf(bytes).getUint16(at + 2);
      segments.push(bytes.subarray(at, end));
      at = end;
    }
  }
  return damaged('it has no pixels');
}

/** Browsers fill a cut-off picture with grey, so the marker at its end must be there. */
function checkComplete(scans: Chunk): void {
  for (let at = scans.indexOf(0xff); at >= 0; at = scans.indexOf(0xff, at + 1)) {
    if (scans[at + 1] === markers.end) return;
  }
  damaged('its compressed data end early');
}

export function jpegHeaderOf(bytes: Chunk): JpegHeader {
  const { segments, scans } = segmentsOf(bytes);
  const find = (marker: number, name: string): Chunk | undefined =>
    segments.find((segment) => segment[1] === marker && signatureOf(segment, 4, name.length) === name);
  const frame = viewOf(segments.find((segment) => isFrame(segment[1] as number)) ?? damaged('it has no header'));
  const [bits, height, width, count] = [frame.getUint8(4), frame.getUint16(5), frame.getUint16(7), frame.getUint8(9)];
  const advice = 'Save it as PNG or as TIFF without JPEG compression';
  if (frame.getUint8(1) > markers.progressive) unsupported(`it is a lossless or arithmetic JPEG. ${advice}`);
  if (bits !== 8) unsupported(`it is a ${bits}-bit JPEG. ${advice}`);
  if (count !== 1 && count !== 3) unsupported(`it is a JPEG of ${count} components, such as CMYK. ${advice}`);
  if (width * height === 0) damaged('its header describes no possible picture');
  if (width * height > scans.length * mostPixelsInByte) damaged(`it is too short for ${width} × ${height} pixels`);
  checkUnpacked(width * height * count);
  checkComplete(scans);
  const ids = Array.from({ length: count }, (_, c) => frame.getUint8(10 + 3 * c));
  const jfif = find(markers.jfif, 'JFIF') !== undefined;
  const adobe = find(markers.adobe, 'Adobe');
  const rgb = adobe ? adobe[15] === 0 : String.fromCharCode(...ids) === 'RGB';
  // WebKit applies a colour profile even when it is told not to.
  const altersPixels = (segment: Chunk): boolean =>
    segment[1] === markers.exif || segment[1] === markers.profile || (segment === adobe && !rgb);
  const kept = segments.filter((segment) => !altersPixels(segment));
  return {
    width,
    height,
    components: count,
    yCbCr: count === 3 && (jfif || !rgb),
    jfif,
    exif: find(markers.exif, 'Exif\0')?.subarray(10),
    stream: joinBytes([bytes.subarray(0, 2), ...kept, scans]),
  };
}
