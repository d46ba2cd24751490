// Known spectra and further runs belong to the mixing, so a table with one mixture a channel is read the other way round.
import { channelsAreMixtures } from './bands.ts';
import { currentSettings, fitWith, mayDiscard, measurements } from './fitting.ts';
import { openInput } from './input.ts';
import { failure } from './jobs.ts';
import { change, work } from './session.ts';
import type { Settings } from './settings.ts';
import { otherWayRound } from './spectra-files.ts';

/** The settings that mean the same once channels and samples have changed places. */
function turned(settings: Settings): Settings {
  const { method, sources, amounts, corrections, library, excludeRanges, skippedRanges, unimodal } = settings;
  return {
    ...{ kind: 'spectra', method, sources, amounts, corrections, library },
    excludeRanges: skippedRanges,
    skippedRanges: excludeRanges,
    unimodal: unimodal && (unimodal === 'samples' ? 'channels' : 'samples'),
  };
}

/** Makes the bands the channels, if they are not, and says whether they then are. */
export async function makeBandsChannels(): Promise<boolean> {
  const now = work.value;
  if (!now?.result || !channelsAreMixtures(now.result.model)) return true;
  const { origin, description } = now.input;
  if (origin.files.length !== 1) {
    failure.value = 'That needs the mixtures as one table, in one file.';
    return false;
  }
  const settings = currentSettings();
  const losses = [
    ...measurements(),
    settings.exclude && 'your choice of mixtures',
    now.result.edits.some(({ name }) => name) && 'your names',
  ];
  if (!mayDiscard('That needs the table the other way round, which', losses)) return false;
  const read = { ...origin.read, ...otherWayRound(description) };
  await change('Turning the table', async (call) =>
    fitWith(await openInput({ ...origin, read }, call), turned(settings), call, ({ fitted }) => ({ fitted })),
  );
  return work.value?.input.origin.id === origin.id && !channelsAreMixtures(work.value.result?.model);
}
