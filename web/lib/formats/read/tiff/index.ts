// TIFF: chooses one image of the file, and makes a Stack of its pages.
import type { TypedArray } from '../../../signals.ts';
import type { Bytes } from '../../bytes/bytes.ts';
import { damaged, refuse } from '../../bytes/refusals.ts';
import { type ListedImage, levelOf, openImage } from '../../data/images.ts';
import type { Dimension } from '../../data/metadata.ts';
import { lookUp, maskOfAlpha } from '../../data/pixels.ts';
import { type Context, checkChannelCount, type Piece, pictureAxes, type Stack } from '../../data/stack.ts';
import { spacing } from '../../data/units.ts';
import { type Colours, coloursOf } from './colours.ts';
import { refuseOtherFormats, seriesIn } from './dialects.ts';
import { type Directory, directoriesOf } from './directory.ts';
import { bandsOf, georeferenceOf, groundSpacing, noDataOf } from './geo.ts';
import { arranged } from './layouts.ts';
import { type Page, pageOf, pagesAfter } from './page.ts';
import { RowReader } from './rows.ts';
import { kindOf, planeCount, type Series, subfileTypes } from './series.ts';
import { type Level, levelsOf } from './slides.ts';

/** The most planes of one image. */
const maxPlanes = 2 ** 20;

/** Several layers are read at once, so that waiting for the file overlaps with unpacking. */
const layersAtOnce = 16;
/** The micrometres in each value of the tag `resolutionUnit`: an inch, which is the default, a centimetre, and two of DNG's. */
const [inchUnit, micrometresPerInch] = [2, 25400];
const resolutionUnits: Record<number, number> = { [inchUnit]: micrometresPerInch, 3: 1e4, 4: 1e3, 5: 1 };
/** Up to this many pixels an inch are a screen's resolution, which many programs write by default. */
const screenDensity = 100;

async function pagesOf(series: Series, first: Directory): Promise<Page[]> {
  const count = planeCount(series.layout === 'one-column' ? { axes: series.axes.slice(0, -1) } : series);
  if (count > maxPlanes) refuse('too-large', `it claims ${count} planes, and the limit is ${maxPlanes}`);
  const pages: Page[] = [];
  for (const directory of series.directories) pages.push(await pageOf(directory, first));
  if (new Set(pages.map(kindOf)).size > 1) damaged('the planes of its stack differ in size or type');
  return pages.length === count ? pages : pagesAfter(pages[0] as Page, count);
}

/** The page that GDAL adds to say which pixels of a single picture are missing. */
async function maskPageOf(directories: Directory[], pages: Page[]): Promise<Page | undefined> {
  if (pages.length > 1) return undefined;
  for (const directory of directories) {
    if ((await directory.number('subfileType')) !== subfileTypes.mask) continue;
    const mask = await pageOf(directory, directory);
    if (mask.width === pages[0]?.width && mask.height === pages[0].height) return mask;
  }
  return undefined;
}

/** The pixel size by the resolution tags, unless they give a screen's. */
async function resolutionOf(directory: Directory): Promise<Series['plane']> {
  const micrometres = resolutionUnits[await directory.number('resolutionUnit', inchUnit)] ?? 0;
  const steps = [await directory.number('yResolution'), await directory.number('xResolution')].map(
    (density) => micrometres / density,
  );
  return steps.every((step) => step < micrometresPerInch / screenDensity)
    ? steps.map((step) => spacing(step, 'µm'))
    : undefined;
}

function layerReader(rowReader: RowReader, pages: Page[], colours: Colours, maskPage?: Page): Stack['read'] {
  const perPage = colours.axis.length;
  return async (layers, top, rows, columns) => {
    rowReader.begin();
    const stored = new Map<string, Promise<TypedArray[]>>();
    const sampleOf = async (index: number, sample: number): Promise<TypedArray> => {
      const page = pages[index] as Page;
      const layer = Math.floor(sample / page.interleaved);
      const key = `${index} ${layer}`;
      if (!stored.has(key)) stored.set(key, rowReader.read(page, layer, top, rows, columns));
      return (await stored.get(key))?.[sample % page.interleaved] as TypedArray;
    };
    const pageMask = maskPage && (await rowReader.read(maskPage, 0, top, rows, columns))[0];
    const pieceOf = async (layer: number): Promise<Piece> => {
      const [index, entry] = [Math.floor(layer / perPage), layer % perPage];
      const values = await sampleOf(index, colours.samples[entry] as number);
      const alpha = colours.alpha ? await sampleOf(index, colours.alpha) : pageMask;
      const table = colours.palette?.[entry];
      return { values: table ? lookUp(table, values) : values, mask: alpha && maskOfAlpha(alpha) };
    };
    const pieces: Piece[] = [];
    for (let i = 0; i < layers.length; i += layersAtOnce) {
      pieces.push(...(await Promise.all(layers.slice(i, i + layersAtOnce).map(pieceOf))));
    }
    return pieces;
  };
}

/** The spacing along y and x at a level of the pyramid. */
async function spacingAt(level: Level, full: Level, series: Series): Promise<Series['plane']> {
  const directory = full.directories[0] as Directory;
  const steps = series.plane ?? (await groundSpacing(directory)) ?? (await resolutionOf(directory));
  const factors = [full.height / level.height, full.width / level.width];
  return steps?.map((axis, i) => (axis.step ? { ...axis, step: axis.step * (factors[i] as number) } : axis));
}

async function openSeries(series: Series, directories: Directory[], context: Context): Promise<Stack> {
  const first = directories[0] as Directory;
  const levels = await levelsOf(series);
  const level = levelOf(levels, context.level);
  const pages = await pagesOf({ ...series, directories: level.directories }, first);
  const page = pages[0] as Page;
  const { directory } = page;
  checkChannelCount(page.samples);
  const colours = await coloursOf(page, series, context.keepAlpha ?? false);
  const bands = await bandsOf(directory, colours.axis.length);
  const georeference = await georeferenceOf(directory);
  const steps = await spacingAt(level, levels[0] as Level, series);
  const noData = await noDataOf(directory);
  const turned =
    (await directory.number('orientation')) > 1
      ? ['The pixels are in their stored order: the orientation tag is not applied.']
      : [];
  const notes = [series.notes ?? [], colours.notes, bands.notes ?? [], turned].flat();
  const dialect = georeference ? 'geotiff' : series.dialect;
  const hasColourAxis = series.axes.some(({ name }) => name === 'colour');
  const matters = ({ name, length }: Dimension): boolean => length > 1 || (hasColourAxis && name === 'channel');
  const stack: Stack = {
    layers: [...series.axes.filter(matters), ...(colours.axis.length > 1 ? [colours.axis] : [])],
    plane: pictureAxes(page.height, page.width).map((axis, i) => ({ ...steps?.[i], ...axis })),
    names: series.names ?? bands.names ?? colours.names,
    channelAxis: series.channelAxis ?? bands.channelAxis,
    noData,
    portion: series.portion,
    exported: (await first.text('software')) === 'Unblend',
    bandRows: page.codec.unpack && page.segmentHeight,
    metadata: {
      format: 'tiff',
      colour: hasColourAxis || (colours.axis.name === 'colour' && colours.axis.length === 3),
      bits: page.bits,
      ...(dialect && { dialect }),
      ...(georeference && { georeference }),
      ...(levels.length > 1 && { levels: levels.map(({ height, width }) => [height, width]) }),
      ...(notes.length > 0 && { notes }),
    },
    read: layerReader(new RowReader(first.file, noData ?? 0), pages, colours, await maskPageOf(directories, pages)),
  };
  return arranged(stack, series, context);
}

/** The axes that a series has by its description alone, before its pages are checked. */
async function listedAxesOf({ directories, axes, layout }: Series): Promise<Dimension[]> {
  const first = directories[0] as Directory;
  const [height, width] = [await first.number('height'), await first.number('width')];
  if (layout === 'one-column') return [...axes, ...pictureAxes(width, 1)];
  if (layout === 'channels-last') {
    return [...axes.slice(0, -1), { name: 'channel', length: width }, ...pictureAxes(axes.at(-1)?.length ?? 1, height)];
  }
  return [...axes, { name: 'colour', length: await first.number('samples', 1) }, ...pictureAxes(height, width)];
}

export async function open(file: Bytes, context: Context): Promise<Stack> {
  const directories: Directory[] = [];
  for await (const directory of directoriesOf(file)) {
    if (directories.push(directory) === 1) await refuseOtherFormats(directory);
  }
  if (directories.length === 0) damaged('it has no pages');
  const images: ListedImage[] = [];
  for (const series of await seriesIn(directories)) {
    const axes = await listedAxesOf(series);
    images.push({ name: series.name, axes, open: () => openSeries(series, directories, context) });
  }
  return openImage(images, context.series);
}
