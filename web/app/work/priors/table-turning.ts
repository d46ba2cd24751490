// Known spectra and further runs belong to the mixing, so a table with one mixture a channel is read the other way round.
import { apply, type TypedArray } from '../../../lib/index.ts';
import { channelsAreMixtures } from '../bands.ts';
import { fitWith } from '../fitting.ts';
import { openInput } from '../input.ts';
import { lossesWith, mayDiscard, mixingEdits } from '../losses.ts';
import { noEdit, type SourceEdit } from '../result.ts';
import { asOneStep, change, currentSettings, work } from '../session.ts';
import type { Settings } from '../settings.ts';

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

/** A source's spectrum becomes its column, so by that its name finds it again. */
const onSpectra =
  (spectra: TypedArray[]) =>
  (edit: SourceEdit, source: number): SourceEdit => {
    const spectrum = spectra[source];
    return spectrum
      ? { ...edit, fitted: Array.from(spectrum, (value) => value || 0), column: undefined }
      : noEdit(edit);
  };

/** Makes the bands the channels, if they are not, and says whether they then are. */
export async function makeBandsChannels(): Promise<boolean> {
  const now = work.value;
  if (!now?.result || !channelsAreMixtures(now.result.model)) return true;
  const { origin } = now.input;
  const settings = currentSettings();
  const losses = [...lossesWith({ loaded: undefined, known: undefined, exclude: undefined }), ...mixingEdits()];
  if (!mayDiscard('Reading the table the other way round, as that needs,', losses)) return false;
  const read = { ...origin.read, transpose: !origin.read.transpose };
  const { model } = now.result;
  await change('Turning the table', async (call) => {
    const { channels: spectra } = await apply(model, await now.input.all(call), call);
    await fitWith(await openInput({ ...origin, read }, call), turned(settings), call, onSpectra(spectra));
  });
  return work.value?.input.origin.id === origin.id && !channelsAreMixtures(work.value.result?.model);
}

/** Runs `action` once the bands are the channels. One Undo takes back both. */
export const withBandsAsChannels = (action: () => Promise<void>): Promise<void> =>
  asOneStep(async () => {
    if (await makeBandsChannels()) await action();
  });
