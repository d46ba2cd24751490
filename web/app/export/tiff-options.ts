// What a TIFF file takes along besides its values: the model, and the colours and levels that the viewer shows.
import type { Model, WriteOptions } from '../../lib/index.ts';
import { choices } from '../viewer/choices.ts';
import { colourOf, hexOf } from '../viewer/colours.ts';
import { type Drawn, drawnIn, gain, type Side } from '../viewer/display.ts';
import { sourceLevels } from '../viewer/panels.ts';
import { hasColourAxis } from '../work/layout.ts';
import { sourceNames } from '../work/mixing-columns.ts';
import { preview, previewsDone, type Separated } from '../work/preview.ts';

/** Other programs draw an absorbance as light on black, where the viewer's wide scale for it would be too dim. */
function rangeOf({ index, levels, usualLevels, absorbs }: Drawn, separated: Separated): [number, number] {
  const [low, high] = absorbs && levels === usualLevels ? sourceLevels(separated, index) : levels;
  return [low, low + (high - low) / gain.value];
}

/** A stain's dark colour would hardly show as light on black, so it keeps only its hue. */
function exportedColour({ colour, absorbs }: Drawn): string {
  const [red, green, blue] = colourOf(colour);
  const peak = Math.max(red, green, blue);
  return absorbs && peak > 0 ? hexOf([red / peak, green / peak, blue / peak]) : colour;
}

/** The file holds the channels if `like` is 'before', the sources if it is 'after', and otherwise something grey. */
export async function tiffOptions(model: Model, like?: Side): Promise<WriteOptions> {
  // An edit that was entered by this very click has not been drawn yet.
  await previewsDone();
  const shown = preview.value;
  const always = { model, bits: choices.value?.bits };
  const separated = shown?.separated;
  if (!like || !separated || hasColourAxis(shown.plane)) return always;
  const channels = drawnIn(shown, 'before');
  const carried = model.carried?.flatMap((c) => channels.filter(({ index }) => index === c)) ?? [];
  const drawn = like === 'before' ? channels : [...drawnIn(shown, 'after'), ...carried];
  // Of many channels only some are drawn, and a preview that was cancelled may be of an earlier fit.
  const written = like === 'before' ? model.mixing.length : sourceNames(model).length + (model.carried?.length ?? 0);
  if (drawn.length !== written) return always;
  return {
    ...always,
    colours: drawn.map(exportedColour),
    ranges: drawn.map((each) => rangeOf(each, separated)),
  };
}
