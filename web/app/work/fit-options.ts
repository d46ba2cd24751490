// From the page's settings to the options of the library's fit.
import { type Correction, type Kind, type ModelOptions, methods } from '../../lib/index.ts';
import { kinds } from '../kinds/index.ts';
import type { ChosenCorrection, Settings } from './settings.ts';

/** Whether a method has an option that only some have. */
export const takes = (method: Settings['method'] = 'auto', option: string): boolean =>
  methods.some(({ name, options }) => name === method && options.includes(option));

/** The detector's faults come off first, and what needs the mixing comes last. */
const order: Correction['kind'][] = [
  'offset',
  'dark-frame',
  'flat-field',
  'background',
  'align',
  'high-pass',
  'scatter',
  'spikes',
  'baseline',
];

/** The chosen corrections that a kind offers, in the order in which they are made. */
export const correctionsFor = (kind: Kind, { corrections = [] }: Settings): ChosenCorrection[] =>
  order
    .filter((each) => kinds[kind].corrections.includes(each))
    .flatMap((each) => corrections.filter((correction) => correction.kind === each));

/** Settings that this kind or method does not offer are left out of the fit. They stay stored, for a change back. */
export function fitOptions(kind: Kind, settings: Settings): ModelOptions {
  const { method, sources, transfer, white, known, exclude, excludeRanges, amounts, criterion, unimodal } = settings;
  const corrections = correctionsFor(kind, settings).map(({ from: _, ...correction }) => correction);
  const leaks = settings.leaks?.filter(({ from, to }) => !exclude?.includes(from) && !exclude?.includes(to));
  const isTable = kinds[kind].priors.includes('table-constraints');
  return {
    ...{ kind, method, sources, transfer, white, known, exclude, excludeRanges, amounts },
    spectraAlong: isTable ? settings.spectraAlong : undefined,
    corrections: corrections.length > 0 ? corrections : undefined,
    criterion: takes(method, 'criterion') ? criterion : undefined,
    leaks: leaks?.length ? leaks : undefined,
    unimodal: isTable ? unimodal : undefined,
  };
}
