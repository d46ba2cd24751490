// GeoTIFF's tags, and those that GDAL adds.

import { elementsOf, plainText } from '../../codecs/xml.ts';
import type { Georeference } from '../../data/metadata.ts';
import { spacing, usualUnit } from '../../data/units.ts';
import type { Directory } from './directory.ts';
import type { Series } from './series.ts';
import { geoKeyOf, geoKeys, geoTags, modelTypes, tags } from './tags.ts';

/** EPSG's code for it. */
const metre = 9001;

export async function georeferenceOf(directory: Directory): Promise<Georeference | undefined> {
  const tiff: Georeference['tiff'] = {};
  for (const [tag, type] of geoTags) {
    if (directory.count(tag) > 0)
      tiff[tags[tag]] = await (type === 'text' ? directory.text(tag) : directory.numbers(tag));
  }
  return Object.keys(tiff).length > 0 ? { tiff } : undefined;
}

/** The size of a pixel on the ground. */
export async function groundSpacing(directory: Directory): Promise<Series['plane']> {
  const [across, down] = await directory.numbers('pixelScale');
  if (!across || !down) return undefined;
  const rows = await directory.numbers('geoKeys');
  const model = geoKeyOf(rows, geoKeys.modelType);
  const inMetres = model === modelTypes.projected && (geoKeyOf(rows, geoKeys.linearUnit) ?? metre) === metre;
  const unit = model === modelTypes.geographic ? 'degree' : inMetres ? 'm' : undefined;
  return [spacing(Math.abs(down), unit), spacing(across, unit)];
}

export async function noDataOf(directory: Directory): Promise<number | undefined> {
  const text = (await directory.text('noData')).trim();
  return text === '' ? undefined : Number(text.replace(/inf$/i, 'Infinity'));
}

/** The bands' names and wavelengths, where all have them. */
export async function bandsOf(
  directory: Directory,
  count: number,
): Promise<Pick<Series, 'names' | 'channelAxis' | 'notes'>> {
  const items = elementsOf(await directory.text('gdalMetadata'), 'Item');
  const listOf = (name: string): string[] => {
    const list: string[] = [];
    for (const { attributes, content } of items) {
      // GDAL escapes its values twice.
      if (attributes.name === name && Number(attributes.sample) < count)
        list[Number(attributes.sample)] = plainText(plainText(content));
    }
    return list.filter(Boolean);
  };
  const [names, values, [unit]] = [listOf('DESCRIPTION'), listOf('wavelength').map(Number), listOf('wavelength_units')];
  const scaled =
    listOf('SCALE').some((scale) => Number(scale) !== 1) || listOf('OFFSET').some((offset) => Number(offset) !== 0);
  return {
    names: names.length === count ? names : undefined,
    channelAxis:
      values.length === count && values.every(Number.isFinite)
        ? { name: 'wavelength', ...(unit && { unit: usualUnit(unit) }), values }
        : undefined,
    notes: scaled ? ['The values are the stored ones. The scale and offset of the bands are not applied.'] : [],
  };
}
