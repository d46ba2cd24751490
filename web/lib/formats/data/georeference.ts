// Between GeoTIFF's tags and ENVI's `map info`, for north-up pictures in UTM or in degrees on WGS 84.

import { geoKeyOf, geoKeys, modelTypes, tags } from '../read/tiff/tags.ts';
import type { Georeference } from './metadata.ts';

/** EPSG's codes. A UTM zone's is its hemisphere's plus its number. */
const epsg = { degrees: 4326, north: 32600, south: 32700 };
const rasterTypes = { area: 1, point: 2 };

/** The tags, as the file had them or as `map info` implies. Another projection keeps only its coordinates. */
export function geoTiffOf({ tiff, envi }: Georeference = {}): Georeference['tiff'] {
  const info = envi?.['map info'];
  if (tiff || !info || Number(/rotation\s*=\s*([^,}]+)/i.exec(info)?.[1] ?? 0) !== 0) return tiff;
  const [projection = '', ...rest] = info
    .replace(/[{}]/g, '')
    .split(',')
    .map((part) => part.trim());
  const numbers = rest.slice(0, 6).map(Number);
  if (numbers.filter(Number.isFinite).length < 6) return undefined;
  const [column = 1, row = 1, east = 0, north = 0, across = 1, down = 1] = numbers;
  const place = { [tags.pixelScale]: [across, down, 0], [tags.tiePoints]: [column - 1, row - 1, 0, east, north, 0] };
  const utm = /^UTM$/i.test(projection) && !/units\s*=\s*(?!\s|Meters)/i.test(info);
  if (!/WGS-?84/i.test(info) || !(utm || /^Geographic/i.test(projection))) return place;
  const zone = (/^S/i.test(rest[7] ?? '') ? epsg.south : epsg.north) + Number(rest[6]);
  const keys = [
    [geoKeys.modelType, utm ? modelTypes.projected : modelTypes.geographic],
    [geoKeys.rasterType, rasterTypes.area],
    utm ? [geoKeys.projected, zone] : [geoKeys.geographic, epsg.degrees],
  ];
  return {
    ...place,
    [tags.geoKeys]: [1, 1, 0, keys.length, ...keys.flatMap(([key = 0, value = 0]) => [key, 0, 1, value])],
  };
}

/** The header's fields, as the file had them or as the tags imply. Another projection keeps only its coordinates. */
export function enviOf({ tiff = {}, envi }: Georeference = {}): Georeference['envi'] {
  const numbers = (tag: number): number[] => (Array.isArray(tiff[tag]) ? tiff[tag] : []);
  const [[across, down], [column = 0, row = 0, , east, north]] = [numbers(tags.pixelScale), numbers(tags.tiePoints)];
  if (envi || down === undefined || north === undefined) return envi;
  const key = (id: number): number | undefined => geoKeyOf(numbers(tags.geoKeys), id);
  const first = key(geoKeys.rasterType) === rasterTypes.point ? 1.5 : 1;
  const place = [column + first, row + first, east, north, across, down];
  const code = key(geoKeys.projected) ?? 0;
  const hemisphere = { [epsg.north]: 'North', [epsg.south]: 'South' }[code - (code % 100)];
  let parts = ['Arbitrary', ...place];
  if (hemisphere && code % 100 <= 60) parts = ['UTM', ...place, code % 100, hemisphere, 'WGS-84', 'units=Meters'];
  else if (!code && key(geoKeys.geographic) === epsg.degrees) parts = ['Geographic Lat/Lon', ...place, 'WGS-84'];
  return { 'map info': `{${parts.join(', ')}}` };
}
