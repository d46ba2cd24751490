// Where a picture lies on the Earth, between GeoTIFF's tags and ENVI's `map info`.
import { geoKeyOf, geoKeys, modelTypes, tags } from '../read/tiff/tags.ts';
import type { Georeference } from './metadata.ts';

/** The map coordinates of the picture's top left corner, and how they change with a step across and a step down. */
export interface Placement {
  corner: Point;
  across: Point;
  down: Point;
}

type Point = [east: number, north: number];

/** EPSG's codes. A UTM zone's is its hemisphere's plus its number. */
const epsg = { degrees: 4326, north: 32600, south: 32700 };
const rasterTypes = { area: 1, point: 2 };
/** GeoTIFF's code for a system that is spelt out rather than numbered. */
const userDefined = 32767;
const utmZones = 60;
/** `map info` is written only if it places a picture of this many pixels a side to within half a pixel. */
const checkedSide = 1e4;
const radiansPerDegree = Math.PI / 180;

const entriesOf = (mapInfo: string): string[] =>
  mapInfo
    .replace(/[{}]/g, '')
    .split(',')
    .map((entry) => entry.trim());

const numbersOf = (tiff: Georeference['tiff'], tag: number): number[] => (Array.isArray(tiff?.[tag]) ? tiff[tag] : []);

/** A rotation is taken as GDAL takes it, so that input and output lie alike in QGIS. */
function placementOfEnvi(mapInfo: string): Placement | undefined {
  const numbers = entriesOf(mapInfo).slice(1, 7).map(Number);
  if (numbers.filter(Number.isFinite).length < 6) return undefined;
  const [column = 1, row = 1, east = 0, north = 0, width = 1, height = 1] = numbers;
  const corner: Point = [east - (column - 1) * width, north + (row - 1) * height];
  const degrees = Number(/rotation\s*=\s*([^,}]+)/i.exec(mapInfo)?.[1]) || 0;
  if (Math.abs(degrees) === 180) return { corner, across: [width, 0], down: [0, height] };
  const [cos, sin] = [Math.cos(degrees * radiansPerDegree), Math.sin(degrees * radiansPerDegree)];
  return { corner, across: [cos * width, sin * height], down: [sin * width, -cos * height] };
}

function placementOfTiff(tiff: Georeference['tiff']): Placement | undefined {
  const [width, height] = numbersOf(tiff, tags.pixelScale);
  const [column = 0, row = 0, , east, north] = numbersOf(tiff, tags.tiePoints);
  const scaled = width && height && east !== undefined && north !== undefined;
  const matrix = scaled
    ? [width, 0, 0, east - column * width, 0, -height, 0, north + row * height]
    : numbersOf(tiff, tags.transformation);
  if (matrix.length < 8) return undefined;
  const columnOf = (c: number): Point => [matrix[c] as number, matrix[c + 4] as number];
  const [across, down, origin] = [columnOf(0), columnOf(1), columnOf(3)];
  // The coordinates may be those of the first pixel's middle.
  const shift = geoKeyOf(numbersOf(tiff, tags.geoKeys), geoKeys.rasterType) === rasterTypes.point ? 0.5 : 0;
  const corner = origin.map((value, i) => value - shift * ((across[i] as number) + (down[i] as number))) as Point;
  return { corner, across, down };
}

export const placementOf = (georeference?: Georeference): Placement | undefined =>
  placementOfTiff(geoTiffOf(georeference));

/** EPSG's code for the map's coordinate system, where it has one. */
export function systemOf(georeference?: Georeference): number | undefined {
  const keys = numbersOf(geoTiffOf(georeference), tags.geoKeys);
  const code = geoKeyOf(keys, geoKeys.projected) ?? geoKeyOf(keys, geoKeys.geographic);
  return code === userDefined ? undefined : code;
}

function placementTags({ corner, across, down }: Placement): Georeference['tiff'] {
  if (across[1] === 0 && down[0] === 0 && down[1] < 0) {
    return { [tags.pixelScale]: [across[0], -down[1], 0], [tags.tiePoints]: [0, 0, 0, ...corner, 0] };
  }
  const rowOf = (i: 0 | 1): number[] => [across[i], down[i], 0, corner[i]];
  return { [tags.transformation]: [...rowOf(0), ...rowOf(1), 0, 0, 0, 0, 0, 0, 0, 1] };
}

/** UTM and degrees on WGS 84 have numbers. Any other system passes as its well-known text, which GDAL and ArcGIS read. */
function systemTags(mapInfo: string, wellKnownText: string | undefined): Georeference['tiff'] {
  const [projection = '', , , , , , , zone, hemisphere = ''] = entriesOf(mapInfo);
  // The keys are rows of four numbers. The first row has the version, 1.1.0, and the count of the others.
  const directory = (model: number, last: number[]): Georeference['tiff'] => ({
    [tags.geoKeys]: [1, 1, 0, 3, geoKeys.modelType, 0, 1, model, geoKeys.rasterType, 0, 1, rasterTypes.area, ...last],
  });
  const onWgs84 = /WGS-?84/i.test(mapInfo);
  if (onWgs84 && /^UTM$/i.test(projection) && !/units\s*=\s*(?!\s|Meters)/i.test(mapInfo)) {
    const code = (/^S/i.test(hemisphere) ? epsg.south : epsg.north) + Number(zone);
    return directory(modelTypes.projected, [geoKeys.projected, 0, 1, code]);
  }
  if (onWgs84 && /^Geographic/i.test(projection)) {
    return directory(modelTypes.geographic, [geoKeys.geographic, 0, 1, epsg.degrees]);
  }
  if (!wellKnownText) return {};
  const citation = `ESRI PE String = ${wellKnownText.replace(/^{\s*|\s*}$/g, '')}|`;
  return { ...directory(userDefined, [geoKeys.citation, tags.geoText, citation.length, 0]), [tags.geoText]: citation };
}

/** The tags, as the file had them or as `map info` implies. */
export function geoTiffOf({ tiff, envi }: Georeference = {}): Georeference['tiff'] {
  const mapInfo = envi?.['map info'];
  if (tiff || !mapInfo) return tiff;
  const placement = placementOfEnvi(mapInfo);
  return placement && { ...placementTags(placement), ...systemTags(mapInfo, envi['coordinate system string']) };
}

/** The header's fields, as the file had them or as the tags imply. Another projection keeps only its coordinates. */
export function enviOf(georeference: Georeference = {}): Georeference['envi'] {
  const placement = placementOfTiff(georeference.tiff);
  if (georeference.envi || !placement) return georeference.envi;
  const { corner, across, down } = placement;
  const [width, height] = [Math.hypot(across[0], down[0]), Math.hypot(across[1], down[1])];
  const southUp = across[1] === 0 && down[0] === 0 && down[1] > 0;
  const degrees = southUp ? 180 : Math.atan2(down[0], across[0]) / radiansPerDegree;
  const place = [1, 1, ...corner, width, height];
  const code = systemOf(georeference) ?? 0;
  const hemisphere = { [epsg.north]: 'North', [epsg.south]: 'South' }[code - (code % 100)];
  let entries = ['Arbitrary', ...place];
  if (hemisphere && code % 100 <= utmZones)
    entries = ['UTM', ...place, code % 100, hemisphere, 'WGS-84', 'units=Meters'];
  else if (code === epsg.degrees) entries = ['Geographic Lat/Lon', ...place, 'WGS-84'];
  const mapInfo = `{${[...entries, ...(degrees ? [`rotation=${degrees}`] : [])].join(', ')}}`;
  // ENVI cannot hold a sheared grid, and no place is better than a wrong one.
  return liesAlike(placement, placementOfEnvi(mapInfo) as Placement, checkedSide) ? { 'map info': mapInfo } : undefined;
}

/** Whether two pictures of `side` pixels across and down cover the same ground, to within half a pixel. */
export function liesAlike(a: Placement, b: Placement, side: number): boolean {
  const gap = (part: keyof Placement): number => Math.hypot(a[part][0] - b[part][0], a[part][1] - b[part][1]);
  const pixel = Math.min(Math.hypot(...a.across), Math.hypot(...a.down));
  return gap('corner') + side * Math.max(gap('across'), gap('down')) < pixel / 2;
}
