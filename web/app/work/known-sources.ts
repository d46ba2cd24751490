// What the user knows and the data do not say: white, and the mixing columns of some sources.
import { isImage, type KnownSource, open, reference, type Signals } from '../../lib/index.ts';
import { habitsOf, recordings } from '../batch/recordings.ts';
import { capitalised, stemOf } from '../ui/format.ts';
import type { Call } from './jobs.ts';
import { kinds, type Region } from './kinds.ts';
import { maskOf, placesOf, sampleCount } from './layout.ts';
import { columnsOf, sourceNames } from './mixing-columns.ts';
import { change, fitWith, type Work, work } from './session.ts';

/** Fits again with more known columns. One of the same name is replaced. */
async function learn(stage: string, find: (now: Work, call: Call) => Promise<KnownSource[]>): Promise<void> {
  const now = work.value;
  if (!now) return;
  await change(stage, async (call) => {
    const added = await find(now, call);
    const { known: before = [], sources } = now.settings;
    const known = [...before.filter(({ name }) => !added.some((each) => each.name === name)), ...added];
    await fitWith(now.input, { ...now.settings, known, sources: sources && Math.max(sources, known.length) }, call);
  });
}

function curveOptions({ settings, result }: Work) {
  const curves = result?.model.curves;
  return { transfer: settings.transfer, white: curves && 'white' in curves ? curves.white : settings.white };
}

/** A table with a row for each channel holds reference spectra. Anything else is a recording of one source. */
async function columnsIn(control: Signals, name: string, now: Work, call: Call): Promise<KnownSource[]> {
  const count = now.input.channelNames.length;
  if (!isImage(control) && sampleCount(control) === count) {
    const nameOf = (j: number) => control.names?.[j] ?? (control.channels.length > 1 ? `${name} ${j + 1}` : name);
    return control.channels.map((column, j) => ({ name: nameOf(j), column: [...column] }));
  }
  if (control.channels.length !== count) {
    throw new Error(
      `${name} does not have the data’s ${count} channels. Choose a control that was recorded in the same way, or a table of spectra with ${count} rows.`,
    );
  }
  return [{ name, column: (await reference(control, { ...curveOptions(now), ...call })).column }];
}

export function addControls(files: File[]): Promise<void> {
  return learn('Reading the control', async (now, call) => {
    const found: KnownSource[] = [];
    for (const recording of recordings(files, habitsOf(now.input.origin))) {
      const dataset = await open(recording.files, { ...recording.read, ...call });
      found.push(...(await columnsIn(await dataset.sample(call), stemOf(recording.name), now, call)));
    }
    return found;
  });
}

export function addKnownFromRegion(region: Region): Promise<void> {
  return learn('Measuring the region', async (now, call) => {
    const plane = await now.input.plane(region.plane, call);
    const options = { ...curveOptions(now), offset: now.result?.model.offset, within: maskOf(plane, region) };
    const { column } = await reference(plane, { ...options, ...call });
    return [{ name: capitalised(`${kinds[now.settings.kind].source} at ${region.left}, ${region.top}`), column }];
  });
}

/** Holds the columns that the user has edited, and fits the others around them. */
export function keepEdits(): Promise<void> {
  return learn('Fitting', async ({ result }) => {
    if (!result) return [];
    const [fitted, names] = [columnsOf(result.basis), sourceNames(result.model)];
    return columnsOf(result.model).flatMap((column, j) =>
      `${column}` === `${fitted[j]}` ? [] : [{ name: names[j], column }],
    );
  });
}

export async function takeWhiteFrom(region: Region): Promise<void> {
  const now = work.value;
  if (!now) return;
  await change('Fitting', async (call) => {
    const plane = await now.input.plane(region.plane, call);
    const places = placesOf(plane, region).filter((t) => plane.mask?.[t] !== 0);
    if (places.length === 0) throw new Error('The picture has no values there. Pick white somewhere else.');
    const white = plane.channels.map((values) => places.reduce((sum, t) => sum + (values[t] ?? 0), 0) / places.length);
    await fitWith(now.input, { ...now.settings, white }, call);
  });
}
