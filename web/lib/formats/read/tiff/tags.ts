// TIFF's tags, which the reader and the writer share.
import type { Axis } from '../../../signals.ts';
import type { Dimension } from '../../data/metadata.ts';

export const tags = {
  subfileType: 254,
  oldSubfileType: 255,
  width: 256,
  height: 257,
  bits: 258,
  compression: 259,
  photometric: 262,
  fillOrder: 266,
  description: 270,
  stripOffsets: 273,
  orientation: 274,
  samples: 277,
  rowsPerStrip: 278,
  stripLengths: 279,
  xResolution: 282,
  yResolution: 283,
  planar: 284,
  resolutionUnit: 296,
  software: 305,
  predictor: 317,
  colourTable: 320,
  tileWidth: 322,
  tileHeight: 323,
  tileOffsets: 324,
  tileLengths: 325,
  subdirectories: 330,
  extraSamples: 338,
  sampleFormat: 339,
  jpegTables: 347,
  subsampling: 530,
  xmp: 700,
  depth: 32997,
  pixelScale: 33550,
  metaMorphPlanes: 33629,
  tiePoints: 33922,
  transformation: 34264,
  lsm: 34412,
  geoKeys: 34735,
  geoNumbers: 34736,
  geoText: 34737,
  gdalMetadata: 42112,
  noData: 42113,
  dngVersion: 50706,
  imagejLengths: 50838,
  imagejMetadata: 50839,
  rationalPolynomials: 50844,
  hamamatsu: 65420,
} as const;

export type Tag = keyof typeof tags;

export const photometrics = { whiteIsZero: 0, grey: 1, rgb: 2, palette: 3, mask: 4, inks: 5, yCbCr: 6 };

export const fieldTypes = { byte: 1, text: 2, short: 3, long: 4, rational: 5, double: 12, long8: 16 } as const;

export type FieldType = keyof typeof fieldTypes;

/** The tags that place a picture on the Earth. */
export const geoTags: [Tag, FieldType][] = [
  ['pixelScale', 'double'],
  ['tiePoints', 'double'],
  ['transformation', 'double'],
  ['geoKeys', 'short'],
  ['geoNumbers', 'double'],
  ['geoText', 'text'],
  ['rationalPolynomials', 'double'],
];

export const geoKeys = {
  modelType: 1024,
  rasterType: 1025,
  geographic: 2048,
  projected: 3072,
  citation: 3073,
  linearUnit: 3076,
};
export const modelTypes = { projected: 1, geographic: 2 };

/** The tag `geoKeys` is rows of four numbers, with a key first and its value last. */
export const geoKeyOf = (rows: number[], key: number): number | undefined =>
  rows.find((_, i) => i % 4 === 3 && rows[i - 3] === key);

/** What ImageJ's description cannot say. Unblend adds it there, as JSON under the key `unblend`. */
export interface TiffRecord {
  version: 1;
  /** The axes ahead of the channels, in the file's order. */
  stack: Dimension[];
  plane: Axis[];
  names?: string[];
  channelAxis?: Axis;
}

/** Marks the OME-XML annotation that holds a model. */
export const modelNamespace = 'unblend/model';

/** Marks the one that holds the channels' positions, where OME has no place for them. */
export const channelAxisNamespace = 'unblend/channel-axis';
