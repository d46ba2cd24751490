import type { OnFraction } from '../gather.ts';
import type { OutputFormat, WriteOptions } from '../options.ts';
import type { Source } from '../source.ts';
import type { Output, Writer } from './blocks.ts';

const writers: Partial<Record<OutputFormat, () => Promise<Writer>>> = {
  tiff: async () => (await import('./tiff.ts')).writeTiff,
  png: async () => (await import('./png.ts')).writePng,
};

export async function outputOf(
  source: Source,
  format: OutputFormat,
  options: WriteOptions,
  tell: OnFraction,
): Promise<Output> {
  return (await (writers[format] as () => Promise<Writer>)())(source, options, tell);
}
