// ImageJ's hyperstacks, which Unblend also writes.
import { viewOf } from '../../bytes/bytes.ts';
import { damaged } from '../../bytes/refusals.ts';
import { spacing } from '../../data/units.ts';
import type { Directory } from './directory.ts';
import { planeCount, type Series, unexplained } from './series.ts';
import type { TiffRecord } from './tags.ts';

type Fields = Record<string, string | undefined>;

const unescaped = (text: string): string =>
  text.replace(/\\u([\da-f]{4})/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));

function fieldsOf(description: string): Fields {
  return Object.fromEntries([...description.matchAll(/^(\w+)=(.*)$/gm)].map(([, key, value]) => [key, value?.trim()]));
}

/** The types of ImageJ's texts, which spell 'labl' and 'info': a label for each plane, and what Show Info shows. */
const textTypes = { labels: 0x6c61626c, info: 0x696e666f };

/** ImageJ's metadata are a header of (type, count) pairs, and then the blocks in that order. */
export async function imagejTexts(directory: Directory, type: keyof typeof textTypes): Promise<string[]> {
  const [headerLength = 0, ...lengths] = await directory.numbers('imagejLengths');
  const bytes = await directory.bytes('imagejMetadata');
  const { littleEndian } = directory;
  const decoder = new TextDecoder(littleEndian ? 'utf-16le' : 'utf-16be');
  for (let at = 4, block = 0; at + 8 <= Math.min(headerLength, bytes.length); at += 8) {
    const count = viewOf(bytes).getUint32(at + 4, littleEndian);
    if (viewOf(bytes).getUint32(at, littleEndian) === textTypes[type]) {
      let end = lengths.slice(0, block).reduce((sum, length) => sum + length, headerLength);
      return lengths.slice(block, block + count).map((length) => {
        end += length;
        return decoder.decode(bytes.subarray(end - length, end)).split('\n', 1)[0] as string;
      });
    }
    block += count;
  }
  return [];
}

/** Labels name the channels if every plane of a channel has the same, and they are not Bio-Formats' counters. */
function namesOf(labels: string[], channels: number): string[] | undefined {
  const names = labels.slice(0, channels);
  const steady = labels.every((label, i) => label !== '' && label === names[i % channels] && !/^c:\d/.test(label));
  return channels > 1 && steady && new Set(names).size === channels ? names : undefined;
}

async function planeOf(directory: Directory, { unit = '', yunit = unit }: Fields): Promise<Series['plane']> {
  if (/^(pixels?)?$/.test(unit)) return undefined;
  return [
    spacing(1 / (await directory.number('yResolution')), unescaped(yunit)),
    spacing(1 / (await directory.number('xResolution')), unescaped(unit)),
  ];
}

/** Adds what Unblend recorded, unless the stack has been reshaped since. */
function withRecord(series: Series, text: string, channels: number): Series {
  const { version, stack, plane, names, channelAxis }: TiffRecord = JSON.parse(text);
  const axes = [...stack, ...series.axes.filter(({ name }) => name === 'channel')];
  if (version !== 1 || planeCount({ axes }) !== planeCount(series)) return series;
  if (!stack.every(({ length }) => Number.isInteger(length) && length > 0)) damaged('its axes have no possible length');
  return { ...series, axes, plane, names: names?.length === channels ? names : series.names, channelAxis };
}

export async function imagejSeries(directories: Directory[], description: string): Promise<Series> {
  const first = directories[0] as Directory;
  const fields = fieldsOf(description);
  const [channels, slices, frames, images] = ['channels', 'slices', 'frames', 'images'].map((key) => {
    const count = Number(fields[key] ?? 1);
    return Number.isInteger(count) && count > 0 ? count : damaged(`its ImageJ description has ${key}=${fields[key]}`);
  }) as [number, number, number, number];
  // Bio-Formats and georeferenced files count the samples of a page as channels.
  const inPage = channels > 1 && channels === (await first.number('samples')) && directories.length === slices * frames;
  const { unit = '', zunit = unit, tunit = 's', order = 'czt' } = fields;
  const known = {
    c: { name: 'channel', length: inPage ? 1 : channels },
    z: { name: 'z', length: slices, ...spacing(fields.spacing, unescaped(zunit)) },
    t: { name: 'time', length: frames, ...spacing(fields.finterval, unescaped(tunit)) },
  };
  const letters = [...order.toLowerCase()].reverse() as (keyof typeof known)[];
  const axes =
    letters.toSorted().join('') === 'ctz' ? letters.map((letter) => known[letter]) : [known.t, known.z, known.c];
  const series: Series = {
    directories,
    axes,
    plane: await planeOf(first, fields),
    names: namesOf(await imagejTexts(first, 'labels'), channels),
    dialect: 'imagej',
    notes: fields.cf ? ["The values are the stored ones. ImageJ's calibration function is not applied."] : [],
  };
  if (channels * slices * frames === 1 && Math.max(images, directories.length) > 1) {
    const length = directories.length > 1 ? directories.length : images;
    return { ...series, axes: [{ name: 'page', length }] };
  }
  if (directories.length > 1 && directories.length !== planeCount(series)) {
    if (directories.length > planeCount(series)) return { ...series, ...unexplained(directories), names: undefined };
    damaged(`its ImageJ description counts ${planeCount(series)} planes, and it holds ${directories.length}`);
  }
  return fields.unblend ? withRecord(series, fields.unblend, channels) : series;
}
