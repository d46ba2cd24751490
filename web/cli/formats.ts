// Which format an output has, and how its name ends.
import { type OutputFormat, UnblendError } from '../lib/index.ts';

/** The first ending is the one that is given to new names. ENVI and PNG are several files, and so come in a zip. */
const endings: Record<OutputFormat, [string, ...string[]]> = {
  'ome-tiff': ['.ome.tif', '.ome.tiff', '.ome.btf'],
  tiff: ['.tif', '.tiff'],
  csv: ['.csv'],
  npy: ['.npy'],
  wav: ['.wav'],
  envi: ['.zip'],
  png: ['.zip'],
};

export const outputFormats = Object.keys(endings) as OutputFormat[];

export const endingOf = (format: OutputFormat): string => endings[format][0];

/** The format of a file that the user has named. Its name must not promise another. */
export function formatForName(path: string, asked: OutputFormat | undefined): OutputFormat {
  const fitting = outputFormats.filter((format) => endings[format].some((end) => path.toLowerCase().endsWith(end)));
  if (asked && !fitting.includes(asked)) {
    throw new UnblendError('bad-option', `With --format ${asked}, the output's name must end in ${endingOf(asked)}.`);
  }
  const format = asked ?? fitting.find((each) => endingOf(each) !== '.zip');
  if (format) return format;
  throw new UnblendError(
    'bad-option',
    "The output's name must end in .tif, .ome.tif, .csv, .npy or .wav, or in .zip with --format envi or png.",
  );
}
