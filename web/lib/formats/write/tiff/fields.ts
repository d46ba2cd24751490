// The tags that tell ImageJ, GDAL and Unblend what a TIFF file's planes are.
import { type Axis, sizeOf } from '../../../signals.ts';
import { bytesOf, type Chunk, joinBytes, utf8 } from '../../bytes/bytes.ts';
import { geoTiffOf } from '../../data/georeference.ts';
import type { Dimension } from '../../data/metadata.ts';
import type { Description } from '../../data/source.ts';
import { lengthsOf } from '../../data/stack.ts';
import type { WriteOptions } from '../../options.ts';
import { geoTags, type TiffRecord, tags } from '../../read/tiff/tags.ts';
import { asciiJson, escapeUnicode, type Range } from '../blocks.ts';
import type { Field } from './directory.ts';

/** Beyond this many planes, labels for each would make the header large. */
const maxLabels = 2 ** 16;

/** The most channels that ImageJ shows as a composite. */
const mostInComposite = 7;

const imagejUnit = (unit: string | undefined): string | undefined =>
  unit && (unit === 'µm' ? 'micron' : escapeUnicode(unit));

/** Whether an axis has a step whose inverse a resolution tag can hold. */
const hasSize = ({ step = 0 }: Axis): boolean => Math.abs(step) > 1e-9 && Math.abs(step) < 1e9;

function descriptionField(
  { channelCount, axes, names, channelAxis }: Description,
  stack: Dimension[],
  { colours, ranges }: WriteOptions,
): Field {
  const [y, x] = axes.slice(-2) as [Axis, Axis];
  const time = stack[0]?.name === 'time' || stack.length > 1 ? stack[0] : undefined;
  const depths = stack.filter((axis) => axis !== time);
  const z = depths.length === 1 ? depths[0] : undefined;
  const record: TiffRecord = { version: 1, stack, plane: [y, x], names, channelAxis };
  const several = (count = 1): number | undefined => (count > 1 ? count : undefined);
  const unit = hasSize(x) ? x.unit : z?.unit;
  const fields = {
    ImageJ: '1.54f',
    images: channelCount * sizeOf(lengthsOf(stack)),
    channels: several(channelCount),
    slices: several(sizeOf(lengthsOf(depths))),
    frames: several(time?.length),
    hyperstack: true,
    mode: colours && channelCount <= mostInComposite ? 'composite' : colours ? 'color' : 'grayscale',
    // ImageJ takes the range of a picture with one channel from these.
    min: ranges?.[0]?.[0],
    max: ranges?.[0]?.[1],
    unit: imagejUnit(unit),
    yunit: y.unit === unit ? undefined : imagejUnit(y.unit),
    zunit: z?.unit === unit ? undefined : imagejUnit(z?.unit),
    spacing: z?.step,
    finterval: time?.step,
    tunit: time?.unit === 's' ? undefined : imagejUnit(time?.unit),
    unblend: asciiJson(record),
  };
  const lines = Object.entries(fields).flatMap(([key, value]) => (value === undefined ? [] : [`${key}=${value}\n`]));
  return ['description', 'text', lines.join('')];
}

const utf16 = (text: string): Chunk => bytesOf(Uint16Array.from(text.split(''), (unit) => unit.charCodeAt(0)));

/** A ramp from black to a colour such as '#00ff00': 256 reds, then the greens, then the blues. */
function lookupTable(colour: string): Chunk {
  const peaks = [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));
  return Uint8Array.from({ length: 3 * 256 }, (_, i) => Math.round(((peaks[i >> 8] ?? 0) * (i % 256)) / 255));
}

/** A channel with one value, or none, still needs a range to be drawn in. */
const limitsOf = ({ low, high }: Range): number[] =>
  low < high ? [low, high] : low === high ? [low, low + 1] : [0, 1];

/**
 * ImageJ's binary metadata, as blocks: a header of (type, count) pairs, and then the text of Show Info, a label for
 * each plane, the channels' display ranges, and a lookup table for each channel. `found` are the values' extremes.
 */
export function imagejBlocks(
  { names }: Description,
  planes: number,
  found: Range[],
  { colours = [], ranges, model }: WriteOptions,
): Chunk[] {
  const labels = names && names.length * planes <= maxLabels ? names.map(utf16) : [];
  const byType = Object.entries({
    info: model ? [utf16(JSON.stringify(model))] : [],
    labl: Array.from({ length: labels.length && planes }, () => labels).flat(),
    rang: [bytesOf(Float64Array.from(ranges?.flat() ?? found.flatMap(limitsOf)))],
    luts: colours.map(lookupTable),
  }).filter(([, blocks]) => blocks.length > 0);
  // The four letters of a type are one number, so a little-endian file has them backwards.
  const tag = (type: string): Chunk => utf8(type).reverse();
  const entries = byType.flatMap(([type, blocks]) => [tag(type), bytesOf(Uint32Array.of(blocks.length))]);
  return [joinBytes([tag('IJIJ'), ...entries]), ...byType.flatMap(([, blocks]) => blocks)];
}

export function resolutionFields({ axes }: Description): Field[] {
  const [down = 1, across = 1] = axes.slice(-2).map((axis) => (hasSize(axis) ? 1 / Math.abs(axis.step ?? 1) : 1));
  return [
    ['xResolution', 'rational', [across]],
    ['yResolution', 'rational', [down]],
    ['resolutionUnit', 'short', [1]],
  ];
}

/** The tags of the first page that make the file a hyperstack. `stack` is the axes ahead of the channels. */
export function imagejFields(description: Description, stack: Dimension[], options: WriteOptions): Field[] {
  return [descriptionField(description, stack, options), ['software', 'text', 'Unblend']];
}

const escapeMarkup = (text: string): string => text.replace(/&/g, '&amp;').replace(/</g, '&lt;').replace(/>/g, '&gt;');

/** None if the picture is not georeferenced. */
export function geoFields({ metadata, names = [] }: Description): Field[] {
  const stored = geoTiffOf(metadata.georeference);
  if (!stored) return [];
  // GDAL escapes its values twice.
  const items = names.map(
    (name, band) =>
      `<Item name="DESCRIPTION" sample="${band}" role="description">${escapeMarkup(escapeMarkup(name))}</Item>`,
  );
  return [
    ...geoTags.flatMap(([tag, type]): Field[] => (stored[tags[tag]] ? [[tag, type, stored[tags[tag]] ?? '']] : [])),
    ['gdalMetadata', 'text', `<GDALMetadata>${items.join('')}</GDALMetadata>`],
    ['noData', 'text', 'nan'],
  ];
}
