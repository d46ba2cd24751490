// Sources whose mixing the user knows: from a control, from a region, or by hand. The rest are fitted around them.
import { type KnownSource, type ReferenceOptions, reference } from '../../lib/index.ts';
import { kinds } from '../kinds/index.ts';
import { capitalised } from '../ui/format.ts';
import { readControls } from './controls.ts';
import { currentSettings, refit } from './fitting.ts';
import { type Call, runJob } from './jobs.ts';
import { maskOf } from './layout.ts';
import { closestPairs, isWithinDegrees, likeness, placesOfKnown, sourceNames } from './mixing-columns.ts';
import { correctedSources, type SourceEdit } from './result.ts';
import { kindOf, type Work, work } from './session.ts';
import type { Region } from './settings.ts';

/** Two controls of one source differ by less than this angle, and two sources so alike could not be separated. */
const sameControlDegrees = 3;

/** A control this near to a source that was corrected by hand is taken to measure that source. */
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

/** The corrections that the user gives up, when asked, in favour of new controls for the same sources. */
function correctionsGivenUp({ result }: Work, added: KnownSource[]): number[][] {
  if (!result) return [];
  const names = sourceNames(result.model);
  const places = closestPairs(added, result.edits.slice(0, names.length), (source, edit) =>
    likeness(source.column, edit.fitted),
  );
  return added.flatMap(({ name, column }, i) => {
    const j = places[i] ?? -1;
    const edit = result.edits[j];
    if (!edit?.column || !isWithinDegrees(column, edit.fitted, sameSourceDegrees)) return [];
    const question = `You have corrected ${names[j]} by hand, and ${name} measures it. Use the measurement in place of your correction?`;
    return confirm(question) ? [edit.column] : [];
  });
}

/** Drops the given corrections. Their sources are then looked for at the corrected columns. */
const without =
  (corrections: number[][]) =>
  (edit: SourceEdit): SourceEdit =>
    corrections.some((column) => column === edit.column)
      ? { fitted: edit.column ?? edit.fitted, name: edit.name }
      : edit;

function refitWith(known: KnownSource[], givenUp: number[][]): Promise<void> {
  const { sources } = currentSettings();
  return refit({ known, sources: sources && Math.max(sources, known.length) }, without(givenUp));
}

/** Measuring is a job of its own, so that a setting that is changed meanwhile does not cancel it. */
async function addKnown(stage: string, measure: (now: Work, call: Call) => Promise<KnownSource[]>): Promise<void> {
  const before = work.value;
  const added = before && (await runJob(stage, (call) => measure(before, call)));
  const now = work.value;
  if (!added || now?.input.origin !== before.input.origin) return;
  const { known: earlier = [] } = currentSettings();
  const known = added.reduce(withSource, earlier);
  const accepted = known.filter((source) => !earlier.includes(source));
  if (accepted.length > 0) await refitWith(known, correctionsGivenUp(now, accepted));
}

/** A control must be taken through the same curve as the data. */
function curveOptions(now: Work): ReferenceOptions {
  const [kind, curves] = [kindOf(now), now.result?.model.curves];
  if (!curves) return { kind, transfer: now.settings.transfer, white: now.settings.white };
  return 'white' in curves ? { kind, transfer: curves.kind, white: curves.white } : { kind, transfer: 'linear' };
}

export function addControls(files: File[]): Promise<void> {
  return addKnown('Reading the control', (now, call) => readControls(files, now.input, curveOptions(now), call));
}

export function addKnownFromRegion(region: Region): Promise<void> {
  return addKnown('Measuring the region', async (now, call) => {
    const plane = await now.input.plane(region.plane, call);
    const options = { ...curveOptions(now), offset: now.result?.model.offset, within: maskOf(plane, region) };
    const { column } = await reference(plane, { ...options, ...call });
    return [{ name: capitalised(`${kinds[kindOf(now)].source} at ${region.left}, ${region.top}`), column }];
  });
}

export function removeKnown(index: number): Promise<void> {
  const known = currentSettings().known?.toSpliced(index, 1);
  return refit({ known: known?.length ? known : undefined });
}

/** Makes the columns that the user has corrected known ones, and fits the others around them. */
export async function keepCorrections(): Promise<void> {
  const result = work.value?.result;
  if (!result) return;
  const { known: earlier = [] } = work.value?.settings ?? {};
  const [places, corrected, names] = [
    placesOfKnown(earlier, result.basis),
    correctedSources(result),
    sourceNames(result.basis),
  ];
  const untouched = earlier.filter((_, i) => !corrected.includes(places[i] ?? -1));
  const kept = corrected.map((j) => ({ name: names[j], column: result.edits[j]?.column ?? [] }));
  await refitWith(
    [...untouched, ...kept],
    kept.map(({ column }) => column),
  );
}
