// Everything that can be taken away from the work, as files.
import {
  apply,
  encode,
  encodeModel,
  isImage,
  type Model,
  type OutputFormat,
  residual,
  sampleRateOf,
  write,
} from '../../lib/index.ts';
import { habitsOf } from '../batch/recordings.ts';
import { type SavedModel, saveModel } from '../storage/recent-work.ts';
import { saveLarge } from '../storage/scratch-files.ts';
import { csvOf } from '../ui/archive.ts';
import { download } from '../ui/download.ts';
import { axisTitle, stemOf } from '../ui/format.ts';
import type { Input } from '../work/input.ts';
import { runJob } from '../work/jobs.ts';
import type { KindName } from '../work/kinds.ts';
import { sourceNames } from '../work/mixing-columns.ts';
import { inPieces } from '../work/preview.ts';
import { qualityOf } from '../work/quality.ts';

export const formatNames: Record<OutputFormat, string> = {
  tiff: 'TIFF',
  png: 'PNG',
  envi: 'ENVI',
  npy: 'npy',
  csv: 'CSV',
  wav: 'WAV',
};

/** The formats that suit an input, with the likeliest first. */
export function formatsFor({ description }: Input, kind: KindName): [OutputFormat, ...OutputFormat[]] {
  const format = description.metadata?.format;
  if (!isImage(description))
    return (sampleRateOf(description) ?? 0) >= 3000 ? ['wav', 'csv', 'npy'] : ['csv', 'wav', 'npy'];
  if (format === 'envi') return ['envi', 'tiff', 'npy', 'png'];
  const everyday = ['photo', 'page', 'pictures'].includes(kind) && !['tiff', 'npy', 'mat'].includes(format ?? '');
  return everyday ? ['png', 'tiff', 'envi', 'npy'] : ['tiff', 'png', 'envi', 'npy'];
}

export const fileName = ({ origin }: Input, part: string, extension: string): string =>
  `${stemOf(origin.name)}-${part}.${extension === 'tiff' ? 'tif' : extension}`;

/** Beyond this many values, the sources are streamed to disk and never held. */
export const isLarge = ({ size }: Input): boolean => size > 2 ** 25;

async function saveComputed(
  part: 'sources' | 'residual',
  input: Input,
  model: Model,
  format: OutputFormat,
): Promise<void> {
  const transfer = format === 'png' && part === 'sources' && model.curves.kind === 'srgb' ? 'srgb' : undefined;
  await runJob('Writing', async (call) => {
    const { dataset } = input;
    if (part === 'sources' && dataset && isLarge(input)) {
      const name = fileName(input, part, format === 'envi' || format === 'png' ? 'zip' : format);
      return saveLarge(name, (sink) => write(model, dataset, format, sink, { transfer, ...call }));
    }
    const computed = await inPieces(part === 'sources' ? apply : residual, model, await input.all(call), call);
    const file = await encode(computed, format, { transfer, ...call });
    download(fileName(input, part, file.type === 'application/zip' ? 'zip' : format), file);
  });
}

export const saveSources = saveComputed.bind(null, 'sources');
export const saveResidual = saveComputed.bind(null, 'residual');

/** One row a channel, and one column a source. */
export async function saveMatrix(input: Input, model: Model): Promise<void> {
  const axis = input.description.channelAxis;
  const labels = axis?.values ?? input.channelNames;
  const header = [axis?.values ? axisTitle(axis) : 'Channel', ...sourceNames(model)];
  await runJob('Writing', async () => {
    download(
      fileName(input, 'mixing', 'csv'),
      await csvOf([header, ...model.mixing.map((row, c) => [labels[c], ...row])]),
    );
  });
}

/** The model, ready to be applied to more files like this input. */
export function forReuse(input: Input, model: Model): Promise<SavedModel | undefined> {
  const { origin, subsample, description } = input;
  return runJob('Measuring the fit', async ({ signal }) => ({
    id: JSON.stringify(model),
    name: stemOf(origin.name),
    model,
    habits: habitsOf(origin),
    quality: await qualityOf(model, subsample, description.metadata?.bits, signal),
    time: Date.now(),
  }));
}

export const downloadModel = ({ name, model }: SavedModel): void => download(`${name}-model.json`, encodeModel(model));

/** Downloads the model, and keeps it in the browser too. */
export async function keepModel(input: Input, model: Model): Promise<void> {
  const saved = await forReuse(input, model);
  if (!saved) return;
  downloadModel(saved);
  await saveModel(saved);
}
