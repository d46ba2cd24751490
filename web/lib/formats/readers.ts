// The formats that Unblend reads. To add one, write its reader in read/, and give it a row here and a name in
// `InputFormat`. A reader is loaded when a file first needs it.
import type { Bytes } from './bytes/bytes.ts';
import type { Reader, ZippedReader } from './data/stack.ts';
import { findSuperblock } from './read/hdf5/superblock.ts';
import { isZarrHeader } from './read/zarr/names.ts';

export interface ReaderRow {
  /** A pattern for the file's first bytes, one character each. `\cA` is the byte 1, `\cB` is 2, and so on. */
  start: RegExp;
  /** A further test, for a format that the first bytes do not settle. */
  matches?(file: Bytes): Promise<boolean>;
  load(): Promise<{ open: Reader }>;
}

/** The first row that matches is taken. Text tables have no signature, so they come last and match any file. */
export const readers: ReaderRow[] = [
  { start: /^\x89PNG/, load: () => import('./read/png/index.ts') },
  { start: /^(II[*+]\0|MM\0[*+])/, load: () => import('./read/tiff/index.ts') },
  { start: /^ZISRAWFILE/, load: () => import('./read/czi/index.ts') },
  { start: /^\xda\xce\xbe\n/, load: () => import('./read/nd2/index.ts') },
  { start: /^p\0\0\0.{4}\*/s, load: () => import('./read/lif/index.ts') },
  { start: /^\xd0\xcf\cQ\xe0/, load: () => import('./read/oib/index.ts') },
  { start: /^\xff\xd8\xff/, load: () => import('./read/jpeg.ts') },
  { start: /^BM.{13}\0{3}/s, load: () => import('./read/bmp.ts') },
  { start: /^(GIF8[79]a|RIFF.{4}WEBP|.{4}ftypavi[fs])/s, load: () => import('./read/canvas.ts') },
  { start: /^(RIF[FX]|RF64|BW64).{4}WAVE/s, load: () => import('./read/wav/index.ts') },
  { start: /^\x93NUMPY/, load: () => import('./read/npy.ts') },
  { start: /^\x89HDF|^MATLAB 7\.3 /, load: () => import('./read/hdf5/index.ts') },
  { start: /^MATLAB \d\.\d MAT|^.{124}(\0\cAIM|\cA\0MI)/s, load: () => import('./read/mat.ts') },
  // EDF starts with a bare 0, so its date, which may have been blanked, and the length of its header are matched too.
  { start: /^(0 {7}|\xffBIOSEMI)[^\n]{160}(..[.:/-]..[.:/-].{10}| {16})[\d ]{8}/, load: () => import('./read/edf.ts') },
  { start: /^(\xef\xbb\xbf)?\s*(\$\$.*\s+)*## ?TITLE\s*=/i, load: () => import('./read/jcamp.ts') },
  { start: /^WDF1/, load: () => import('./read/wdf.ts') },
  { start: /^\n\n\xfe\xfe/, load: () => import('./read/opus.ts') },
  { start: /^Spectral (Data|Exte) File/, load: () => import('./read/omnic.ts') },
  // SPC has only a version byte, so the high byte of its count of points is matched too.
  { start: /^.(K.{5}\0|M.[\0\xff].{3}[@-K])/s, load: () => import('./read/spc.ts') },
  // HDF5 may follow a user block, which is often text.
  {
    start: /^/,
    matches: async (file) => (await findSuperblock(file)) !== undefined,
    load: () => import('./read/hdf5/index.ts'),
  },
  { start: /^/, load: () => import('./read/table/index.ts') },
];

export interface ZippedReaderRow {
  /** Whether a zip of this name, with entries of these names, is one file of the format. */
  matches(name: string, entries: string[]): boolean;
  load(): Promise<{ open: ZippedReader }>;
}

/** A Zarr comes as a zip, or as the files of its folder. */
export const zarrReader: ZippedReaderRow = {
  matches: (_, entries) => entries.some(isZarrHeader),
  load: () => import('./read/zarr/index.ts'),
};

/** The formats that are zips. Any other zip stands for the files in it. */
export const zippedReaders: ZippedReaderRow[] = [
  zarrReader,
  { matches: (_, entries) => entries.includes('xl/workbook.xml'), load: () => import('./read/xlsx.ts') },
  {
    matches: (name, entries) => !/\.zip$/i.test(name) && entries.every((entry) => entry.endsWith('.npy')),
    load: () => import('./read/npz.ts'),
  },
];
