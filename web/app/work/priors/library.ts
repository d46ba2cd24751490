// Names the sources after the closest spectra of a library.
import { apply, identify, type KnownSource, type Model } from '../../../lib/index.ts';
import { attachedFiles } from '../../storage/attachments.ts';
import { bandsOf, channelsAreMixtures } from '../bands.ts';
import type { Input } from '../input.ts';
import type { Call } from '../jobs.ts';
import { placesOfKnown, sourceNames } from '../mixing-columns.ts';
import type { Result } from '../result.ts';
import type { Attachment, Settings } from '../settings.ts';
import { type Bands, placesOn, spectraIn } from './spectra-files.ts';

async function spectraOfLibrary(library: Attachment, bands: Bands, call: Call): Promise<KnownSource[]> {
  const all: KnownSource[] = [];
  for (const file of await attachedFiles(library)) {
    const spectra = await spectraIn(file, bands, call);
    if (!spectra) {
      const grid = placesOn(bands.axis, bands.count) ? 'an axis of its own, or ' : '';
      throw new Error(
        `${file.name} has no spectra that suit these data. A library is a table with ${grid}a row for each of the ${bands.count} bands.`,
      );
    }
    all.push(...spectra);
  }
  return all;
}

async function foundSpectra(model: Model, input: Input, bands: Bands, call: Call): Promise<Model | KnownSource[]> {
  if (!channelsAreMixtures(model)) return model;
  const { channels } = await apply(model, await input.all(call), call);
  return channels.map((spectrum) => ({ column: [...spectrum], positions: placesOn(bands.axis, bands.count) }));
}

/** The model with the library's names, and the matches that they come from. A control keeps its own name. */
export async function namedFrom(
  library: Attachment,
  basis: Model,
  { input, settings }: { input: Input; settings: Settings },
  call: Call,
): Promise<Pick<Result, 'basis' | 'matches'>> {
  const bands = bandsOf(input, basis);
  const spectra = await spectraOfLibrary(library, bands, call);
  const identified = await identify(await foundSpectra(basis, input, bands, call), spectra, call);
  const known = placesOfKnown(settings.known ?? [], basis);
  const sources = sourceNames(basis).map((name, j) => (known.includes(j) ? name : (identified[j]?.name ?? name)));
  return { basis: { ...basis, sources }, matches: identified.map(({ matches }) => matches) };
}
