import { workerLimit } from '../assets.ts';
import type { CallOptions } from '../call-options.ts';
import { inLanes } from '../lanes.ts';
import type { Signals } from '../signals.ts';
import type { Sample } from './mixtures.ts';
import type { Settings } from './settings.ts';

/** One entry of a table, or one point of a curve. */
export interface Cell {
  /** The mean or median over the runs that gave an answer. It is absent until one has. */
  value?: number;
  answered: number;
  /** The runs in which the method gave no answer. */
  unanswered: number;
  /** What the paper prints. */
  paper?: number;
}

export interface Series {
  name: string;
  /** Decimal places worth showing. Without it, three significant digits are. */
  decimals?: number;
  /** One for each x. */
  cells: Cell[];
}

/** A table with one row for each x, which is also a chart if they are numbers. */
export interface Panel {
  title: string;
  xLabel: string;
  yLabel?: string;
  logX?: boolean;
  logY?: boolean;
  x: (number | string)[];
  series: Series[];
}

/** How a series is read from the results of runs. */
export interface SeriesSource<Result, Variant = undefined> extends Omit<Series, 'cells'> {
  /** The method or kernel whose runs it reads. */
  of?: Variant;
  /** The value of one run. Undefined means that the method gave no answer. */
  read(result: Result): number | undefined;
  /** Times are medians, because a worker's first runs are slow. Everything else is a mean. */
  median?: boolean;
  paper?: readonly number[];
}

/** Runs of one computation at each x, and the panels that are read from them. */
export interface Sweep<X extends number | string, Result, Variant> extends Pick<Panel, 'xLabel' | 'logX'> {
  x: readonly X[];
  /** What to call an x, if not itself. */
  name?(x: X): string;
  /** It is run for each variant, a method or a kernel, that some series reads. */
  run(at: { x: X; variant?: Variant; seed: number }, options: CallOptions): Promise<Result>;
  panels: (Pick<Panel, 'title' | 'yLabel' | 'logY'> & { series: SeriesSource<Result, Variant>[] })[];
}

/** A sweep in progress. */
export interface RunningSweep {
  /** For each x and variant, makes one run and keeps its result. */
  steps: ((seed: number, options: CallOptions) => Promise<void>)[];
  panels(): Panel[];
}

export interface Experiment<Own extends Partial<Settings> = Partial<Settings>> {
  title: string;
  /** The pictures that it uses unless others are given. */
  sample?: Sample;
  defaults: Own & Pick<Settings, 'runs' | 'seed'>;
  plan(settings: Own, pictures?: Signals): RunningSweep[];
}

/** Lets `plan` see the type of `defaults`. */
export const experiment = <Own extends Partial<Settings>>(definition: Experiment<Own>): Experiment => definition;

/** The values are sorted first, so that the order in which runs finish changes no digit. */
function summarise<Result>({ read, median }: SeriesSource<Result, unknown>, results: Result[]): Cell {
  const values = results.flatMap((result) => read(result) ?? []).sort((a, b) => a - b);
  const counted = median ? values.slice((values.length - 1) >> 1, (values.length >> 1) + 1) : values;
  const value = counted.length ? counted.reduce((sum, each) => sum + each) / counted.length : undefined;
  return { value, answered: values.length, unanswered: results.length - values.length };
}

export function startSweep<X extends number | string, Result, Variant = undefined>(
  sweep: Sweep<X, Result, Variant>,
): RunningSweep {
  const variants = new Set(sweep.panels.flatMap(({ series }) => series.map(({ of }) => of)));
  const points = sweep.x.flatMap((x) => [...variants].map((variant) => ({ x, variant, results: [] as Result[] })));
  const seriesOf = (source: SeriesSource<Result, Variant>): Series => ({
    name: source.name,
    decimals: source.decimals,
    cells: points
      .filter(({ variant }) => variant === source.of)
      .map(({ results }, i) => ({ ...summarise(source, results), paper: source.paper?.[i] })),
  });
  const axis = { xLabel: sweep.xLabel, logX: sweep.logX, x: sweep.x.map((x) => sweep.name?.(x) ?? x) };
  return {
    steps: points.map(({ x, variant, results }) => async (seed, options) => {
      results.push(await sweep.run({ x, variant, seed }, options));
    }),
    panels: () => sweep.panels.map((panel) => ({ ...panel, ...axis, series: panel.series.map(seriesOf) })),
  };
}

/** Runs the jobs in order, as many at once as there are workers. After a failure, no job starts and none is reported. */
export async function inParallel(
  jobs: ((options: CallOptions) => Promise<void>)[],
  signal: AbortSignal | undefined,
  onDone?: (fraction: number) => void,
): Promise<void> {
  let done = 0;
  let ended = false;
  try {
    await inLanes(jobs, workerLimit(), async (job) => {
      await job({ signal });
      if (!ended) onDone?.(++done / jobs.length);
    });
  } finally {
    ended = true;
  }
}
