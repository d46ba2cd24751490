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

const isOfInputFile = ({ files }: Recording, { origin }: Input): boolean =>
  originOf(files).id === originOf(origin.files).id;

/** The images of the input's own file are held as “Fit on all” holds them, so that none can be fitted twice. */
function companionsOf(recordings: Recording[], input: Input): Companion[] {
  const own = recordings.filter((recording) => isOfInputFile(recording, input));
  const images = own.length > 1 ? own.map(({ name, read }) => ({ name, series: read.series ?? 0 })) : [];
  const others = recordings.filter((recording) => !own.includes(recording));
  return [...images, ...others.map(({ name, files, read }) => ({ name, files: attach(name, files), read }))];
}

/** Adds the recordings that the files make up. The input's own files, and any that were added before, count once. */
async function addRecordings(files: File[]): Promise<void> {
  const added = await measured('Reading', async ({ input }, { signal }) =>
    companionsOf(await wholeRecordingsIn(files, input, signal), input),
  );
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
