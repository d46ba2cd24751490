// Known spectra and further runs belong to the mixing, so a table with one mixture a channel is read the other way round.
import { channelsAreMixtures } from '../bands.ts';
import { fitWith } from '../fitting.ts';
import { openInput } from '../input.ts';
import { failure } from '../jobs.ts';
import { lossesWith, mayDiscard, sourceEdits } from '../losses.ts';
import { noEdit } from '../result.ts';
import { asOneStep, change, currentSettings, work } from '../session.ts';
import type { Settings } from '../settings.ts';
import { channelsInOf } from './spectra-files.ts';

/** The settings that mean the same once channels and samples have changed places. */
function turned(settings: Settings): Settings {
  const { method, sources, amounts, corrections, library, excludeRanges, skippedRanges, unimodal } = settings;
  return {
    ...{ kind: 'spectra', spectraAlong: 'channels', method, sources, amounts, corrections, library },
    excludeRanges: skippedRanges,
    skippedRanges: excludeRanges,
    unimodal: unimodal && (unimodal === 'samples' ? 'channels' : 'samples'),
  };
}

/** Makes the bands the channels, if they are not, and says whether they then are. */
async function makeBandsChannels(): Promise<boolean> {
  const now = work.value;
  if (!now?.result || !channelsAreMixtures(now.result.model)) return true;
  const { origin, description } = now.input;
  if (origin.files.length !== 1) {
    failure.value = `Known spectra and further runs need all the mixtures in one table, and these are in ${origin.files.length} files. A library can still name the compounds.`;
    return false;
  }
  const settings = currentSettings();
  const losses = [...lossesWith({ loaded: undefined, known: undefined, exclude: undefined }), ...sourceEdits()];
  if (!mayDiscard('Reading the table the other way round, as that needs,', losses)) return false;
  // Further runs are read in the same way, whatever their shape would suggest.
  const read = { ...origin.read, channelsIn: channelsInOf(description), transpose: !origin.read.transpose };
  await change('Turning the table', async (call) =>
    fitWith(await openInput({ ...origin, read }, call), turned(settings), call, noEdit),
  );
  return work.value?.input.origin.id === origin.id && !channelsAreMixtures(work.value.result?.model);
}

/** Runs `action` once the bands are the channels. One Undo takes back both. */
export const withBandsAsChannels = (action: () => Promise<void>): Promise<void> =>
  asOneStep(async () => {
    if (await makeBandsChannels()) await action();
  });
