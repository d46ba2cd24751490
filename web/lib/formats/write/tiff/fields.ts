// The tags that tell ImageJ, GDAL and Unblend what a TIFF file's planes are.
import { type Axis, sizeOf } from '../../../signals.ts';
import { bytesOf, type Chunk, joinBytes, utf8 } from '../../bytes/bytes.ts';
import { geoTiffOf } from '../../data/georeference.ts';
import type { Dimension } from '../../data/metadata.ts';
import type { Description } from '../../data/source.ts';
import { lengthsOf } from '../../data/stack.ts';
import { geoTags, type TiffRecord, tags } from '../../read/tiff/tags.ts';
import { asciiJson, escapeUnicode, type Range } from '../blocks.ts';
import type { Field } from './directory.ts';

/** Beyond this many planes, labels for each would make the header large. */
const maxLabels = 2 ** 16;

const imagejUnit = (unit: string | undefined): string | undefined =>
  unit && (unit === 'µm' ? 'micron' : escapeUnicode(unit));

/** Whether an axis has a step whose inverse a resolution tag can hold. */
const hasSize = ({ step = 0 }: Axis): boolean => Math.abs(step) > 1e-9 && Math.abs(step) < 1e9;

function descriptionField({ channelCount, axes, names, channelAxis }: Description, stack: Dimension[]): Field {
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
    mode: 'grayscale',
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

/**
 * ImageJ's binary metadata, as blocks: a header of (type, count) pairs, a label for each plane in UTF-16, and each
 * channel's display range. The types are 'labl' and 'rang', written backwards in a little-endian file.
 */
export function imagejBlocks({ names }: Description, planes: number, ranges: Range[]): Chunk[] {
  const named = names && names.length * planes <= maxLabels ? names : [];
  const encoded = named.map((name) => bytesOf(Uint16Array.from(name.split(''), (unit) => unit.charCodeAt(0))));
  const labels = Array.from({ length: named.length && planes }, () => encoded).flat();
  const entry = (type: string, count: number): Chunk[] =>
    count > 0 ? [utf8(type), bytesOf(Uint32Array.of(count))] : [];
  const limits = ranges.flatMap(({ low, high }) => (low < high ? [low, high] : low === high ? [low, low + 1] : [0, 1]));
  return [
    joinBytes([utf8('JIJI'), ...entry('lbal', labels.length), ...entry('gnar', 1)]),
    ...labels,
    bytesOf(Float64Array.from(limits)),
  ];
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
export function imagejFields(description: Description, stack: Dimension[]): Field[] {
  return [descriptionField(description, stack), ['software', 'text', 'Unblend']];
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
