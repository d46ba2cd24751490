import type { CallOptions } from '../call-options.ts';
import { UnblendError } from '../errors.ts';
import type { Signals } from '../signals.ts';
import { dependenceExperiments } from './dependence-paper.ts';
import { sample } from './mixtures.ts';
import { pursuitExperiments } from './pursuit-paper.ts';
import { type Settings, withDefaults } from './settings.ts';
import { inParallel, type Panel } from './sweep.ts';

/** The experiments that average over runs. */
export const experiments = { ...pursuitExperiments, ...dependenceExperiments };

export type ExperimentName = keyof typeof experiments;

export interface ExperimentOptions extends Partial<Settings> {
  /** The sources, for an experiment on pictures. Simulated ones by default. */
  pictures?: Signals;
  signal?: AbortSignal;
  /** Called at the start and after each run. `panels` gives the figures so far. */
  onUpdate?(panels: () => Panel[], fraction: number): void;
}

const maxRuns = 10_000;

function refuse(message: string): never {
  throw new UnblendError('bad-option', message);
}

/** Runs an experiment on several workers. The same settings give the same figures, except for timings. */
export async function runExperiment(name: ExperimentName, options: ExperimentOptions = {}): Promise<Panel[]> {
  if (!Object.hasOwn(experiments, name)) {
    refuse(`There is no experiment "${name}". Use one of ${Object.keys(experiments).join(', ')}.`);
  }
  const { pictures, signal, onUpdate, ...chosen } = options;
  const definition = experiments[name];
  const settings = withDefaults(definition.defaults, chosen);
  if (!Number.isInteger(settings.runs) || settings.runs < 1 || settings.runs > maxRuns) {
    refuse(`The number of runs is ${settings.runs}, and must be a whole number from 1 to ${maxRuns}.`);
  }
  if (pictures && !definition.sample) refuse(`The experiment "${name}" takes no pictures.`);
  const sweeps = definition.plan(
    settings,
    pictures ?? (definition.sample && (await sample(definition.sample, { signal }))),
  );
  const panels = (): Panel[] => sweeps.flatMap((each) => each.panels());
  const steps = sweeps.flatMap((each) => each.steps);
  const seeds = Array.from({ length: settings.runs }, (_, run) => settings.seed + run);
  const jobs = seeds.flatMap((seed) => steps.map((step) => (call: CallOptions) => step(seed, call)));
  onUpdate?.(panels, 0);
  await inParallel(jobs, signal, (fraction) => onUpdate?.(panels, fraction));
  return panels();
}
