export { type ExperimentName, experiments, runExperiment } from './lab/experiments.ts';
export * from './lab/landscapes.ts';
export { figure1, figure3, type Mixture, mix, type Sample, sample, type Trial, trial } from './lab/mixtures.ts';
export type { Settings } from './lab/settings.ts';
export { shown } from './lab/shown.ts';
export type { Cell, Panel, Series } from './lab/sweep.ts';
