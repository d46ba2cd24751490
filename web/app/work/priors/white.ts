// White, taken from a place that the user clicks on.
import type { Signals } from '../../../lib/index.ts';
import { levelsOf } from '../../../lib/levels.ts';
import { kinds } from '../../kinds/index.ts';
import { correctedIn } from '../corrections/corrected-samples.ts';
import { measured, refit } from '../fitting.ts';
import { sampleCount } from '../layout.ts';
import { kindOf, type Work } from '../session.ts';
import type { Region } from '../settings.ts';

/** Uneven lighting dims blank glass by up to this absorbance, which is a fifth of the light. */
const mostDimming = 0.1;
/** It dims every channel alike, to within this absorbance. A stain does not. */
const mostTint = 0.04;

function isBlankBeside(picked: number[], white: number[]): boolean {
  const absorbances = picked.map((value, c) => Math.log10((white[c] ?? 0) / value));
  const [least, most] = [Math.min(...absorbances), Math.max(...absorbances)];
  return most < mostDimming && most - Math.max(least, 0) < mostTint;
}

function meanIn({ signals: plane, within }: { signals: Signals; within?: Uint8Array }): number[] {
  const places: number[] = [];
  for (let t = 0; t < sampleCount(plane); t++) if (within?.[t] !== 0 && plane.mask?.[t] !== 0) places.push(t);
  if (places.length === 0) throw new Error('The picture has no values there. Pick white somewhere else.');
  return plane.channels.map((values) => places.reduce((sum, t) => sum + (values[t] ?? 0), 0) / places.length);
}

/** Refuses a colour that is darker or more tinted than both the white in use and the picture's brightest parts. */
function checkBlank(picked: number[], now: Work): void {
  const curves = now.result?.model.curves;
  const brightest = now.input.subsample.channels.map((values) => levelsOf(values, 0.01)[1]);
  const whites = curves && 'white' in curves ? [brightest, curves.white] : [brightest];
  if (whites.some((white) => isBlankBeside(picked, white))) return;
  const { view } = kinds[kindOf(now)];
  const blank = view.type === 'pictures' ? view.blank : 'background';
  throw new Error(
    `That place is not blank ${blank}: it is darker or more coloured than the brightest parts. Pick white somewhere else.`,
  );
}

export async function takeWhiteFrom(region: Region): Promise<void> {
  const white = await measured('Measuring white', async (now, call) => {
    const picked = meanIn(await correctedIn(now, region, call));
    checkBlank(picked, now);
    return picked;
  });
  if (white) await refit({ white });
}
