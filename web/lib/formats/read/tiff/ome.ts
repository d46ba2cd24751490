// OME-TIFF: XML in the first page's description says which page is which plane of which image.
import { damaged } from '../../bytes/refusals.ts';
import { stridesOf } from '../../data/stack.ts';
import { spacing } from '../../data/units.ts';
import type { Directory } from './directory.ts';
import type { Series } from './series.ts';
import { elementsOf, type XmlElement } from './xml.ts';

type Letter = 'C' | 'Z' | 'T';
type Place = Record<Letter, number>;

/** The order in which the planes are given, whatever the file's. */
const letters: Letter[] = ['T', 'Z', 'C'];

function wholeNumber(text: string | undefined, otherwise: number): number {
  const value = Number(text ?? otherwise);
  return Number.isInteger(value) && value >= 0 ? value : damaged(`its OME-XML has "${text}" for a count`);
}

/** The planes of an image that lie in this file, each with its place in the image. */
function planesOf(pixels: XmlElement, sizes: Place, directories: Directory[], isHere: (data: XmlElement) => boolean) {
  const order = [...(pixels.attributes.DimensionOrder ?? 'XYCZT').slice(2)].reverse() as Letter[];
  if (order.toSorted().join('') !== 'CTZ') damaged('its OME-XML has no possible order of dimensions');
  const strides = stridesOf(order.map((letter) => sizes[letter]));
  const strideOf = (letter: Letter): number => strides[order.indexOf(letter)] as number;
  const total = sizes.C * sizes.Z * sizes.T;
  const listed = elementsOf(pixels.content, 'TiffData');
  const here = listed.length > 0 ? listed.filter(isHere) : [{ attributes: {}, content: '' } as XmlElement];
  const planes = new Map<number, Place & { directory: Directory }>();
  const allPages = listed.length > 1 ? directories.length : total;
  for (const { attributes } of here) {
    const page = wholeNumber(attributes.IFD, 0);
    const first = letters.reduce((sum, each) => sum + wholeNumber(attributes[`First${each}`], 0) * strideOf(each), 0);
    const count = wholeNumber(attributes.PlaneCount ?? attributes.NumPlanes, attributes.IFD ? 1 : allPages) || allPages;
    for (let i = 0; i < count && first + i < total; i++) {
      const directory =
        directories[page + i] ?? damaged(`its OME-XML counts ${total} planes, and it holds ${directories.length}`);
      const at = (letter: Letter): number => Math.floor((first + i) / strideOf(letter)) % sizes[letter];
      planes.set(first + i, { C: at('C'), Z: at('Z'), T: at('T'), directory });
    }
  }
  return { planes: [...planes.values()], total, spread: here.length < listed.length };
}

/** The channels' names and emission wavelengths, where all have them. */
function describeChannels(channels: (XmlElement | undefined)[]): Pick<Series, 'names' | 'channelAxis'> {
  const names = channels.map((channel) => channel?.attributes.Name ?? '');
  const values = channels.map((channel) => Number(channel?.attributes.EmissionWavelength));
  const unit = channels[0]?.attributes.EmissionWavelengthUnit ?? 'nm';
  return {
    names: names.includes('') ? undefined : names,
    channelAxis: values.every((value) => value > 0) ? { name: 'wavelength', unit, values } : undefined,
  };
}

function seriesOf(
  pixels: XmlElement,
  directories: Directory[],
  isHere: (data: XmlElement) => boolean,
  samples: number,
): Series[] {
  const { attributes } = pixels;
  const channels = elementsOf(pixels.content, 'Channel');
  const perPage = wholeNumber(channels[0]?.attributes.SamplesPerPixel, samples) || 1;
  const size = (letter: Letter): number => wholeNumber(attributes[`Size${letter}`], 1) || 1;
  const sizes = { C: Math.ceil(size('C') / perPage), Z: size('Z'), T: size('T') };
  const { planes, total, spread } = planesOf(pixels, sizes, directories, isHere);
  if (planes.length === 0) return [];
  const [times, depths, used] = letters.map((letter) =>
    [...new Set(planes.map((plane) => plane[letter]))].sort((a, b) => a - b),
  ) as [number[], number[], number[]];
  if (times.length * depths.length * used.length !== planes.length) {
    damaged(`it holds ${planes.length} of the ${total} planes in its OME-XML, and they do not make a whole stack`);
  }
  const step = (name: string, unit: string) => spacing(attributes[name], attributes[`${name}Unit`] ?? unit);
  const where = spread ? 'The rest are in other files' : 'The rest were not recorded';
  return [
    {
      directories: planes.sort((a, b) => a.T - b.T || a.Z - b.Z || a.C - b.C).map(({ directory }) => directory),
      axes: [
        { name: 'time', length: times.length, ...step('TimeIncrement', 's') },
        { name: 'z', length: depths.length, ...step('PhysicalSizeZ', 'µm') },
        { name: 'channel', length: used.length },
      ],
      plane: [step('PhysicalSizeY', 'µm'), step('PhysicalSizeX', 'µm')],
      ...describeChannels(perPage > 1 && sizes.C === 1 ? channels : used.map((c) => channels[c])),
      dialect: 'ome',
      measured: channels.length > 1 && channels.length === perPage && sizes.C === 1,
      portion: spread ? `${times} ${depths}` : undefined,
      notes: planes.length < total ? [`The file holds ${planes.length} of its image's ${total} planes. ${where}.`] : [],
    },
  ];
}

/** None if the description is in a companion file. */
export async function omeSeries(directories: Directory[], xml: string): Promise<Series[]> {
  const { file } = directories[0] as Directory;
  const own = elementsOf(xml, 'OME')[0]?.attributes.UUID;
  const images = elementsOf(xml, 'Pixels');
  const uuids = elementsOf(xml, 'UUID');
  const listsOwn = uuids.some(({ content }) => content.trim() === own);
  const isOwn = ({ attributes, content }: XmlElement): boolean =>
    listsOwn ? content.trim() === own : attributes.FileName === file.name;
  const alone = new Set(uuids.map(({ attributes, content }) => content.trim() || attributes.FileName)).size === 1;
  const isHere = (data: XmlElement): boolean => alone || elementsOf(data.content, 'UUID').every(isOwn);
  const samples = await (directories[0] as Directory).number('samples', 1);
  return images.flatMap((pixels) => seriesOf(pixels, directories, isHere, samples));
}
