export interface Axis {
  /** 'x', 'y', 'z', 'time', 'colour', 'wavelength', … */
  name: string;
  unit?: string;
  /** The distance between neighbours, in `unit`. */
  step?: number;
  /** The position of each entry, in `unit`. */
  values?: number[];
  /** The name of each entry, where a table names its samples. */
  labels?: string[];
}

/** An axis with its number of entries. */
export interface Dimension extends Axis {
  length: number;
}

export type InputFormat =
  | 'tiff'
  | 'czi'
  | 'nd2'
  | 'lif'
  | 'oib'
  | 'ome-zarr'
  | 'png'
  | 'jpeg'
  | 'webp'
  | 'avif'
  | 'gif'
  | 'bmp'
  | 'envi'
  | 'npy'
  | 'mat'
  | 'hdf5'
  | 'wav'
  | 'edf'
  | 'jcamp'
  | 'spc'
  | 'wdf'
  | 'opus'
  | 'omnic'
  | 'xlsx'
  | 'table';

/** Where a picture lies on the Earth, in the terms of the format that it came from. */
export interface Georeference {
  /** GeoTIFF's tags, by their numbers. */
  tiff?: Record<string, number[] | string>;
  /** ENVI's `map info` and the fields that go with it. */
  envi?: Record<string, string>;
}

/** One of the images in a file, as it would be read. */
export interface ImageSummary {
  name: string;
  channelCount: number;
  shape: number[];
}

/** What a file says besides its samples. It is plain JSON, and may hold entries of your own. */
export interface Metadata {
  /** The format of the first file. */
  format?: InputFormat;
  /** The convention that a TIFF file follows. All but the last come from microscopes. */
  dialect?: 'imagej' | 'ome' | 'lsm' | 'svs' | 'qptiff' | 'geotiff';
  /** Whether the file holds red, green and blue, which are then the channels or the axis 'colour'. */
  colour?: boolean;
  /** The bits of a sample in the file. */
  bits?: number;
  /** The names of the files that were read, in the order of their channels. */
  files?: string[];
  /** The channels that the option `mirror` turned left to right, if it was given. */
  mirrored?: number[];
  /** The axes of the first file, slowest first. The option `axes` replaces this list. */
  fileAxes?: Dimension[];
  /** The arrays of a MATLAB, HDF5 or npz file, the sheets of a workbook or the spectra of an OPUS file, and the one that was read. */
  variables?: { name: string; shape: number[] }[];
  variable?: string;
  /** The number of separate images in a file, or of sample rates in an EDF file, where there are several. The option `series` chooses. */
  seriesCount?: number;
  /** The images of a file that holds several, and the place in that list of the one that was read. */
  images?: ImageSummary[];
  series?: number;
  /** The height and width of each level of a pyramid, largest first. The option `level` chooses. */
  levels?: number[][];
  /** The channels' emission wavelengths in nanometres, where only some have one. If all have, they are the `channelAxis`. */
  wavelengths?: (number | null)[];
  /** How a table was read. The options of the same names overrule it. */
  table?: { channelsIn: 'columns' | 'rows'; axisColumn: boolean; delimiter: string; decimal: '.' | ',' };
  georeference?: Georeference;
  /** Sentences for the user on what was left out, padded, resampled or rounded. */
  notes?: string[];
  [other: string]: unknown;
}
