// Tells a control that shows its source from one that shows only background and noise.
import { levelsOf, medianOf } from './levels.ts';
import type { TypedArray } from './signals.ts';

/** A source must stand this many standard deviations of the noise from the background. Noise alone stays well below it. */
const leastContrast = 6;

/** The standard deviation of the noise, from the differences between neighbours. Counts are never known better than to 1. */
function noiseIn(values: TypedArray): number {
  const steps = Float64Array.from(values.subarray(1, 1e5), (value, t) => Math.abs(value - (values[t] as number)));
  // For Gaussian noise, the median of these steps is 0.954 standard deviations.
  return Math.max(medianOf(steps) / 0.954, Number.isInteger(values[0]) ? 1 : 0);
}

/** Whether something stands out from the noise in any channel. Such a control is not blank, whatever the data. */
export function showsObjects(control: TypedArray[]): boolean {
  return control.some((values) => {
    const [level, margin] = [medianOf(values), leastContrast * noiseIn(values)];
    // Two neighbours must stand out together, so that a hot pixel does not count.
    const standsOut = (t: number) => Math.abs((values[t] ?? level) - level) > margin;
    return values.some((_, t) => standsOut(t) && standsOut(t + 1));
  });
}

/** The share of the data's values, at each end, that lies beyond their background or their blank glass. */
const extremeShare = 0.02;

/** An even control, such as a dye in solution, is unlike the data's darkest parts and unlike blank glass. */
function isUnlikeBackground(values: TypedArray, data: TypedArray): boolean {
  const [level, margin] = [medianOf(values), leastContrast * noiseIn(values)];
  return levelsOf(data, extremeShare).every((extreme) => Math.abs(level - extreme) > margin);
}

/**
 * Where neighbours are unrelated, as the events of a cytometer are, the source's own variation passes for noise.
 * Variation over this share of the data's range is not taken for noise.
 */
const mostNoiseShare = 0.25;

const widestRange = (channels: TypedArray[]): number =>
  Math.max(...channels.map((values) => levelsOf(values)).map(([low, high]) => high - low));

/** `data` are samples of the mixture, with the control's channels in the same order. */
export function isBlank(control: TypedArray[], data: TypedArray[]): boolean {
  if (showsObjects(control) || widestRange(control) > mostNoiseShare * widestRange(data)) return false;
  return !control.some((values, c) => isUnlikeBackground(values, data[c] as TypedArray));
}

/** Whether a control, from which the detector's dark level has been taken off, still shows light. */
export const showsLight = (corrected: TypedArray[]): boolean =>
  showsObjects(corrected) || corrected.some((values) => medianOf(values) > leastContrast * noiseIn(values));

export const blankMessage = (name: string): string =>
  `${name} is blank: it shows only background and noise. Choose a control in which the source can be seen.`;
