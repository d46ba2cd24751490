// OME-TIFF: XML in the first page's description says which page is which plane of which image.

import { damaged } from '../../bytes/refusals.ts';
import { elementsOf, textIn, type XmlElement } from '../../codecs/xml.ts';
import type { Axis, Dimension } from '../../data/metadata.ts';
import { channelNames } from '../../data/microscope.ts';
import { stridesOf } from '../../data/stack.ts';
import { spacing } from '../../data/units.ts';
import type { Directory } from './directory.ts';
import type { Series } from './series.ts';
import { channelAxisNamespace } from './tags.ts';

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
    for (let i = 0; i < count && first + i < total && page + i < directories.length; i++) {
      const directory = directories[page + i] as Directory;
      const at = (letter: Letter): number => Math.floor((first + i) / strideOf(letter)) % sizes[letter];
      planes.set(first + i, { C: at('C'), Z: at('Z'), T: at('T'), directory });
    }
  }
  return { planes: [...planes.values()], total, spread: here.length < listed.length };
}

/** The planes of a recording that was stopped, without its unfinished last time point or, if it has one, last depth. */
function withoutUnfinished<Plane extends Place>(planes: Plane[]): Plane[] {
  const letter = planes.some(({ T }) => T !== planes[0]?.T) ? 'T' : 'Z';
  const last = planes.reduce((most, plane) => Math.max(most, plane[letter]), 0);
  const before = planes.filter((plane) => plane[letter] < last);
  const planesInEach = before.length / new Set(before.map((plane) => plane[letter])).size;
  return planes.length - before.length < planesInEach ? before : planes;
}

/**
 * OME has only five axes. A Modulo annotation says that a further one, such as wavelength, runs within z or time.
 * This gives the axes that `axis` stands for, and the wavelengths if there are any.
 */
function unfolded(axis: Dimension, modulo: XmlElement | undefined): { axes: Dimension[]; channelAxis?: Axis } {
  if (!modulo) return { axes: [axis] };
  const { Type: type = 'other', Start, End, Step = 1, Unit: unit } = modulo.attributes;
  const labels = elementsOf(modulo.content, 'Label').map(({ content }) => Number(content));
  const length = labels.length || Math.round((Number(End) - Number(Start)) / Number(Step)) + 1;
  if (!(length > 0 && axis.length % length === 0))
    damaged('the Modulo annotation in its OME-XML does not fit its planes');
  const values = Array.from({ length }, (_, i) => labels[i] ?? Number(Start) + i * Number(Step));
  const spectral = type === 'lambda';
  return {
    axes: [
      { ...axis, length: axis.length / length },
      { name: spectral ? 'channel' : type, length },
    ],
    channelAxis: spectral && unit && values.every(Number.isFinite) ? { name: 'wavelength', unit, values } : undefined,
  };
}

const isTransmitted = ({ IlluminationType, ContrastMethod = '' }: XmlElement['attributes']): boolean =>
  IlluminationType === 'Transmitted' || /^(Brightfield|Phase|DIC)$/.test(ContrastMethod);

/** The channels' names, and their emission wavelengths where all have one. */
function describeChannels(channels: (XmlElement | undefined)[]): Pick<Series, 'names' | 'channelAxis'> {
  const listed = channels.map((channel) => channel?.attributes ?? {});
  const values = listed.map(({ EmissionWavelength }) => Number(EmissionWavelength));
  const unit = channels[0]?.attributes.EmissionWavelengthUnit ?? 'nm';
  return {
    names: channelNames(listed.map((each) => ({ name: each.Name, transmitted: isTransmitted(each) }))),
    channelAxis: values.every((value) => value > 0) ? { name: 'wavelength', unit, values } : undefined,
  };
}

function seriesOf(
  pixels: XmlElement,
  directories: Directory[],
  isHere: (data: XmlElement) => boolean,
  samples: number,
  annotations: string,
): Series[] {
  const { attributes } = pixels;
  const channels = elementsOf(pixels.content, 'Channel');
  const perPage = wholeNumber(channels[0]?.attributes.SamplesPerPixel, samples) || 1;
  const size = (letter: Letter): number => wholeNumber(attributes[`Size${letter}`], 1) || 1;
  const sizes = { C: Math.ceil(size('C') / perPage), Z: size('Z'), T: size('T') };
  const { planes: found, total, spread } = planesOf(pixels, sizes, directories, isHere);
  const planes = spread ? found : withoutUnfinished(found);
  if (planes.length === 0) return [];
  const [times, depths, used] = letters.map((letter) =>
    [...new Set(planes.map((plane) => plane[letter]))].sort((a, b) => a - b),
  ) as [number[], number[], number[]];
  if (times.length * depths.length * used.length !== planes.length) {
    damaged(`it holds ${planes.length} of the ${total} planes in its OME-XML, and they do not make a whole stack`);
  }
  const step = (name: string, unit: string) => spacing(attributes[name], attributes[`${name}Unit`] ?? unit);
  const where = spread ? 'The rest are in other files' : 'The recording stopped there';
  const [time, depth] = [
    unfolded(
      { name: 'time', length: times.length, ...step('TimeIncrement', 's') },
      elementsOf(annotations, 'ModuloAlongT')[0],
    ),
    unfolded(
      { name: 'z', length: depths.length, ...step('PhysicalSizeZ', 'µm') },
      elementsOf(annotations, 'ModuloAlongZ')[0],
    ),
  ];
  const described = describeChannels(perPage > 1 && sizes.C === 1 ? channels : used.map((c) => channels[c]));
  return [
    {
      directories: planes.sort((a, b) => a.T - b.T || a.Z - b.Z || a.C - b.C).map(({ directory }) => directory),
      axes: [...time.axes, ...depth.axes, { name: 'channel', length: used.length }],
      plane: [step('PhysicalSizeY', 'µm'), step('PhysicalSizeX', 'µm')],
      names: described.names,
      channelAxis: depth.channelAxis ?? time.channelAxis ?? described.channelAxis,
      dialect: 'ome',
      measured: channels.length > 1 && channels.length === perPage && sizes.C === 1,
      portion: spread ? `${times} ${depths}` : undefined,
      notes: planes.length < total ? [`${planes.length} of the image's ${total} planes are read. ${where}.`] : [],
    },
  ];
}

/** The channels' positions that Unblend has recorded, such as Raman shifts. */
function recordedAxis(comments: XmlElement[]): Axis | undefined {
  const own = comments.find(({ attributes }) => attributes.Namespace === channelAxisNamespace);
  if (!own) return undefined;
  const { name, unit, values }: Axis = JSON.parse(textIn(own.content, 'Value'));
  if (typeof name !== 'string' || !values?.every(Number.isFinite)) damaged('its recorded axis makes no sense');
  return { name, ...(unit && { unit }), values };
}

/** None if the description is in a companion file. */
export async function omeSeries(directories: Directory[], xml: string): Promise<Series[]> {
  const { file } = directories[0] as Directory;
  const own = elementsOf(xml, 'OME')[0]?.attributes.UUID;
  const uuids = elementsOf(xml, 'UUID');
  const listsOwn = uuids.some(({ content }) => content.trim() === own);
  const isOwn = ({ attributes, content }: XmlElement): boolean =>
    listsOwn ? content.trim() === own : attributes.FileName === file.name;
  const alone = new Set(uuids.map(({ attributes, content }) => content.trim() || attributes.FileName)).size === 1;
  const isHere = (data: XmlElement): boolean => alone || elementsOf(data.content, 'UUID').every(isOwn);
  const samples = await (directories[0] as Directory).number('samples', 1);
  const annotations = elementsOf(xml, 'XMLAnnotation');
  const comments = elementsOf(xml, 'CommentAnnotation');
  return elementsOf(xml, 'Image').flatMap(({ attributes: { Name: name }, content }) => {
    const linked = elementsOf(content, 'AnnotationRef').map(({ attributes }) => attributes.ID);
    const own = annotations.flatMap(({ attributes, content }) => (linked.includes(attributes.ID) ? [content] : []));
    const channelAxis = recordedAxis(comments.filter(({ attributes }) => linked.includes(attributes.ID)));
    return elementsOf(content, 'Pixels').flatMap((pixels) =>
      seriesOf(pixels, directories, isHere, samples, own.join('')).map((series) => ({
        ...series,
        name,
        channelAxis: channelAxis ?? series.channelAxis,
      })),
    );
  });
}
