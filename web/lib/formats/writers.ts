import type { OnFraction } from './data/load.ts';
import type { Source } from './data/source.ts';
import type { OutputFormat, WriteOptions } from './options.ts';
import type { Output, Writer } from './write/blocks.ts';

const writers: Record<OutputFormat, () => Promise<Writer>> = {
  tiff: async () => (await import('./write/tiff/index.ts')).writeTiff,
  'ome-tiff': async () => (await import('./write/ome-tiff/index.ts')).writeOmeTiff,
  png: async () => (await import('./write/png.ts')).writePng,
  npy: async () => (await import('./write/npy.ts')).writeNpy,
  csv: async () => (await import('./write/csv.ts')).writeCsv,
  envi: async () => (await import('./write/envi.ts')).writeEnvi,
  wav: async () => (await import('./write/wav.ts')).writeWav,
};

export async function outputOf(
  source: Source,
  format: OutputFormat,
  options: WriteOptions,
  report: OnFraction,
): Promise<Output> {
  return (await writers[format]())(source, options, report);
}
