// Tests of how regularly a list of numbers rises or falls, by which an axis is told from measured values.

type Numbers = ArrayLike<number>;

const stepAt = (values: Numbers, t: number): number => (values[t] as number) - (values[t - 1] as number);

export const meanStep = (values: Numbers): number =>
  ((values[values.length - 1] as number) - (values[0] as number)) / (values.length - 1);

/** Whether every step has one sign. */
export function isMonotone(values: Numbers): boolean {
  const sign = Math.sign(meanStep(values));
  for (let t = 1; t < values.length; t++) if (!(stepAt(values, t) * sign > 0)) return false;
  return Number.isFinite(meanStep(values));
}

/** By what share even steps may differ: where their ends were rounded, and on a spectrometer's axis. */
const rounding = 0.02;
export const roughly = 0.25;

/** Whether every step is the mean step, to within this share of it. */
export function isEven(values: Numbers, tolerance = rounding): boolean {
  const step = meanStep(values);
  const slack = Math.abs(step) * tolerance;
  for (let t = 1; t < values.length; t++) if (!(Math.abs(stepAt(values, t) - step) <= slack)) return false;
  return Number.isFinite(step) && step !== 0;
}

/** Whether the values are 0, 1, 2, … or 1, 2, 3, … */
export const isCounter = (values: Numbers): boolean =>
  (values[0] === 0 || values[0] === 1) && meanStep(values) === 1 && isEven(values, 0);

/** `usual` is the share of the steps within a factor of two of the mean. `backwards` is the steps back, as a share of the range. */
function unsteadiness(values: Numbers): { usual: number; backwards: number } {
  const step = meanStep(values);
  let [usual, backwards] = [0, 0];
  for (let t = 1; t < values.length; t++) {
    const ratio = stepAt(values, t) / step;
    if (ratio > 0.5 && ratio < 2) usual++;
    if (!(ratio >= 0)) backwards -= ratio;
  }
  return { usual: usual / (values.length - 1), backwards: backwards / (values.length - 1) };
}

/** Whether the values go one way, but for ties and short overlaps such as those between two detectors. */
export function goesOneWay(values: Numbers): boolean {
  const mostBackwards = 0.25;
  return unsteadiness(values).backwards <= mostBackwards;
}

/** Whether the values go one way in steps of much the same size, nearly everywhere. */
export function isNearlyEven(values: Numbers): boolean {
  const [leastUsual, mostBackwards] = [0.9, 0.1];
  const { usual, backwards } = unsteadiness(values);
  return usual >= leastUsual && backwards <= mostBackwards;
}

/** Whether nearly every step is about as long as the one before, as on a logarithmic axis. */
export function hasSmoothSteps(values: Numbers): boolean {
  const [largestRatio, leastShare] = [2.6, 0.8];
  let smooth = 0;
  for (let t = 2; t < values.length; t++) {
    const ratio = stepAt(values, t) / stepAt(values, t - 1);
    if (ratio < largestRatio && ratio > 1 / largestRatio) smooth++;
  }
  return smooth >= leastShare * (values.length - 2);
}
