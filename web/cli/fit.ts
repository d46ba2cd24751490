// The command `fit`: one model for all the recordings.
import { extname } from 'node:path';
import {
  type Dataset,
  encodeModel,
  type Fitted,
  fit,
  isImage,
  type SeparateOptions,
  UnblendError,
} from '../lib/index.ts';
import { sizeOf } from '../lib/signals.ts';
import { calibrationFiles, fitOptions } from './fit-options.ts';
import type { FitFlags, InputFlags } from './flags.ts';
import { useCores } from './jobs.ts';
import { outputChecker } from './outputs.ts';
import { inputPaths } from './paths.ts';
import { hasOneChannel, Opener, overridden, type Recording } from './recordings.ts';
import { labelOf, type Reporter, type Subject } from './reporter.ts';
import { fitLines, noteLines, reuseLines } from './summary.ts';
import { writeWhole } from './whole-file.ts';

/** The library's limits, as docs/formats.md gives them: the values that it takes from a Dataset, and in one call. */
const [valuesSampled, valuesInOneCall] = [2 ** 23, 2 ** 29];

const valuesIn = ({ shape, channelCount }: Dataset): number => sizeOf(shape) * channelCount;

function checkSize(recordings: Recording[]): void {
  const values = recordings.reduce((sum, { dataset }) => sum + Math.min(valuesIn(dataset), valuesSampled), 0);
  if (values <= valuesInOneCall) return;
  const message = `${recordings.length} recordings are too many for one fit. Fit a few typical ones, and apply that model to all.`;
  throw new UnblendError('too-large', message);
}

const subjectOf = (recordings: Iterable<Recording>): Subject => ({
  input: [...new Set([...recordings].flatMap(({ input }) => input))],
});

/** Files of one channel each cannot be recordings by themselves, so they are taken for the channels of one. */
async function joinedIfSingleChannels(
  recordings: Recording[],
  paths: string[],
  flags: InputFlags,
  opener: Opener,
): Promise<Recording[]> {
  if (flags.filesEach || recordings.length < 2 || !recordings.every(hasOneChannel)) return recordings;
  const parts = subjectOf(recordings).input;
  // A file like the others that could not be used may be a channel, and a model without it would suit no recording.
  const endings = new Set(parts.map((path) => extname(path)));
  const lost = paths.find((path) => endings.has(extname(path)) && !parts.includes(path));
  if (lost) throw new UnblendError('bad-input', `Each file is a channel, and ${lost} cannot be one. Leave it out.`);
  return opener.openAll([opener.groupAsOne(parts)]);
}

/** Several tables share their spectra, and a model whose channels are mixtures would have them share their amounts. */
async function checkShareChannels(recordings: Recording[], { kind, spectraAlong }: SeparateOptions): Promise<void> {
  const [first, second] = recordings.filter(({ dataset }) => !isImage(dataset) && dataset.channelCount > 1);
  if (!first || !second || spectraAlong) return;
  // The smallest fit says which way the spectra run. Data that cannot be fitted are reported by the real one.
  const trial = await fit(first.dataset, { kind, sources: 1 }).catch(() => undefined);
  if (trial?.model.spectraAlong !== 'samples') return;
  const message = `Each channel of ${labelOf(first)} is a spectrum. Add --transpose, so that the tables share their spectra and not their amounts.`;
  throw new UnblendError('bad-input', message);
}

/** The recordings with the commonest number of channels. The rest, such as an overview, are reported. */
function withCommonChannels(recordings: Recording[], reporter: Reporter): Recording[] {
  const counts = recordings.map(({ dataset }) => dataset.channelCount);
  const frequency = (count: number): number => counts.filter((each) => each === count).length;
  const [common] = [...new Set(counts)].sort((a, b) => frequency(b) - frequency(a) || b - a);
  return recordings.filter((recording, i) => {
    if (counts[i] === common) return true;
    const message = `It was left out, since its number of channels is ${counts[i]}, and the others' is ${common}.`;
    reporter.fail(recording, new UnblendError('bad-input', message));
    return false;
  });
}

/** Fits the recordings. One that turns out to be damaged is reported and taken out of the set, and the rest are fitted. */
async function fitReadable(recordings: Set<Recording>, options: SeparateOptions, reporter: Reporter): Promise<Fitted> {
  let damaged: Recording | undefined;
  const watched = [...recordings].map((recording): Dataset => {
    const { dataset } = recording;
    const blame = (error: unknown): never => {
      damaged = recording;
      throw error;
    };
    return {
      ...dataset,
      sample: (call) => dataset.sample(call).catch(blame),
      read: (call) => dataset.read(call).catch(blame),
    };
  });
  try {
    return await fit(watched, options);
  } catch (error) {
    if (!damaged || recordings.size === 1) throw error;
    reporter.fail(damaged, error);
    recordings.delete(damaged);
    return fitReadable(recordings, options, reporter);
  }
}

export async function fitTogether(
  given: string[],
  flags: InputFlags & FitFlags & { output: string; overwrite?: boolean },
  reporter: Reporter,
): Promise<void> {
  const { output, overwrite } = flags;
  // The page knows a model by this ending, and a slip such as `-o *.tif` must not cost a file of data.
  if (!/\.json$/i.test(output)) throw new UnblendError('bad-option', "The model's name must end in .json.");
  const paths = await inputPaths(given, flags.list);
  outputChecker([...paths, ...(await calibrationFiles(flags))], overwrite)(output);
  const opener = new Opener(flags, useCores(flags.jobs), reporter);
  const optionsFor = await fitOptions(flags, opener);
  const opened = await opener.recordingsIn(paths);
  await checkShareChannels(opened, overridden<SeparateOptions>(flags.options, { kind: flags.kind }));
  const alike = withCommonChannels(opened, reporter);
  const recordings = await joinedIfSingleChannels(alike, paths, flags, opener);
  if (!recordings[0]) return;
  checkSize(recordings);
  const used = new Set(recordings);
  try {
    const options = { ...(await optionsFor(recordings[0].dataset)), onProgress: reporter.progressOf('') };
    const fitted = await fitReadable(used, options, reporter);
    await writeWhole(output, overwrite, (sink) => encodeModel(fitted.model).stream().pipeTo(sink));
    const subject = subjectOf(used);
    const notes = new Set([...used].flatMap(({ dataset }) => noteLines(dataset)));
    const fields = {
      output,
      recordings: [...used].map(({ input, series }) => ({ input, series })),
      report: fitted.report,
    };
    reporter.succeed(subject, 'done', fields, [
      `${labelOf(subject)} → ${output}`,
      ...fitLines(fitted),
      ...reuseLines(fitted.model),
      ...notes,
    ]);
  } catch (error) {
    reporter.fail(subjectOf(used), error);
  }
}
