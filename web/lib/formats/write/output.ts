import type { OnFraction } from '../gather.ts';
import type { OutputFormat, WriteOptions } from '../options.ts';
import type { Source } from '../source.ts';
import type { Output, Writer } from './blocks.ts';

const writers: Record<OutputFormat, () => Promise<Writer>> = {
  tiff: async () => (await import('./tiff.ts')).writeTiff,
  png: async () => (await import('./png.ts')).writePng,
  npy: async () => (await import('./npy.ts')).writeNpy,
  csv: async () => (await import('./csv.ts')).writeCsv,
  envi: async () => (await import('./envi.ts')).writeEnvi,
  wav: async () => (await import('./wav.ts')).writeWav,
};

export async function outputOf(
  source: Source,
  format: OutputFormat,
  options: WriteOptions,
  tell: OnFraction,
): Promise<Output> {
  return (await writers[format]())(source, options, tell);
}
