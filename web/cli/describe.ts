// The command `info`.
import { type Axis, type CallOptions, type Dataset, guessKind, type Kind, sampleRateOf } from '../lib/index.ts';
import type { InputFlags } from './flags.ts';
import { useCores } from './jobs.ts';
import { inputPaths } from './paths.ts';
import { Opener } from './recordings.ts';
import { labelOf, type Reporter } from './reporter.ts';
import { noteLines } from './summary.ts';

const short = (value = 0): number => Number(value.toPrecision(5));

function axisText({ name, step, unit = '' }: Axis, length: number | undefined): string {
  return step ? `${name} ${length} (step ${`${short(step)} ${unit}`.trim()})` : `${name} ${length}`;
}

function channelsText({ channelCount, names, channelAxis }: Dataset): string {
  const { values, unit = '' } = channelAxis ?? {};
  const range = values && `${short(values[0])} to ${short(values.at(-1))} ${unit}`.trim();
  return [channelCount, names?.join(', '), range].filter(Boolean).join('; ');
}

function linesOf(dataset: Dataset, kind: Kind | undefined): string[] {
  const { format, dialect, bits, images, series = 0, levels, variables } = dataset.metadata;
  const rows = {
    Format: [format, dialect, bits && `${bits} bits`].filter(Boolean).join(', '),
    Image: images?.[series]?.name,
    Channels: channelsText(dataset),
    Axes: dataset.axes.map((axis, i) => axisText(axis, dataset.shape[i])).join(', '),
    Levels: levels?.map((level) => level.join(' × ')).join(', '),
    Variables: variables?.map(({ name }) => name).join(', '),
    Kind: kind,
  };
  const given = Object.entries(rows).filter(([, text]) => text);
  return [...given.map(([title, text]) => `${title}: ${text}`), ...noteLines(dataset)];
}

/** It throws if the samples cannot be read. Samples that cannot be separated, such as a lone channel, have no kind. */
async function kindOf(dataset: Dataset, call: CallOptions): Promise<Kind | undefined> {
  const sample = await dataset.sample({ ...call, rare: false });
  return guessKind(sample).catch(() => undefined);
}

export async function describeFiles(given: string[], flags: InputFlags, reporter: Reporter): Promise<void> {
  const paths = await inputPaths(given, flags.list);
  const recordings = await new Opener(flags, useCores(flags.jobs), reporter).recordingsIn(paths);
  reporter.expect(recordings.length);
  for (const recording of recordings) {
    if (reporter.readerHasGone) return;
    const { dataset } = recording;
    const { channelCount, names, channelAxis, shape, axes, metadata } = dataset;
    try {
      const kind = await kindOf(dataset, { onProgress: reporter.progressOf(labelOf(recording)) });
      const fields = {
        channelCount,
        names,
        channelAxis,
        shape,
        axes,
        sampleRate: sampleRateOf(dataset),
        kind,
        metadata,
      };
      reporter.succeed(recording, 'done', fields, [labelOf(recording), ...linesOf(dataset, kind)]);
    } catch (error) {
      reporter.fail(recording, error);
    }
  }
}
