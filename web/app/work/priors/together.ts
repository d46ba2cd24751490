// Fields, files or runs that are fitted together. One may settle a leak that another leaves open.
import { type Recording, type SeriesImage, wholeRecordingsIn } from '../../batch/recordings.ts';
import { attach } from '../../storage/attachments.ts';
import { fitAnew, measured } from '../fitting.ts';
import { type Input, originOf } from '../input.ts';
import { currentSettings } from '../session.ts';
import type { Companion, Settings } from '../settings.ts';
import { withBandsAsChannels } from './table-turning.ts';

const fitTogether = (companions: Companion[]): Promise<void> =>
  fitAnew({ together: companions.length > 0 ? companions : undefined });

const keyOf = (companion: Companion): string | number =>
  'series' in companion ? companion.series : `${companion.files.id} ${companion.read.series}`;

const isInput = ({ files, read }: Recording, { origin, description }: Input): boolean =>
  originOf(files).id === originOf(origin.files).id && read.series === description.metadata?.series;

/** Adds the recordings that the files make up. The input's own files, and any that were added before, count once. */
async function addRecordings(files: File[]): Promise<void> {
  const added = await measured('Reading', async ({ input }, { signal }) => {
    const recordings = await wholeRecordingsIn(files, input, signal);
    return recordings
      .filter((recording) => !isInput(recording, input))
      .map(({ name, files, read }): Companion => ({ name, files: attach(name, files), read }));
  });
  if (!added) return;
  const { together = [] } = currentSettings();
  await fitTogether([...together.filter((earlier) => !added.map(keyOf).includes(keyOf(earlier))), ...added]);
}

export const addCompanions = (files: File[]): Promise<void> => withBandsAsChannels(() => addRecordings(files));

export const removeCompanion = (companion: Companion): Promise<void> =>
  fitTogether(currentSettings().together?.filter((each) => each !== companion) ?? []);

/** Fits one model on these images of the input's file, in place of any that were chosen before. */
export function fitImagesTogether(images: SeriesImage[]): Promise<void> {
  const others = currentSettings().together?.filter((companion) => 'files' in companion) ?? [];
  return fitTogether([...images.map(({ name, series }) => ({ name, series })), ...others]);
}

export const imagesFittedTogether = ({ together = [] }: Settings): number[] =>
  together.flatMap((companion) => ('series' in companion ? companion.series : []));
