import { UnblendError } from '../errors.ts';
import type { MethodName, Outcome, TrialScores } from '../generated/types.ts';
import { figure3, type Sample, trial } from './mixtures.ts';
import type { Settings } from './settings.ts';
import { type Experiment, experiment, type SeriesSource, startSweep } from './sweep.ts';

const compared = figure3.methods;

/** The paper's names for the methods. */
const paperNames: Partial<Record<MethodName, string>> = {
  pp: 'PP',
  wpsdica: 'WPSDICA',
  tf: 'TF',
  fippi: 'ATGP-FIPPI',
  camns: 'CAMNS-LP',
};

const labelOf = (method: MethodName): string => paperNames[method] ?? method;

/** One series a method. `paper` has a column for each of them. */
function byMethod(
  names: MethodName[],
  score: keyof TrialScores,
  paper?: number[][],
): SeriesSource<Outcome, MethodName>[] {
  return names.map((method, i) => ({
    name: labelOf(method),
    of: method,
    read: ({ scores }) => scores?.[score],
    paper: paper?.[i],
    ...(score === 'seconds' ? { median: true } : { decimals: 1 }),
  }));
}

/** Table I as printed, with the minus sign that ATGP-FIPPI's second entry lacks. */
const tableOne = [
  [-293.3578, -292.9375, -290.9316, -284.5937, -283.9879],
  [6.471, 10.157, 12.2901, 13.6598, 14.6601],
  [7.3711, 11.169, 13.3695, 14.2018, 15.3491],
  [-152.161, -140.0098, -127.1011, -120.0984, -107.229],
  [-289.0798, -280.275, -269.0701, -256.3028, -247.3905],
];

type Changes = Pick<Settings, 'correlation' | 'purity' | 'snr'>;

function againstSources(title: string, correlation: number, score: 'msse' | 'seconds', paper?: number[][]): Experiment {
  const [heading, yLabel] = score === 'msse' ? ['Mean M-SSE (dB)', 'M-SSE (dB)'] : ['Median time (s)', 'Seconds'];
  return experiment({
    title,
    defaults: { samples: 30_000, correlation, purity: 1, snr: 0, runs: 5, seed: 0 },
    plan: ({ runs: _, ...recipe }: Changes & Pick<Settings, 'samples' | 'runs'>) => [
      startSweep({
        xLabel: 'Sources',
        x: [4, 8, 12, 16, 20],
        run: ({ x: sources, variant: method, seed }, options) =>
          trial({ ...recipe, sources, method, seed }, undefined, options),
        panels: [{ title: heading, yLabel, logY: score === 'seconds', series: byMethod(compared, score, paper) }],
      }),
    ],
  });
}

function onPictures(title: string, sample: Sample, msse: number[], seconds: number[]): Experiment {
  const series: SeriesSource<Outcome>[] = [
    { name: 'Mean M-SSE (dB)', read: ({ scores }) => scores?.msse, paper: msse, decimals: 1 },
    { name: 'Centred M-SSE (dB)', read: ({ scores }) => scores?.centred, decimals: 1 },
    { name: 'Median time (s)', read: ({ scores }) => scores?.seconds, paper: seconds, median: true },
  ];
  return experiment({
    title,
    sample,
    defaults: { correlation: 0, purity: 0, snr: 0, runs: 10, seed: 0 },
    plan: ({ runs: _, ...recipe }: Changes & Pick<Settings, 'runs'>, pictures) => [
      startSweep({
        xLabel: 'Method',
        x: compared,
        name: labelOf,
        run: ({ x: method, seed }, options) => trial({ ...recipe, method, seed }, pictures, options),
        panels: [{ title: 'Error and time', series }],
      }),
    ],
  });
}

const underNoise: MethodName[] = ['pp', 'fippi', 'camns', 'auto'];

const againstNoise = experiment({
  title: 'Figure 4: error against noise',
  sample: figure3.sample,
  defaults: { convention: 'norms' as Settings['convention'], runs: 5, seed: 0 },
  plan: ({ convention }, pictures) => {
    const factor = { norms: 2, powers: 1 }[convention];
    if (!factor) throw new UnblendError('bad-option', "The setting 'convention' must be 'norms' or 'powers'.");
    // The paper's matrix is for four faces. Any other number of pictures is mixed at random.
    const mixing = pictures?.channels.length === figure3.mixing.length ? figure3.mixing : undefined;
    return [
      startSweep({
        xLabel: `SNR (dB), 10·log₁₀ of the ratio of ${convention}`,
        x: [20, 25, 30, 35, 40, 45, 50],
        run: ({ x, variant: method, seed }, options) =>
          trial({ mixing, snr: factor * x, method, seed }, pictures, options),
        panels: [
          { title: 'Mean M-SSE (dB)', yLabel: 'M-SSE (dB)', series: byMethod(underNoise, 'msse') },
          { title: 'Mean crosstalk (dB)', yLabel: 'Crosstalk (dB)', series: byMethod(underNoise, 'crosstalk') },
        ],
      }),
    ];
  },
});

export const pursuitExperiments = {
  'table-1': againstSources('Table I: error against the number of sources', 0, 'msse', tableOne),
  'table-1-correlated': againstSources('Table I with truly correlated sources', 0.7, 'msse'),
  'figure-2': againstSources('Figure 2: time against the number of sources', 0, 'seconds'),
  'table-2': onPictures(
    'Table II: three fingerprints',
    'prints',
    [-295.8921, 4.1789, 3.0012, -93.0231, -289.8763],
    [6.3305, 201.741, 698.2931, 63.7009, 105.1912],
  ),
  'table-3': onPictures(
    'Table III: four faces',
    'portraits',
    [-30.001, 4.805, 4.4556, -29.9909, -29.9089],
    [4.0598, 98.625, 122.3579, 50.1297, 84.1026],
  ),
  'figure-4': againstNoise,
};
