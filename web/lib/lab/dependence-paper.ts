import type { CallOptions } from '../call-options.ts';
import type { DependenceKernel, EstimatorBias, Law, RotatedPair, Sensitivity } from '../generated/types.ts';
import { callLab } from './mixtures.ts';
import { experiment, type SeriesSource, startSweep } from './sweep.ts';

const onRotatedPair = async <Result>(operation: string, request: RotatedPair, options: CallOptions): Promise<Result> =>
  (await callLab<Result>(operation, request, options)).result;

const kernels: [DependenceKernel, string][] = [
  ['gaussian', 'Gaussian'],
  ['cauchy', 'Cauchy'],
];

/** One series a kernel. */
const byKernel = (suffix: string, read: (result: Sensitivity) => number, decimals?: number) =>
  kernels.map(
    ([of, name]): SeriesSource<Sensitivity, DependenceKernel> => ({ name: name + suffix, of, decimals, read }),
  );

const againstBandwidth = experiment({
  title: 'Figure 1: interval width and power against bandwidth',
  defaults: { law: 'uniform' as Law, samples: 200, angle: 22.5, runs: 40, seed: 0 },
  plan: ({ law, samples, angle }) => [
    startSweep({
      xLabel: 'Bandwidth h',
      logX: true,
      x: [0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5, 7, 10],
      run: ({ x: bandwidth, variant: kernel, seed }, options) =>
        onRotatedPair<Sensitivity>('sensitivity', { law, samples, angle, kernel, bandwidth, seed }, options),
      panels: [
        {
          title: '(a) Half-width of the 95% interval of Q̂',
          yLabel: 'Half-width',
          logY: true,
          series: byKernel('', (result) => result.halfWidth),
        },
        {
          title: '(b) Power of the test at the 5% level',
          yLabel: 'Power',
          series: [
            ...byKernel(', by formula', (result) => result.power, 2),
            ...byKernel(', share rejected', (result) => Number(result.rejected), 2),
          ],
        },
      ],
    }),
  ],
});

const biasPanel = (title: string) => ({
  title,
  yLabel: 'Bias (nats)',
  series: [
    { name: 'Mutual information Î', read: (bias: EstimatorBias) => bias.information, decimals: 4 },
    { name: 'Reduced criterion Ĉ', read: (bias: EstimatorBias) => bias.reduced, decimals: 4 },
  ],
});

const bias = experiment({
  title: 'The bias of Î and Ĉ',
  defaults: { samples: 5000, bandwidth: 0.3, angle: 22.5, runs: 10, seed: 0 },
  plan: ({ samples, bandwidth, angle }) => [
    startSweep({
      xLabel: 'Samples N',
      logX: true,
      x: [100, 300, 1000, 3000, 10_000, 30_000],
      run: ({ x: count, seed }, options) =>
        onRotatedPair<EstimatorBias>('bias', { samples: count, angle, bandwidth, seed }, options),
      panels: [biasPanel(`Against N, at h = ${bandwidth}`)],
    }),
    startSweep({
      xLabel: 'Bandwidth h',
      logX: true,
      x: [0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1],
      run: ({ x: width, seed }, options) =>
        onRotatedPair<EstimatorBias>('bias', { samples, angle, bandwidth: width, seed }, options),
      panels: [biasPanel(`Against h, at N = ${samples}`)],
    }),
  ],
});

export const dependenceExperiments = { bandwidth: againstBandwidth, bias };
