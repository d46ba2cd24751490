// Putting the channels back together: without some sources, or in the colours of another slide.
import { type CallOptions, type Dataset, fit, type Model, type RemixOptions, stainPresets } from '../../lib/index.ts';
import { counted, listed } from '../ui/format.ts';
import { columnsOf, isWithinDegrees, placesOfKnown, sourceNames, withColumns } from './mixing-columns.ts';
import { droppedSources, type Result } from './result.ts';

export type Remix = Pick<RemixOptions, 'drop' | 'as'>;

/** One stain differs by less than this between slides. */
const sameStainDegrees = 30;

const isTextbookName = (name: string): boolean =>
  stainPresets.some(({ known }) => known.some((stain) => stain.name === name));

/** Eosin and DAB may lie closer than two eosins, so the names that the library gave by their hues count too. */
const areOtherStains = (a = '', b = ''): boolean => a !== b && isTextbookName(a) && isTextbookName(b);

/** The target with its stains in the order of the model's. They are paired by colour, whatever they are called. */
function pairedWith(model: Model, target: Model): Model {
  const [own, others] = [columnsOf(model), columnsOf(target)];
  const places = placesOfKnown(
    own.map((column) => ({ column })),
    target,
  );
  const columns = places.map((place) => others[place ?? -1] ?? []);
  const sources = places.map((place) => sourceNames(target)[place ?? -1] ?? '');
  return { ...withColumns(target, columns), sources, corrections: undefined, carried: undefined, options: undefined };
}

/** Why a model's stains cannot take the target's colours, if they cannot. */
export function whyNotColours(model: Model, target: Model): string | undefined {
  const [own, others] = [columnsOf(model), columnsOf(target)];
  if (target.curves.kind !== model.curves.kind || target.mixing.length !== model.mixing.length) {
    return 'The reference for the colours is not a stained slide with the same channels.';
  }
  if (own.length !== others.length) {
    return `This picture has ${counted(own.length, 'stain')}, and the reference slide has ${others.length}.`;
  }
  const [paired, names] = [pairedWith(model, target), sourceNames(model)];
  const odd = columnsOf(paired).findIndex(
    (column, j) =>
      areOtherStains(names[j], paired.sources?.[j]) || !isWithinDegrees(column, own[j] ?? [], sameStainDegrees),
  );
  return odd < 0 ? undefined : `This picture has ${names[odd]}, and the reference slide has no stain like it.`;
}

/** How the user wants the channels put back together, if at all. */
export function remixOf(result: Result | undefined): Remix | undefined {
  if (!result) return undefined;
  const { model, colours } = result;
  const drop = droppedSources(result);
  if (colours && !whyNotColours(model, colours.model)) return { drop, as: pairedWith(model, colours.model) };
  return drop.length > 0 ? { drop } : undefined;
}

/** Of more sources than this, only the number is given. */
const mostNamed = 3;

/** What a remix does, as in “without Blink”. `colours` is what the other model is called. */
export function remixName(model: Model, { drop = [], as }: Remix, colours = ''): string {
  const dropped = sourceNames(model).filter((_, j) => drop.includes(j));
  const without = `without ${dropped.length > mostNamed ? `${dropped.length} sources` : listed(dropped)}`;
  return [as && `in the colours of ${colours}`, dropped.length > 0 && without].filter(Boolean).join(', ');
}

type StainOptions = CallOptions & Pick<Model, 'corrections'>;

/** Finds as many stains in a slide as the model has. */
export async function stainsOf(slide: Dataset, like: Model, options: StainOptions): Promise<Model> {
  return (await fit(slide, { kind: 'stains', sources: columnsOf(like).length, ...options })).model;
}

/** A slide's own model, with its stains in the order of the reference's. It fails if they are other stains. */
export async function stainsLike(reference: Model, slide: Dataset, options: StainOptions): Promise<Model> {
  const own = await stainsOf(slide, reference, options);
  const reason = whyNotColours(own, reference);
  if (reason) throw new Error(reason);
  return { ...pairedWith(reference, own), corrections: own.corrections };
}
