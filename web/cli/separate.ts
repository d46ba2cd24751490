// The commands `separate` and `apply`, which differ only in where each recording's model comes from.
import { openAsBlob } from 'node:fs';
import {
  type CallOptions,
  type Dataset,
  fit,
  loadModel,
  type Model,
  quality,
  sampleRateOf,
  UnblendError,
  write,
} from '../lib/index.ts';
import { inLanes } from '../lib/lanes.ts';
import { calibrationFiles, fitOptions } from './fit-options.ts';
import type { FitFlags, InputFlags, OutputFlags } from './flags.ts';
import { formatForName } from './formats.ts';
import { groupOf } from './groups.ts';
import { useCores } from './jobs.ts';
import { outputChecker, type Task, tasksFor, withoutEarlierOutputs } from './outputs.ts';
import { checkIsFile, inputPaths } from './paths.ts';
import { Opener, overridden, type Recording } from './recordings.ts';
import { labelOf, namingFile, type Reporter } from './reporter.ts';
import { fitLines, noteLines, reuseLines, warningLines } from './summary.ts';
import { writeWhole } from './whole-file.ts';

type SinkOptions = NonNullable<Parameters<typeof write>[4]>;

/** A recording's model, and what to report of it. */
interface Found {
  model: Model;
  fields: object;
  lines: string[];
}

interface Batch {
  paths: string[];
  /** The further files that the command reads, and so must not write. */
  alsoRead: string[];
  lanes: number;
  opener: Opener;
  modelFor(dataset: Dataset, call: CallOptions): Promise<Found>;
}

/** How JSON starts, and how Unblend's TIFF files do. */
const startOfModel = /^(\s*\{|II)/;

async function readModel(path: string): Promise<Model> {
  checkIsFile(path);
  const file = await openAsBlob(path);
  // Data that were given in its place may be too large to read whole. Of a TIFF file, only the directory is read.
  if (!startOfModel.test(await file.slice(0, 64).text())) {
    throw new UnblendError('bad-model', `${path} is not a model, which is JSON or a TIFF file that Unblend wrote.`);
  }
  return loadModel(file).catch(namingFile('model', path));
}

function checkDestination({ output, outputDir, format }: OutputFlags): void {
  if (output !== undefined) formatForName(output, format);
  else if (!outputDir) throw new UnblendError('bad-option', 'Say where the sources go, with --output or --output-dir.');
}

async function soleRecording({ paths, opener }: Batch): Promise<Recording[]> {
  const recordings = await opener.openAll([opener.groupAsOne(paths)]);
  if (recordings.length < 2) return recordings;
  const message = `The input holds ${recordings.length} images. Choose one with --series, or write all with --output-dir.`;
  throw new UnblendError('bad-input', message);
}

async function givenWriteOptions({ write, drop, as }: OutputFlags): Promise<SinkOptions> {
  const remix = drop || as ? { drop, as: as ? await readModel(as) : undefined } : undefined;
  return overridden(write, { remix });
}

function writeOptionsFor({ format, dataset }: Task, model: Model, given: SinkOptions): SinkOptions {
  // A rate that was made up would pass for the recording's own.
  if (format === 'wav' && !given.sampleRate && !sampleRateOf(dataset)) {
    throw new UnblendError('bad-input', 'A WAV file needs the sample rate, and the data have none. Add --sample-rate.');
  }
  if (format === 'tiff' || format === 'ome-tiff') return { model, ...given };
  if (format !== 'png' || given.remix) return given;
  // The library would give a lone picture as it is, and the output has been named as a zip.
  if (model.mixing[0]?.length === 1) throw new UnblendError('bad-option', 'Write a single source as TIFF, not PNG.');
  return { transfer: model.curves.kind === 'srgb' ? 'srgb' : undefined, ...given };
}

async function runBatch(batch: Batch, flags: OutputFlags, reporter: Reporter): Promise<void> {
  const { paths, alsoRead, lanes, opener, modelFor } = batch;
  const givenOptions = await givenWriteOptions(flags);
  const recordings = await (flags.output === undefined ? opener.recordingsIn(paths) : soleRecording(batch));
  const exists = outputChecker([...paths, ...alsoRead], flags.overwrite || flags.skipExisting);

  async function run(task: Task): Promise<void> {
    const { dataset, output, format } = task;
    const label = labelOf(task);
    if (exists(output) && flags.skipExisting) {
      return reporter.succeed(task, 'skipped', { output }, [`${label}: skipped, since ${output} exists`]);
    }
    const call = { onProgress: reporter.progressOf(label) };
    const { model, fields, lines } = await modelFor(dataset, call);
    const options = { ...writeOptionsFor(task, model, givenOptions), ...call };
    await writeWhole(output, flags.overwrite, (sink) => write(model, dataset, format, sink, options));
    const told = [`${label} → ${output}`, ...lines, ...noteLines(dataset)];
    reporter.succeed(task, 'done', { output, notes: dataset.metadata.notes, ...fields }, told);
  }

  const tasks = tasksFor(recordings, flags, reporter);
  reporter.expect(tasks.length);
  await inLanes(tasks, lanes, (task) => run(task).catch((error) => reporter.fail(task, error)));
}

export async function separateEach(
  given: string[],
  flags: InputFlags & OutputFlags & FitFlags,
  reporter: Reporter,
): Promise<void> {
  checkDestination(flags);
  const paths = withoutEarlierOutputs(await inputPaths(given, flags.list), flags);
  const lanes = useCores(flags.jobs);
  const opener = new Opener(flags, lanes, reporter);
  const optionsFor = await fitOptions(flags, opener);

  async function modelFor(dataset: Dataset, call: CallOptions): Promise<Found> {
    if (dataset.channelCount === 1) {
      throw new UnblendError(
        'bad-input',
        'It has one channel. Where each file is a channel or a spectrum, add --join, or --files-each for several recordings.',
      );
    }
    const fitted = await fit(dataset, { ...(await optionsFor(dataset)), ...call });
    return { model: fitted.model, fields: { report: fitted.report, model: fitted.model }, lines: fitLines(fitted) };
  }
  await runBatch({ paths, alsoRead: await calibrationFiles(flags), lanes, opener, modelFor }, flags, reporter);
}

export async function applyToEach(
  modelPath: string,
  given: string[],
  flags: InputFlags & OutputFlags & { usual?: string[] },
  reporter: Reporter,
): Promise<void> {
  checkDestination(flags);
  const paths = withoutEarlierOutputs(await inputPaths(given, flags.list), flags);
  const lanes = useCores(flags.jobs);
  const model = await readModel(modelPath);
  const opener = new Opener(flags, lanes, reporter, model);
  const usualPaths = flags.usual && (await inputPaths(flags.usual));
  const usual = usualPaths && (await quality(model, await opener.open(groupOf(usualPaths))));

  async function modelFor(dataset: Dataset, call: CallOptions): Promise<Found> {
    const measured = await quality(model, dataset, { usual, ...call }).catch((error: UnblendError) => {
      // Some corrections are checked on all of a recording, which may be too large for that and not for streaming.
      if (error.code !== 'too-large') throw error;
      return undefined;
    });
    return { model, fields: { quality: measured }, lines: [...warningLines(measured?.warnings), ...reuseLines(model)] };
  }
  await runBatch({ paths, alsoRead: [modelPath, ...(usualPaths ?? [])], lanes, opener, modelFor }, flags, reporter);
}
