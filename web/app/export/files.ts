// The files that can be taken away from the work.
import {
  apply,
  brightness,
  encode,
  encodeModel,
  type Model,
  type OutputFormat,
  quality,
  residual,
  sampleRateOf,
  type WriteOptions,
  write,
  writeZip,
} from '../../lib/index.ts';
import { patternOf } from '../batch/recordings.ts';
import { kinds } from '../kinds/index.ts';
import type { Formats } from '../kinds/kind.ts';
import type { SavedModel } from '../storage/records.ts';
import { idOf, savedModels, saveModel } from '../storage/saved-models.ts';
import { saveLarge, saveThroughScratch } from '../storage/scratch-files.ts';
import { csvOf } from '../ui/csv.ts';
import { download } from '../ui/download.ts';
import { axisTitle, stemOf } from '../ui/format.ts';
import type { Side } from '../viewer/display.ts';
import type { ChannelView } from '../work/channel-views.ts';
import { removesBackground } from '../work/corrections/corrected-samples.ts';
import { sampled } from '../work/fit-data.ts';
import { type Input, outputStem } from '../work/input.ts';
import { runJob } from '../work/jobs.ts';
import { isColourPicture, planeSize } from '../work/layout.ts';
import { columnsOf, hasBrightness, sourceNames } from '../work/mixing-columns.ts';
import { inPieces, type Operation } from '../work/preview.ts';
import { kindOf, type Work } from '../work/session.ts';
import { planeFitsInMemory } from '../work/windows.ts';
import { tiffOptions } from './tiff-options.ts';

export const formatNames: Record<OutputFormat, string> = {
  tiff: 'TIFF',
  'ome-tiff': 'OME-TIFF',
  png: 'PNG',
  envi: 'ENVI',
  npy: 'npy',
  csv: 'CSV',
  wav: 'WAV',
};

export const extensionOf = (format: string): string => format.replace('-', '.').replace('tiff', 'tif');

export const fileName = (input: Input, part: string, format: string): string =>
  `${outputStem(input)}-${part}.${extensionOf(format)}`;

/** A picture with a longer side than this is a slide, which other programs open quickly only from a pyramid. */
const longestPlainSide = 8192;

function isSlide({ description }: Input): boolean {
  const { width, height } = planeSize(description);
  return Math.max(width, height) > longestPlainSide && !description.metadata?.georeference;
}

/** The formats that suit the sources, with the likeliest first. Whatever suits TIFF suits OME-TIFF. */
export function formatsOf(now: Work): Formats {
  const { input } = now;
  const both: OutputFormat[] = isSlide(input) ? ['ome-tiff', 'tiff'] : ['tiff', 'ome-tiff'];
  const [first = 'tiff', ...others] = kinds[kindOf(now)]
    .formats(input)
    // A PNG file is made from a whole plane.
    .filter((format) => format !== 'png' || planeFitsInMemory(input))
    .flatMap((format) => (format === 'tiff' ? both : [format]));
  return [first, ...others];
}

/** About the bytes of the sources as floats. A pyramid adds a third. */
export function floatBytes(input: Input, model: Model): number {
  const samples = input.size / input.channelNames.length;
  return Float32Array.BYTES_PER_ELEMENT * samples * sourceNames(model).length * (isSlide(input) ? 4 / 3 : 1);
}

/** Whether the channels are the red, green and blue of an ordinary picture, and can be written as one again. */
export const isOrdinaryColour = ({ description, sample }: Input): boolean =>
  isColourPicture(description) && sample.channels[0]?.BYTES_PER_ELEMENT === 1;

/** Beyond this many values, the sources are streamed to disk and never held. */
export const isLarge = ({ size }: Input): boolean => size > 2 ** 25;

/** Only a remix can be streamed. Other views of the channels must fit in memory. */
export const canSave = ({ remix }: ChannelView, input: Input): boolean => remix !== undefined || !isLarge(input);

/** A WAV file must state a rate, and one that was made up would pass for the recording's own. */
function checkRate({ description }: Input): void {
  if (!sampleRateOf(description)) {
    throw new Error('A WAV file needs the sample rate, and the data do not give it. Enter it under “Data”.');
  }
}

/** Something that is computed from the input by a model, and has the input's shape. */
interface Product {
  /** The end of the file's name. */
  part: string;
  compute: Operation;
  /** The side of the viewer whose colours and levels it has, if any. */
  like?: Side;
  /** Whether it lies on other levels than that side, as channels do without their background. */
  hasOwnLevels?: boolean;
  /** What `write` needs to stream it. Without this, it is computed in memory. */
  streamed?: Pick<ChannelView, 'remix'>;
  /** The depth of its OME-TIFF file, if that is not the user's to choose. */
  bits?: 8;
}

async function saveProduct(
  { part, compute, like, hasOwnLevels, streamed, bits }: Product,
  input: Input,
  model: Model,
  format: OutputFormat,
): Promise<void> {
  const transfer = format === 'png' && like === 'after' && model.curves.kind === 'srgb' ? 'srgb' : undefined;
  const options = async (): Promise<WriteOptions> =>
    format.endsWith('tiff')
      ? { ...(await tiffOptions(model, like)), ...(bits && { bits }), ...(hasOwnLevels && { ranges: undefined }) }
      : { transfer };
  await runJob('Writing', async (call) => {
    if (format === 'wav') checkRate(input);
    const { dataset } = input;
    if (streamed && dataset && isLarge(input)) {
      const name = fileName(input, part, format === 'envi' || format === 'png' ? 'zip' : format);
      return saveLarge(name, async (sink) =>
        write(model, dataset, format, sink, { ...(await options()), ...streamed, ...call }),
      );
    }
    const computed = await inPieces(compute, model, await input.all(call), call);
    const file = await encode(computed, format, { ...(await options()), ...call });
    download(fileName(input, part, file.type === 'application/zip' ? 'zip' : format), file);
  });
}

export const saveSources = saveProduct.bind(null, { part: 'sources', compute: apply, like: 'after', streamed: {} });
export const saveResidual = saveProduct.bind(null, { part: 'residual', compute: residual });
export const saveBrightness = saveProduct.bind(null, { part: 'brightness', compute: brightness });

export function saveChannels(
  { compute, remix }: ChannelView,
  input: Input,
  model: Model,
  format: OutputFormat,
): Promise<void> {
  const [part, bits] = [remix ? 'remixed' : 'corrected', isOrdinaryColour(input) ? (8 as const) : undefined];
  const hasOwnLevels = !remix && removesBackground(model);
  return saveProduct(
    { part, compute, like: 'before', hasOwnLevels, streamed: remix && { remix }, bits },
    input,
    model,
    format,
  );
}

/** A zip with one WAV file for each source, since a player mixes the channels of one file again. */
export async function saveEachSound(input: Input, model: Model): Promise<void> {
  await runJob('Writing', async (call) => {
    checkRate(input);
    const sources = await inPieces(apply, model, await input.all(call), call);
    const files: File[] = [];
    for (const [j, name] of sourceNames(model).entries()) {
      const alone = { ...sources, channels: sources.channels.slice(j, j + 1), names: [name] };
      files.push(new File([await encode(alone, 'wav', call)], `${name}.wav`));
    }
    await saveThroughScratch(fileName(input, 'sources', 'zip'), (sink) =>
      writeZip(files, sink, { signal: call.signal }),
    );
  });
}

/** The columns in the units that the exported sources need: for fractions, those of a pure sample, and the offset. */
function exportedColumns(model: Model): [name: string, values: number[]][] {
  const names = sourceNames(model);
  const scaled = columnsOf(model).map((column, j): [string, number[]] => [
    names[j] ?? '',
    column.map((entry) => entry * (model.scales?.[j] ?? 1)),
  ]);
  return hasBrightness(model) && model.offset.some((value) => value !== 0)
    ? [...scaled, ['Offset', model.offset]]
    : scaled;
}

/** One row a channel, and one column a source. */
export async function saveMatrix(input: Input, model: Model): Promise<void> {
  const axis = input.description.channelAxis;
  const labels = axis?.values ?? input.channelNames;
  const columns = exportedColumns(model);
  const header = [axis?.values ? axisTitle(axis) : 'Channel', ...columns.map(([name]) => name)];
  await runJob('Writing', async () => {
    download(
      fileName(input, 'mixing', 'csv'),
      await csvOf([header, ...labels.map((label, c) => [label, ...columns.map(([, values]) => values[c])])]),
    );
  });
}

/** The model, ready to be applied to more files like this input. If it has been saved, it keeps its name. */
export function forReuse(input: Input, model: Model): Promise<SavedModel | undefined> {
  const { origin } = input;
  const id = idOf(model);
  return runJob('Measuring the fit', async (call) => ({
    id,
    name: savedModels.value.find((saved) => saved.id === id)?.name ?? stemOf(origin.name),
    model,
    pattern: patternOf(input),
    quality: await quality(model, sampled(input), call),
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
