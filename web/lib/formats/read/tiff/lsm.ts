// Zeiss LSM: a binary record in the first page holds the dimensions, and points to the channels' names and bands.
import { type Bytes, signatureOf, viewOf } from '../../bytes/bytes.ts';
import { toNumbers } from '../../bytes/numbers.ts';
import { damaged, unsupported } from '../../bytes/refusals.ts';
import { spacing } from '../../data/units.ts';
import type { Directory } from './directory.ts';
import { planeCount, type Series } from './series.ts';

/** Where the record keeps each field. Older records end before the last ones. */
const places = {
  height: 12,
  depths: 16,
  times: 24,
  xStep: 40,
  yStep: 48,
  zStep: 56,
  names: 108,
  timeStep: 112,
  bands: 204,
  positions: 264,
  tiles: 268,
};

/** Where the block of names, which starts with its size, keeps their count and their offset. Each follows its length. */
const namePlaces = { count: 8, offset: 16 };
const longestName = 256;

async function namesAt(file: Bytes, offset: number): Promise<string[]> {
  const block = await file.read(offset, viewOf(await file.read(offset, 4)).getUint32(0, true));
  const view = viewOf(block);
  const names: string[] = [];
  for (
    let at = view.getUint32(namePlaces.offset, true);
    at + 4 < block.length && names.length < view.getUint32(namePlaces.count, true);
  ) {
    const end = at + 4 + view.getUint32(at, true);
    names.push(signatureOf(block.subarray(0, end), at + 4, longestName).split('\0', 1)[0] as string);
    at = end;
  }
  return names;
}

/** The middle of each channel's band, in nanometres to three decimals. The file has a count, then both ends of each in metres. */
async function bandsAt(file: Bytes, offset: number): Promise<Series['channelAxis']> {
  const count = viewOf(await file.read(offset, 4)).getUint32(0, true);
  const ends = toNumbers(await file.read(offset + 4, 16 * count), 'f8', true);
  const middle = (c: number): number => ((ends[2 * c] as number) + (ends[2 * c + 1] as number)) / 2;
  const values = Array.from({ length: count }, (_, c) => Math.round(middle(c) * 1e12) / 1e3);
  return values.every((value) => value > 0) ? { name: 'wavelength', unit: 'nm', values } : undefined;
}

/** `directories` are the pages without their thumbnails. */
export async function lsmSeries(directories: Directory[], first: Directory): Promise<Series> {
  const { file } = first;
  if (file.size >= 2 ** 32)
    unsupported('it is an LSM file of over 4 GB. Convert it to OME-TIFF with Fiji or bfconvert');
  const record = viewOf(await first.bytes('lsm'));
  const size = Math.min(record.byteLength, record.getUint32(4, true));
  const whole = (at: number): number => (at + 4 <= size ? record.getUint32(at, true) : 0);
  const micrometres = (at: number) => spacing(record.getFloat64(at, true) * 1e6, 'µm');
  const axes = [
    { name: 'tile', length: whole(places.tiles) || 1 },
    { name: 'position', length: whole(places.positions) || 1 },
    { name: 'time', length: whole(places.times) || 1, ...spacing(record.getFloat64(places.timeStep, true), 's') },
    { name: 'z', length: whole(places.depths) || 1, ...micrometres(places.zStep) },
  ];
  // The rows of a line scan are depths or times, which then are no axes of the pages.
  const lineScan = whole(places.height) !== (await first.number('height'));
  if (!lineScan && planeCount({ axes }) !== directories.length) {
    damaged(`its LSM record counts ${planeCount({ axes })} planes, and it holds ${directories.length}`);
  }
  return {
    directories,
    axes: lineScan ? [{ name: 'time', length: directories.length }] : axes,
    plane: [lineScan ? {} : micrometres(places.yStep), micrometres(places.xStep)],
    names: whole(places.names) ? await namesAt(file, whole(places.names)) : undefined,
    channelAxis: whole(places.bands) ? await bandsAt(file, whole(places.bands)) : undefined,
    dialect: 'lsm',
    measured: true,
  };
}
