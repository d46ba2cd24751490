// ND2's container: named chunks that a map at the file's end lists, and the trees of settings in some of them.
import { type Bytes, type Chunk, checkWithin, longAt, signatureOf, utf16, viewOf } from '../../bytes/bytes.ts';
import { toNumbers, widthOf } from '../../bytes/numbers.ts';
import { damaged } from '../../bytes/refusals.ts';
import { inflateUpTo } from '../../codecs/inflate.ts';
import { Setting } from './setting.ts';
import { settingsInXml } from './xml-settings.ts';

const chunkMark = 0x0abeceda;
/** Where a chunk's header keeps its fields. Its name follows, and then its data. */
const places = { nameLength: 4, dataLength: 8, name: 16 };
const mapEnd = 'ND2 CHUNK MAP SIGNATURE 0000001!';
const longestName = 256;
/** No tree of settings is larger than this. */
const mostTreeBytes = 2 ** 26;

/** Where the data of the chunk at `position` lie. */
export async function chunkAt(file: Bytes, position: number): Promise<{ offset: number; length: number }> {
  const head = viewOf(await file.read(position, places.name));
  if (head.getUint32(0, true) !== chunkMark) damaged(`it has no chunk at byte ${position}`);
  const [offset, length] = [
    position + places.name + head.getUint32(places.nameLength, true),
    longAt(head, places.dataLength),
  ];
  checkWithin(file, offset, length);
  return { offset, length };
}

async function dataAt(file: Bytes, position: number): Promise<Chunk> {
  const { offset, length } = await chunkAt(file, position);
  return file.read(offset, length);
}

/** The position of each chunk, by its name. The map has each name, a position and a length, and the file ends with its own. */
export async function chunkMapOf(file: Bytes): Promise<Map<string, number>> {
  const tail = await file.read(file.size - mapEnd.length - 8, mapEnd.length + 8);
  if (signatureOf(tail, 0, mapEnd.length) !== mapEnd) damaged('its list of frames is missing');
  const map = await dataAt(file, longAt(viewOf(tail), mapEnd.length));
  const positions = new Map<string, number>();
  for (let at = 0; ; ) {
    const length = map.indexOf('!'.charCodeAt(0), at) + 1 - at;
    if (length <= 0 || length > longestName) damaged('its list of frames is broken');
    const name = signatureOf(map, at, length);
    if (name === mapEnd) return positions;
    positions.set(name, longAt(viewOf(map), at + length));
    at += length + 2 * 8;
  }
}

const numberTypes = { 1: 'u1', 2: 'i4', 3: 'u4', 4: 'i8', 5: 'u8', 6: 'f8', 7: 'u8' } as const;
const itemTypes = { text: 8, bytes: 9, level: 11, compressed: 76 };
/** The bytes ahead of a compressed tree, and those of a level's count and length, ahead of its children. */
const [compressedHead, levelHead] = [12, 12];

/** The setting at `start`, and where the next one starts. Each has a type, a count of characters, a name and a value. */
function settingAt(bytes: Chunk, start: number): [Setting, number] {
  const view = viewOf(bytes);
  const [type, at] = [view.getUint8(start), start + 2 + 2 * view.getUint8(start + 1)];
  const name = utf16(bytes.subarray(start + 2, at)).replace(/\0$/, '');
  let end = at;
  if (type === itemTypes.text) {
    while (view.getUint16(end) !== 0) end += 2;
    return [new Setting(name, utf16(bytes.subarray(at, end))), end + 2];
  }
  if (type === itemTypes.bytes) {
    end = at + 8 + longAt(view, at);
    return [new Setting(name, bytes.subarray(at + 8, end)), end];
  }
  if (type === itemTypes.level) {
    const children: Setting[] = [];
    for (end = at + levelHead; children.length < view.getUint32(at, true); ) {
      const [child, next] = settingAt(bytes, end);
      children.push(child);
      end = next;
    }
    // A table of the children's offsets follows them.
    return [new Setting(name, children), end + 8 * children.length];
  }
  const stored = numberTypes[type as keyof typeof numberTypes] ?? damaged('its settings are broken');
  end = at + widthOf(stored);
  return [new Setting(name, toNumbers(bytes.slice(at, end), stored, true)[0]), end];
}

/** The tree in the chunk at `position`, or an empty one if there is no such chunk. */
export async function settingsAt(file: Bytes, position: number | undefined): Promise<Setting> {
  if (position === undefined) return new Setting('');
  const data = await dataAt(file, position);
  if (signatureOf(data, 0, 1) === '<') return settingsInXml(new TextDecoder().decode(data));
  const isPacked = data[0] === itemTypes.compressed;
  return settingAt(isPacked ? await inflateUpTo(data.subarray(compressedHead), mostTreeBytes) : data, 0)[0];
}
