// Thermo Omnic SPA, which holds one spectrum, and SPG, which holds a group: a directory of keyed blocks.
import { type Bytes, checkWithin, fieldText, startsWith, viewOf } from '../bytes/bytes.ts';
import { toNumbers } from '../bytes/numbers.ts';
import { damaged, unsupported } from '../bytes/refusals.ts';
import type { Axis } from '../data/metadata.ts';
import { evenPositions, type Spectrum, spectralAxes, stackOnFirstAxis } from '../data/spectra.ts';
import type { Context, Stack } from '../data/stack.ts';

interface Block {
  key: number;
  start: number;
  size: number;
}

const Key = { header: 2, values: 3, title: 107 };
const directory = { countAt: 294, start: 304, entryBytes: 16 };
/** Where an entry of the directory, after its key, and a spectrum's header keep their fields. */
const entryPlaces = { start: 2, size: 6 };
const headerPlaces = { points: 4, axisCode: 8, first: 16, last: 20, end: 24 };
const titleBytes = 256;
/** How a series or a map starts. Other files have "Data" for "Exte". */
const seriesMark = 'Spectral Exte';

const axesByCode: Record<number, Axis> = {
  1: spectralAxes.wavenumber,
  3: spectralAxes.nanometres,
  4: spectralAxes.micrometres,
  32: spectralAxes.ramanShift,
};

async function blocksOf(file: Bytes): Promise<Block[]> {
  const { countAt, start, entryBytes } = directory;
  const count = viewOf(await file.read(countAt, 2)).getUint16(0, true);
  const view = viewOf(await file.read(start, count * entryBytes));
  return Array.from({ length: count }, (_, i) => ({
    key: view.getUint8(i * entryBytes),
    start: view.getUint32(i * entryBytes + entryPlaces.start, true),
    size: view.getUint32(i * entryBytes + entryPlaces.size, true),
  }));
}

async function headerOf(file: Bytes, { start }: Block) {
  const view = viewOf(await file.read(start, headerPlaces.end));
  return {
    points: view.getUint32(headerPlaces.points, true),
    axisCode: view.getUint8(headerPlaces.axisCode),
    first: view.getFloat32(headerPlaces.first, true),
    last: view.getFloat32(headerPlaces.last, true),
  };
}

export async function open(file: Bytes, context: Context): Promise<Stack> {
  if (await startsWith(file, seriesMark)) {
    unsupported('it is an Omnic series or map. Split it into SPA files, or save it as a group (SPG)');
  }
  const blocks = await blocksOf(file);
  const withKey = (wanted: number): Block[] => blocks.filter(({ key }) => key === wanted);
  const [headers, values, titles] = [withKey(Key.header), withKey(Key.values), withKey(Key.title)];
  if (values.length === 0) damaged('it has no spectrum');
  if (headers.length !== values.length) damaged('its spectra do not each have a header');
  // Each spectrum has bytes of its own, so that together they fit in the file.
  checkWithin(
    file,
    0,
    values.reduce((sum, { size }) => sum + size, 0),
  );
  const spectra: Spectrum[] = [];
  for (const [i, { start, size }] of values.entries()) {
    const { points, axisCode, first, last } = await headerOf(file, headers[i] as Block);
    if (size < 4 * points) damaged(`its header counts ${points} points, and it holds ${size >> 2}`);
    const title = titles[i];
    spectra.push({
      title: title ? fieldText(await file.read(title.start, Math.min(title.size, titleBytes))) : '',
      axis: axesByCode[axisCode] ?? spectralAxes.unknown,
      positions: evenPositions(first, last, points),
      values: toNumbers(await file.read(start, 4 * points), 'f4', true),
    });
  }
  return stackOnFirstAxis(spectra, { format: 'omnic' }, context);
}
