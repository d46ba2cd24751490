// How the user has chosen to see the work. It is stored with the work, and no fit or Undo changes it.
import { signal } from '@preact/signals';
import type { Model } from '../../lib/index.ts';
import type { Levels } from '../../lib/levels.ts';
import { closestPairs, columnsOf, likeness, ownChannels } from '../work/mixing-columns.ts';

/** How one channel or source is drawn. Whatever is absent is left to the kind of data. */
export interface Look {
  /** Such as '#00ff00'. */
  colour?: string;
  levels?: Levels;
  hidden?: boolean;
}

/** The viewer's settings, as plain JSON so that they can be stored. */
export interface DisplayChoices {
  mode?: 'compare' | 'all';
  /** The indexes of the two panels that are compared. */
  before?: number;
  after?: number;
  /** The channel view that is shown after, or −1 for the sources. It lapses once there are no longer `among` views. */
  view?: { index: number; among: number };
  /** Doublings of the contrast of all panels. */
  contrast?: number;
  equalContrast?: boolean;
  /** The channel in view, where there are too many to show each. */
  band?: number;
  scaleBar?: boolean;
  /** The channels along and up the scatter plot. */
  scatter?: [across: number, up: number];
  /** The depth of an OME-TIFF file's values. */
  bits?: 16 | 32;
  /** By the channel's index. */
  channels?: Record<number, Look>;
  /** A source is known by its mixing column, since another fit may give the sources in another order. */
  sources?: { column: number[]; look: Look }[];
}

export const choices = signal<DisplayChoices>();

export function choose(changes: DisplayChoices): void {
  choices.value = { ...choices.value, ...changes };
}

export const channelLook = (channel: number): Look => choices.value?.channels?.[channel] ?? {};

export function chooseForChannel(channel: number, changes: Look): void {
  choose({ channels: { ...choices.value?.channels, [channel]: { ...channelLook(channel), ...changes } } });
}

const knownPlaces = new WeakMap<Model, { stored: unknown; places: (number | undefined)[] }>();

/** For each of the model's sources, the index of the stored source that is most like it. */
function storedPlaces(model: Model): (number | undefined)[] {
  const stored = choices.value?.sources;
  const known = knownPlaces.get(model);
  if (known && known.stored === stored) return known.places;
  const places = closestPairs(columnsOf(model), stored ?? [], (column, each) => likeness(column, each.column));
  knownPlaces.set(model, { stored, places });
  return places;
}

const ownLook = (model: Model, source: number): Look =>
  choices.value?.sources?.[storedPlaces(model)[source] ?? -1]?.look ?? {};

/** With `followsChannel`, a source has the colour and visibility of its own channel, until it is given others. */
export function sourceLook(model: Model, source: number, followsChannel = false): Look {
  const channel = followsChannel && choices.value?.channels ? ownChannels(model)?.[source] : undefined;
  const { colour, hidden } = channel === undefined ? ({} as Look) : channelLook(channel);
  return { colour, hidden, ...ownLook(model, source) };
}

/**
 * All the model's sources are stored, so that a later fit pairs each with its own entry. The looks of sources that the
 * model lacks are kept, since another fit may bring them back.
 */
export function chooseForSource(model: Model, source: number, changes: Look): void {
  const places = storedPlaces(model);
  const present = columnsOf(model).map((column, j) => ({
    column,
    look: { ...ownLook(model, j), ...(j === source && changes) },
  }));
  const gone = choices.value?.sources?.filter(({ look }, i) => !places.includes(i) && Object.keys(look).length > 0);
  choose({ sources: [...present, ...(gone ?? [])] });
}

export const resetLooks = (): void => choose({ channels: undefined, sources: undefined, contrast: undefined });
