// A model is fitted to whole planes. This says how it applies to a rectangle of one, at any resolution.
import type { Correction, Model, Transform } from '../../lib/index.ts';
import type { Result } from './result.ts';
import type { Resolution } from './windows.ts';

/** The corrections that change each pixel by itself. */
const pixelwise: Correction['kind'][] = ['offset', 'baseline', 'spikes', 'scatter'];

/** Resampling reaches this many pixels to either side of a shifted place. */
const resamplingReach = 4;

const isShift = ([a, b, , c, d, , e, f]: Transform): boolean => `${[a, b, c, d, e, f]}` === '1,0,0,1,0,0';

/** The shifts of an alignment: its own, or those that the fit measured. One tile is too little to measure them on. */
function shiftsOf(correction: Correction, { report }: Result): Transform[] | undefined {
  if (correction.kind !== 'align' && correction.kind !== 'align-leaks') return undefined;
  const transforms = correction.transforms ?? report?.alignments?.[0];
  return transforms?.every(isShift) ? transforms : undefined;
}

/** Whether some correction depends on a pixel's place in the plane, or on pixels far from it. */
export const needsWholePlane = (result: Result): boolean =>
  result.model.corrections?.some((each) => !pixelwise.includes(each.kind) && !shiftsOf(each, result)) ?? false;

/** The model without the corrections that need a whole plane, and the further pixels that it needs on each side. */
export function windowModel(result: Result, { across, down }: Resolution): { model: Model; margin: number } {
  let margin = 0;
  const corrections = result.model.corrections?.flatMap((correction) => {
    const shifts = shiftsOf(correction, result);
    if (!shifts) return pixelwise.includes(correction.kind) ? [correction] : [];
    const transforms = shifts.map(([, , x, , , y]): Transform => [1, 0, x / across, 0, 1, y / down, 0, 0, 1]);
    const longest = Math.max(...transforms.flatMap(([, , x, , , y]) => [Math.abs(x), Math.abs(y)]));
    margin += Math.ceil(longest) + resamplingReach;
    return [{ ...correction, transforms }];
  });
  return { model: { ...result.model, corrections }, margin };
}
