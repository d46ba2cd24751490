// Sources whose mixing the user knows: from a control, from a region, or by hand. The rest are fitted around them.
import {
  apply,
  type KnownSource,
  type Model,
  type ReferenceOptions,
  reference,
  type StainPreset,
  stainPresets,
} from '../../../lib/index.ts';
import { kinds } from '../../kinds/index.ts';
import { capitalised } from '../../ui/format.ts';
import { correctedIn } from '../corrections/corrected-samples.ts';
import { measured, refit } from '../fitting.ts';
import type { Call } from '../jobs.ts';
import { lossesWith, mayDiscard, mixingEdits } from '../losses.ts';
import {
  closestPairs,
  columnsOf,
  dot,
  forColumns,
  hasResidual,
  isUsed,
  isWithinDegrees,
  likeness,
  placesOfKnown,
  sourceNames,
} from '../mixing-columns.ts';
import { editedSources, type SourceEdit, withoutColumn } from '../result.ts';
import { currentSettings, kindOf, type Work, work } from '../session.ts';
import type { Region, Settings } from '../settings.ts';
import { readControls } from './controls.ts';
import { editedLeaks, type Leak, withLeaks } from './leaks.ts';
import { withBandsAsChannels } from './table-turning.ts';

/** Two controls of one source differ by less than this angle, and two sources so alike could not be separated. */
const sameControlDegrees = 3;

/** A control this near to a source that was edited by hand is taken to measure that source. */
const sameSourceDegrees = 25;

const isSameControl = (a: KnownSource, b: KnownSource): boolean =>
  isWithinDegrees(a.column, b.column, sameControlDegrees);

function unusedName(name: string, known: KnownSource[]): string {
  let candidate = name;
  for (let n = 2; known.some((source) => source.name === candidate); n++) candidate = `${name} (${n})`;
  return candidate;
}

/** Controls are told apart by what they measure, and never by their names. */
function withSource(known: KnownSource[], { name = 'Control', column }: KnownSource): KnownSource[] {
  const twin = known.find((source) => isSameControl(source, { column }));
  if (twin && !confirm(`${name} measures the same source as ${twin.name}. Use it in place of ${twin.name}?`))
    return known;
  const others = known.filter((source) => source !== twin);
  return [...others, { name: unusedName(name, others), column }];
}

/** The edited columns that the user gives up, when asked, in favour of new controls for the same sources. */
function editsGivenUp({ result }: Work, added: KnownSource[]): number[][] {
  if (!result) return [];
  const names = sourceNames(result.model);
  const places = closestPairs(added, result.edits.slice(0, names.length), (source, edit) =>
    likeness(source.column, edit.fitted),
  );
  return added.flatMap(({ name, column }, i) => {
    const j = places[i] ?? -1;
    const edit = result.edits[j];
    if (!edit?.column || !isWithinDegrees(column, edit.fitted, sameSourceDegrees)) return [];
    const question = `You have edited ${names[j]} by hand, and ${name} measures it. Use the measurement in place of your edit?`;
    return confirm(question) ? [edit.column] : [];
  });
}

/** Removes the edits that have these columns. After the fit, their names go to the sources nearest those columns. */
const without =
  (columns: number[][]) =>
  (edit: SourceEdit): SourceEdit =>
    columns.some((column) => column === edit.column)
      ? { ...edit, fitted: edit.column ?? edit.fitted, column: undefined }
      : edit;

function refitWith(changes: Settings & { known: KnownSource[] }, givenUp: number[][]): Promise<void> {
  const { known, sources = currentSettings().sources } = changes;
  const counted = { known: known.length > 0 ? known : undefined, sources: sources && Math.max(sources, known.length) };
  return refit({ ...changes, ...counted }, without(givenUp));
}

async function addKnown(added: KnownSource[] | undefined, sources?: number): Promise<void> {
  const now = work.value;
  if (!added || !now) return;
  const { known: earlier = [] } = currentSettings();
  const known = added.reduce(withSource, earlier);
  const accepted = known.filter((source) => !earlier.includes(source));
  if (accepted.length > 0) await refitWith({ known, sources }, editsGivenUp(now, accepted));
}

/** A control must be taken through the same curve as the data. */
function curveOptions(now: Work): ReferenceOptions {
  const [kind, curves] = [kindOf(now), now.result?.model.curves];
  if (!curves) return { kind, transfer: now.settings.transfer, white: now.settings.white };
  return 'white' in curves ? { kind, transfer: curves.kind, white: curves.white } : { kind, transfer: 'linear' };
}

const controlsIn = (files: File[]): Promise<KnownSource[] | undefined> =>
  measured('Reading the control', (now, call) => {
    // A smooth background is not taken off, since a control may be so even that it passes for one.
    const corrections = now.result?.model.corrections?.filter((each) => each.kind === 'offset' || 'frame' in each);
    return readControls(files, now, { ...curveOptions(now), corrections }, call);
  });

export async function addControls(files: File[]): Promise<void> {
  const added = await controlsIn(files);
  if (added) await withBandsAsChannels(() => addKnown(added));
}

/** Whether a column is some combination of the model's, so that the fit has counted its source already. */
async function isInSpan(model: Model, column: number[], call: Call): Promise<boolean> {
  const signed: Model = { ...forColumns(model), amounts: 'unconstrained' };
  const { channels } = await apply(signed, { channels: column.map((entry) => Float64Array.of(entry)) }, call);
  const amounts = channels.map(([amount = 0]) => amount);
  const inUse = (entries: number[]) => entries.filter((_, c) => isUsed(model, c));
  return isWithinDegrees(inUse(column), inUse(model.mixing.map((row) => dot(row, amounts))), sameControlDegrees);
}

/** Autofluorescence is a further source, which needs a channel to spare unless the fit has found it already. */
export async function addUnstainedControl(files: File[]): Promise<void> {
  const added = (await controlsIn(files))?.map((control) => ({ ...control, name: 'Autofluorescence' }));
  const model = work.value?.result?.model;
  const column = added?.[0]?.column;
  if (!model || !column || columnsOf(model).some((found) => isWithinDegrees(column, found, sameControlDegrees))) {
    return addKnown(added);
  }
  const question =
    'There are as many dyes as channels, so autofluorescence must take the place of one. That is right if a channel has no dye of its own. Go on?';
  if (!hasResidual(model)) return confirm(question) ? addKnown(added) : undefined;
  // An even glow passes for an offset and is not counted, so a fit that was left to count would give up a dye for it.
  const isFound = await measured('Measuring the control', (_, call) => isInSpan(model, column, call));
  if (isFound !== undefined) await addKnown(added, isFound ? undefined : columnsOf(model).length + 1);
}

export async function addKnownFromRegion(region: Region): Promise<void> {
  const source = await measured('Measuring the region', async (now, call) => {
    const { signals, within } = await correctedIn(now, region, call);
    const { column } = await reference(signals, {
      ...curveOptions(now),
      offset: now.result?.model.offset,
      within,
      ...call,
    });
    return { name: capitalised(`${kinds[kindOf(now)].source} at ${region.left}, ${region.top}`), column };
  });
  await addKnown(source && [source]);
}

/** The preset that the known sources are, if they are one. */
export const presetIn = ({ known }: Settings): StainPreset | undefined =>
  stainPresets.find((preset) => JSON.stringify(preset.known) === JSON.stringify(known));

/** Fixes all the stains at a preset's vectors. Without a preset, they are found in the picture again. */
export async function choosePreset(preset: StainPreset | undefined): Promise<void> {
  const changes = { known: preset?.known, sources: preset?.known.length, loaded: undefined };
  // One preset replaces another unasked.
  const losses = lossesWith(presetIn(currentSettings()) ? { loaded: undefined } : changes);
  if (mayDiscard('A preset', [...losses, ...mixingEdits()])) await refit(changes, withoutColumn);
}

/** Fixes one leak, and fits the rest of the mixing around it. */
export async function fixLeak(dye: number, leak: Leak): Promise<void> {
  const edited = work.value?.result?.edits[dye]?.column;
  if (!mayDiscard('Fixing that leak', edited ? ['your edits of that dye’s leaks'] : [])) return;
  await refit({ leaks: withLeaks(currentSettings().leaks, [leak]) }, without(edited ? [edited] : []));
}

export function removeKnown(index: number): Promise<void> {
  const known = currentSettings().known?.toSpliced(index, 1);
  return refit({ known: known?.length ? known : undefined });
}

/** Fixes what the user has edited, be it single leaks or whole columns, and fits the rest around it. */
export async function refitAroundEdits(): Promise<void> {
  const { result, settings } = work.value ?? {};
  if (!result || !settings) return;
  const { known: earlier = [] } = settings;
  const [places, edited] = [placesOfKnown(earlier, result.basis), editedSources(result)];
  const leaksOf = (j: number) => (places.includes(j) ? [] : editedLeaks(result, j));
  const columnOf = (j: number) => result.edits[j]?.column ?? [];
  const untouched = earlier.filter((_, i) => !edited.includes(places[i] ?? -1));
  const whole = edited
    .filter((j) => leaksOf(j).length === 0)
    .map((j) => ({ name: sourceNames(result.basis)[j], column: columnOf(j) }));
  const leaks = withLeaks(settings.leaks, edited.flatMap(leaksOf));
  await refitWith({ known: [...untouched, ...whole], leaks }, edited.map(columnOf));
}
