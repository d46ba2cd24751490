// OME-Zarr 0.4 and 0.5. Each group with `multiscales` is an image, whose arrays are the levels of its pyramid.
import type { Bytes } from '../../bytes/bytes.ts';
import { damaged, unsupported } from '../../bytes/refusals.ts';
import { bandRowsOf, permuted, type ReadChunked } from '../../data/chunked.ts';
import { type ListedImage, levelOf, openImage } from '../../data/images.ts';
import type { Dimension } from '../../data/metadata.ts';
import { microscopeStack } from '../../data/microscope.ts';
import { type Context, lengthsOf, type Piece, type Stack } from '../../data/stack.ts';
import { spacing, tidy } from '../../data/units.ts';
import { compareFileNames } from '../../natural-order.ts';
import { arrayIn, jsonAt, type Store, type ZarrArray } from './array.ts';
import { isZarrHeader } from './names.ts';

interface Transformed {
  coordinateTransformations?: { scale?: number[] }[];
}

interface Multiscale extends Transformed {
  name?: string;
  axes?: (string | { name: string; type?: string; unit?: string })[];
  datasets: (Transformed & { path: string })[];
}

interface Attributes {
  multiscales?: Multiscale[];
  omero?: { channels?: { label?: string; color?: string }[] };
}

/** Before version 0.3 the axes were always these. */
const fixedAxes = ['t', 'c', 'z', 'y', 'x'];
const axisNames: Record<string, string> = { t: 'time', c: 'channel' };

const scaleOf = ({ coordinateTransformations = [] }: Transformed, axis: number): number =>
  coordinateTransformations.find(({ scale }) => scale)?.scale?.[axis] ?? 1;

function axesOf(multiscale: Multiscale, dataset: Transformed, { shape }: ZarrArray): Dimension[] {
  const axes = (multiscale.axes ?? fixedAxes).map((entry, i) => {
    const { name, type, unit } = typeof entry === 'string' ? { name: entry } : entry;
    const letter = name.toLowerCase();
    const usual = type === 'time' || type === 'channel' ? type : (axisNames[letter] ?? letter);
    // A scale without a unit is only relative.
    const step = unit ? spacing(tidy(scaleOf(dataset, i) * scaleOf(multiscale, i)), unit) : {};
    return { name: usual, length: shape[i] as number, ...step };
  });
  if (axes.length !== shape.length) damaged('its axes do not fit its array');
  return axes;
}

/** OME-Zarr has no axis of colours. A colour picture is three channels that are shown in those, and name no dye. */
function isColour({ omero }: Attributes): boolean {
  const channels = omero?.channels ?? [];
  const namesNoDye = channels.every(({ label = '' }) => /^(channel ?\d|red|green|blue|[rgb]|)$/i.test(label));
  return namesNoDye && `${channels.map(({ color }) => color)}`.toUpperCase() === 'FF0000,00FF00,0000FF';
}

function layerReader(read: ReadChunked, shape: number[]): Stack['read'] {
  const [height = 0, width = 0] = shape.slice(-2);
  return async (layers, top, rows, columns = { left: 0, width }) => {
    const pieces: Piece[] = [];
    for (const layer of layers) {
      pieces.push({ values: await read((layer * height + top) * width + columns.left, columns.width, rows) });
    }
    return pieces;
  };
}

async function imageIn(store: Store, folder: string, attributes: Attributes, context: Context): Promise<ListedImage> {
  const multiscale = attributes.multiscales?.[0] as Multiscale;
  const levelAt = async (dataset: Multiscale['datasets'][number]) => {
    const array = await arrayIn(store, `${folder}${dataset.path}/`);
    const stored = axesOf(multiscale, dataset, array);
    const rankOf = (axis: number): number => ['y', 'x'].indexOf(stored[axis]?.name ?? '');
    const order = [...stored.keys()].sort((a, b) => rankOf(a) - rankOf(b));
    return { array, order, axes: permuted(stored, order) };
  };
  const open = async (): Promise<Stack> => {
    const levels = await Promise.all(multiscale.datasets.map(levelAt));
    const { array, order, axes } = levelOf(levels, context.level);
    if (`${axes.slice(-2).map(({ name }) => name)}` !== 'y,x') {
      unsupported('it is an OME-Zarr without the axes y and x. Save it with those names, or its array as npy');
    }
    const { read, bits, chunkShape } = array.open(order);
    const sizes = levels.map((level) => lengthsOf(level.axes.slice(-2)));
    const colour = bits === 8 && isColour(attributes);
    return microscopeStack(
      {
        axes: axes.map((axis) =>
          colour && axis.name === 'channel' && axis.length === 3 ? { ...axis, name: 'colour' } : axis,
        ),
        channelAt: (c) => ({ name: attributes.omero?.channels?.[c]?.label?.toString() }),
        metadata: { format: 'ome-zarr', bits, ...(sizes.length > 1 && { levels: sizes }) },
        bandRows: bandRowsOf(axes, chunkShape),
        read: layerReader(read, lengthsOf(axes)),
      },
      context,
    );
  };
  const { axes } = await levelAt(multiscale.datasets[0] ?? damaged('one of its images has no array'));
  return { name: multiscale.name ? `${folder}${multiscale.name}` : folder.slice(0, -1), axes, open };
}

export async function open(entries: Bytes[], context: Context): Promise<Stack> {
  const folderOf = (path: string): string => path.slice(0, path.lastIndexOf('/') + 1);
  const headers = entries.map(({ name }) => name).filter(isZarrHeader);
  const outermost = headers.map(folderOf).sort((a, b) => a.length - b.length)[0] ?? '';
  const root = headers.every((path) => path.startsWith(outermost)) ? outermost : '';
  const store: Store = new Map(entries.map((entry) => [entry.name.slice(root.length), entry]));
  const images: ListedImage[] = [];
  for (const path of headers.map((header) => header.slice(root.length)).sort(compareFileNames)) {
    // The group "labels" holds the segmentations of an image.
    if (/(^|\/)labels\//.test(path)) continue;
    const header = await jsonAt<Attributes & { attributes?: Attributes & { ome?: Attributes } }>(store, path);
    const attributes = header?.attributes?.ome ?? header?.attributes ?? header;
    if (attributes?.multiscales) images.push(await imageIn(store, folderOf(path), attributes, context));
  }
  if (images.length === 0) unsupported("it is a Zarr without OME's description of an image. Save its array as npy");
  return openImage(images, context.series);
}
