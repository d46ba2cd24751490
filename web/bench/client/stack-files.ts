// Writes an uncompressed 16-bit stack of square planes, with no more around it than each format needs.
import { bytesOf, joinBytes, utf8 } from '../../lib/formats/bytes/bytes.ts';
import { interleaved } from '../../lib/formats/write/interleave.ts';
import { directoryBytes, type Field } from '../../lib/formats/write/tiff/directory.ts';

export interface StackToWrite {
  size: number;
  planes: number;
  channels: number;
  planeAt(z: number): Uint16Array[];
}

/** Gives the file's bytes, piece by piece. */
type StackWriter = (stack: StackToWrite) => Iterable<Uint8Array>;

const words = (...values: number[]): Uint8Array => bytesOf(Uint32Array.from(values));
const longs = (...values: number[]): Uint8Array => bytesOf(BigUint64Array.from(values, BigInt));

function padded(length: number, ...parts: Uint8Array[]): Uint8Array {
  const bytes = new Uint8Array(length);
  bytes.set(joinBytes(parts));
  return bytes;
}

function* tiff({ size, planes, channels, planeAt }: StackToWrite): Iterable<Uint8Array> {
  const start = 4096;
  const fields: Field[] = [
    ['width', 'long', [size]],
    ['height', 'long', [size]],
    ['bits', 'short', [16]],
    ['photometric', 'short', [1]],
    ['description', 'text', `ImageJ=1.54f\nimages=${channels * planes}\nchannels=${channels}\nslices=${planes}\n`],
    ['stripOffsets', 'long', [start]],
    ['stripLengths', 'long', [2 * size * size]],
  ];
  yield padded(start, utf8('II*\0'), words(8), directoryBytes(fields, 8, 0));
  for (let z = 0; z < planes; z++) yield* planeAt(z).map(bytesOf);
}

/** A header, a sub-block for each channel of each plane, and their directory. With `along` 'S', planes are scenes. */
export function* czi({ size, planes, channels, planeAt }: StackToWrite, along = 'Z'): Iterable<Uint8Array> {
  const head = (name: string, length: number) => joinBytes([padded(16, utf8(name)), longs(length, length)]);
  const [headerBytes, blockBytes] = [32 + 512, 32 + 256 + 2 * size * size];
  yield padded(
    headerBytes,
    head('ZISRAWFILE', 512),
    new Uint8Array(52),
    longs(headerBytes + planes * channels * blockBytes),
  );
  const entries: Uint8Array[] = [];
  const dimension = (letter: string, start: number, length: number) =>
    words(letter.charCodeAt(0), start, length, 0, length);
  for (let z = 0; z < planes; z++) {
    for (const [c, values] of planeAt(z).entries()) {
      const position = headerBytes + entries.length * blockBytes;
      const dimensions = [
        dimension('X', 0, size),
        dimension('Y', 0, size),
        dimension('C', c, 1),
        dimension(along, z, 1),
      ];
      const entry = joinBytes([
        padded(28, utf8('DV'), words(1), longs(position)),
        words(dimensions.length),
        ...dimensions,
      ]);
      entries.push(entry);
      yield padded(32 + 256, head('ZISRAWSUBBLOCK', blockBytes - 32), longs(0, values.byteLength), entry);
      yield bytesOf(values);
    }
  }
  const directory = joinBytes([padded(128, words(entries.length)), ...entries]);
  yield joinBytes([head('ZISRAWDIRECTORY', directory.length), directory]);
}

type Settings = { [name: string]: number | Settings };

function nd2Setting(name: string, value: number | Settings): Uint8Array {
  const label = joinBytes([Uint8Array.of(name.length + 1), Buffer.from(`${name}\0`, 'utf16le')]);
  if (typeof value === 'number') return joinBytes([Uint8Array.of(3), label, words(value)]);
  const children = Object.entries(value).map((entry) => nd2Setting(...entry));
  const end = 13 + label.length + joinBytes(children).length;
  const offsets = new Uint8Array(8 * children.length);
  return joinBytes([Uint8Array.of(11), label, words(children.length), longs(end), ...children, offsets]);
}

/** Chunks of settings, a chunk for each plane, and their map. */
function* nd2({ size, planes, channels, planeAt }: StackToWrite): Iterable<Uint8Array> {
  const map: Uint8Array[] = [];
  let position = 0;
  function* chunk(name: string, ...parts: Uint8Array[]): Iterable<Uint8Array> {
    const length = parts.reduce((sum, part) => sum + part.length, 0);
    map.push(utf8(name), longs(position, length));
    position += 16 + name.length + length;
    yield* [words(0x0abeceda, name.length), longs(length), utf8(name), ...parts];
  }
  const picture = { uiWidth: size, uiHeight: size, uiWidthBytes: 2 * channels * size, uiComp: channels };
  const attributes = { ...picture, uiBpcInMemory: 16, uiBpcSignificant: 16, uiSequenceCount: planes };
  yield* chunk('ND2 FILE SIGNATURE CHUNK NAME01!', padded(64, utf8('Ver3.0')));
  yield* chunk('ImageAttributesLV!', nd2Setting('SLxImageAttributes', attributes));
  yield* chunk('ImageMetadataLV!', nd2Setting('SLxExperiment', { eType: 4, uLoopPars: { uiCount: planes } }));
  for (let z = 0; z < planes; z++) yield* chunk(`ImageDataSeq|${z}!`, longs(0), bytesOf(interleaved(planeAt(z))));
  yield* chunk('ND2 FILEMAP SIGNATURE NAME 0001!', ...map, utf8('ND2 CHUNK MAP SIGNATURE 0000001!'), longs(position));
}

export const stackWriters: Record<string, StackWriter> = { tiff, czi, nd2 };
