// The OME-XML (schema 2016-06) that says what the pages of an OME-TIFF file are.
import type { Model } from '../../../generated/types.ts';
import type { Axis } from '../../../signals.ts';
import { escapeXml } from '../../codecs/xml.ts';
import type { Description } from '../../data/source.ts';
import { metresPerStep, secondsPerStep } from '../../data/units.ts';
import { channelAxisNamespace, modelNamespace } from '../../read/tiff/tags.ts';
import { asciiJson } from '../blocks.ts';
import type { Scale } from './samples.ts';

const pixelTypes = { 8: 'uint8', 16: 'uint16', 32: 'float' };

export interface OmeImage {
  description: Description;
  bits: keyof typeof pixelTypes;
  times: number;
  depths: number;
  timeAxis?: Axis;
  depthAxis?: Axis;
  /** One for each channel of a 16-bit file. */
  scales?: Scale[];
  /** Such as '#00ff00'. */
  colours?: string[];
  model?: Model;
}

type Attributes = Record<string, string | number | undefined>;

function element(name: string, attributes: Attributes, content = ''): string {
  const pairs = Object.entries(attributes).filter(([, value]) => value !== undefined);
  return `<${name}${pairs.map(([key, value]) => ` ${key}="${escapeXml(`${value}`)}"`).join('')}>${content}</${name}>`;
}

/** In micrometres, which is OME's default unit. */
function sizeAlong(axis: Axis | undefined): number | undefined {
  const metres = axis && metresPerStep(axis);
  return metres && Number((metres * 1e6).toPrecision(12));
}

/** Red, green, blue and alpha as one signed number. */
const colourNumber = (colour: string | undefined): number | undefined =>
  colour === undefined ? undefined : Number.parseInt(`${colour.slice(1)}ff`, 16) | 0;

const annotationId = (channel: number): string => `Annotation:${channel}`;

const isInNanometres = ({ name, unit }: Axis): boolean => name === 'wavelength' && unit === 'nm';

function channelElement({ description: { names, channelAxis }, scales, colours }: OmeImage, c: number): string {
  const wavelength = channelAxis && isInNanometres(channelAxis) ? channelAxis.values?.[c] : 0;
  const attributes = {
    ID: `Channel:0:${c}`,
    Name: names?.[c],
    SamplesPerPixel: 1,
    Color: colourNumber(colours?.[c]),
    EmissionWavelength: wavelength || undefined,
  };
  return element('Channel', attributes, scales && element('AnnotationRef', { ID: annotationId(c) }));
}

function scaleAnnotation(scale: Scale, c: number): string {
  const entries = Object.entries(scale).map(([key, value]) => element('M', { K: key }, `${value}`));
  const attributes = { ID: annotationId(c), Namespace: 'unblend/scale' };
  return element('MapAnnotation', attributes, element('Value', {}, entries.join('')));
}

interface Comment {
  id: string;
  namespace: string;
  content: object;
}

/** What the image carries as JSON. */
function commentsOn({ model, description: { channelAxis } }: OmeImage): Comment[] {
  const comments: Comment[] = [];
  if (model) comments.push({ id: 'Annotation:model', namespace: modelNamespace, content: model });
  if (channelAxis?.values && !isInNanometres(channelAxis)) {
    comments.push({ id: 'Annotation:axis', namespace: channelAxisNamespace, content: channelAxis });
  }
  return comments;
}

const commentAnnotation = ({ id, namespace, content }: Comment): string =>
  element('CommentAnnotation', { ID: id, Namespace: namespace }, element('Value', {}, escapeXml(asciiJson(content))));

export function omeXmlOf(image: OmeImage): string {
  const { description, bits, times, depths, timeAxis, depthAxis, scales } = image;
  const { shape, axes, channelCount } = description;
  const channels =
    bits === 8
      ? [element('Channel', { ID: 'Channel:0:0', SamplesPerPixel: 3 })]
      : Array.from({ length: channelCount }, (_, c) => channelElement(image, c));
  const pixels = {
    ID: 'Pixels:0',
    DimensionOrder: 'XYCZT',
    Type: pixelTypes[bits],
    Interleaved: bits === 8 ? 'true' : undefined,
    SizeX: shape.at(-1),
    SizeY: shape.at(-2),
    SizeC: channelCount,
    SizeZ: depths,
    SizeT: times,
    PhysicalSizeX: sizeAlong(axes.at(-1)),
    PhysicalSizeY: sizeAlong(axes.at(-2)),
    PhysicalSizeZ: sizeAlong(depthAxis),
    TimeIncrement: timeAxis && secondsPerStep(timeAxis),
  };
  const pages = element('TiffData', { IFD: 0, PlaneCount: channels.length * depths * times });
  const comments = commentsOn(image);
  const references = comments.map(({ id }) => element('AnnotationRef', { ID: id })).join('');
  const annotations = [...(scales?.map(scaleAnnotation) ?? []), ...comments.map(commentAnnotation)];
  const content = [
    element('Image', { ID: 'Image:0' }, element('Pixels', pixels, channels.join('') + pages) + references),
    annotations.length > 0 ? element('StructuredAnnotations', {}, annotations.join('')) : '',
  ];
  const root = { xmlns: 'http://www.openmicroscopy.org/Schemas/OME/2016-06', Creator: 'Unblend' };
  return `<?xml version="1.0" encoding="UTF-8"?>${element('OME', root, content.join(''))}`;
}
