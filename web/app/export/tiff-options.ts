// What a TIFF file takes along besides its values: the model, and the colours and levels that the viewer shows.
import type { Model, WriteOptions } from '../../lib/index.ts';
import { choices } from '../viewer/choices.ts';
import { type Drawn, drawnIn, gain } from '../viewer/display.ts';
import { sourceLevels } from '../viewer/panels.ts';
import { hasColourAxis } from '../work/layout.ts';
import { preview, previewsDone, type Separated } from '../work/preview.ts';

/** Other programs draw an absorbance as light on black, where the viewer's wide scale for it would be too dim. */
function rangeOf({ index, levels, usualLevels, absorbs }: Drawn, separated: Separated): [number, number] {
  const [low, high] = absorbs && levels === usualLevels ? sourceLevels(separated, index) : levels;
  return [low, low + (high - low) / gain.value];
}

export async function tiffOptions(model: Model, ofSources: boolean): Promise<WriteOptions> {
  // An edit that was entered by this very click has not been drawn yet.
  await previewsDone();
  const shown = preview.value;
  const always = { model, bits: choices.value?.bits };
  const separated = shown?.separated;
  if (!ofSources || !separated || hasColourAxis(shown.plane)) return always;
  const sources = drawnIn(shown, 'after');
  // A preview that was cancelled may be of an earlier fit.
  if (sources.length !== model.mixing[0]?.length) return always;
  return {
    ...always,
    colours: sources.map(({ colour }) => colour),
    ranges: sources.map((source) => rangeOf(source, separated)),
  };
}
