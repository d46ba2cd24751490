// The panels that the viewer shows: those of the kind of data, as the user has chosen to see them.
import { computed } from '@preact/signals';
import type { Levels } from '../../lib/levels.ts';
import { kinds } from '../kinds/index.ts';
import { planeSize } from '../work/layout.ts';
import { type Preview, preview } from '../work/preview.ts';
import { kindOf } from '../work/session.ts';
import { choices } from './choices.ts';
import { lookOf, seenColour, withLook, withLooks } from './looks.ts';
import type { Panel, Surface } from './paint.ts';
import type { Display } from './panels.ts';

export type Side = 'before' | 'after';

/** The panels of a plane or of one tile, before and after. */
export interface Scene extends Record<Side, Panel[]> {
  surface: Surface;
  window: Preview['window'];
}

export const gain = computed(() => 2 ** (choices.value?.contrast ?? 0));
export const equalContrast = computed(() => choices.value?.equalContrast ?? true);

/** The channel in view, where there are too many to show each. */
export const band = computed(() => {
  const count = preview.value?.plane.channels.length ?? 1;
  return Math.min(choices.value?.band ?? count >> 1, count - 1);
});

const display = computed((): Display => ({ equalContrast: equalContrast.value, band: band.value }));

/** The panels as the kind of data draws them, without the user's colours and levels. */
function defaultPanels(shown: Preview): Record<Side, Panel[]> {
  const { view } = kinds[kindOf(shown.work)];
  if (view.type !== 'pictures') return { before: [], after: [] };
  return {
    before: view.before(shown, display.value),
    after: shown.separated ? view.after(shown, shown.separated, display.value) : [],
  };
}

const knownScenes = new WeakMap<Preview, { made: string; scene: Scene }>();

/** Changes only when a choice changes what is painted. */
const paintedWith = computed(() => JSON.stringify([display.value, choices.value?.channels, choices.value?.sources]));

/** It gives the same object until something in it changes, so that nothing is painted twice. */
export function sceneOf(shown: Preview): Scene {
  const [known, made] = [knownScenes.get(shown), paintedWith.value];
  if (known?.made === made) return known.scene;
  const { before, after } = defaultPanels(shown);
  const changed = shown.changed && { ...shown, plane: shown.changed.channels };
  const scene = {
    before: withLooks(before, shown, display.value),
    after: changed
      ? withLooks(defaultPanels(changed).before, changed, display.value)
      : withLooks(after, shown, display.value),
    surface: { ...planeSize(shown.plane), mask: shown.plane.mask },
    window: shown.window,
  };
  knownScenes.set(shown, { made, scene });
  return scene;
}

/** How a channel or a source is drawn now. */
export interface Drawn {
  index: number;
  colour: string;
  levels: Levels;
  /** The levels that the kind of data gives it. */
  usualLevels: Levels;
  hidden: boolean;
  /** Whether it is shown as absorbance, dark on white. */
  absorbs: boolean;
}

/** How the channels are drawn before, or the sources after. One that is in several panels is taken from the first. */
export function drawnIn(shown: Preview, side: Side): Drawn[] {
  const signals = side === 'before' ? shown.plane : shown.separated?.sources;
  const drawn = new Map<number, Drawn>();
  for (const { layers, tone } of defaultPanels(shown)[side]) {
    for (const layer of layers.filter(({ of }) => of.signals === signals && !drawn.has(of.index))) {
      const look = lookOf(layer, shown, display.value);
      const chosen = withLook(layer, look, tone);
      const { index } = layer.of;
      const colour = look.colour ?? seenColour(chosen, tone);
      drawn.set(index, {
        index,
        colour,
        levels: chosen.levels,
        usualLevels: layer.levels,
        hidden: !!look.hidden,
        absorbs: tone === 'density',
      });
    }
  }
  return [...drawn.values()].sort((a, b) => a.index - b.index);
}
