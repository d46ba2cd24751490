import type { CallOptions } from '../call-options.ts';
import { UnblendError } from '../errors.ts';
import type { Descent, Landscape } from '../generated/types.ts';
import { callLab } from './mixtures.ts';
import { type Settings, withDefaults } from './settings.ts';
import { inParallel } from './sweep.ts';

export type Place = [across: number, up: number];

type LandscapeSettings = Pick<Settings, 'criterion' | 'kernel' | 'bandwidth' | 'law' | 'samples' | 'seed' | 'angle'> &
  Partial<Pick<Settings, 'distortion'>>;

/** A criterion as a function of the two parameters of a separating system. */
export interface LandscapeFigure {
  title: string;
  defaults: LandscapeSettings;
  /** The separating system, and the corners of the map. */
  map: Pick<Landscape, 'curved' | 'low' | 'high'>;
  axes: [across: string, up: string];
  /** Whether the logarithm of the criterion shows its minima better. */
  logarithmic: boolean;
  /** The places that separate the sources. */
  solutions(settings: LandscapeSettings): Place[];
  /** Where to start descents that show what the paper marks. */
  starts: Place[];
}

const shared = { criterion: 'quadratic', law: 'uniform', samples: 2000, angle: 22.5, seed: 0 } as const;

const linear: LandscapeFigure = {
  title: 'Figure 2: the landscape of a linear mixture',
  defaults: { ...shared, kernel: 'gaussian', bandwidth: 0.5 },
  map: { low: [-4, -2], high: [2, 4] },
  axes: ['a', 'b'],
  logarithmic: true,
  solutions({ angle }) {
    const slope = Math.tan((angle * Math.PI) / 180);
    return [
      [slope, -slope],
      [-1 / slope, 1 / slope],
    ];
  },
  starts: [
    [1.2, -1.5],
    [-1.2, 3.5],
  ],
};

/** The map spans one period of θ. Below λ = 0 the separating curve is not monotone, and that is where the local minima are. */
const curved: LandscapeFigure = {
  title: 'Figure 3: the landscape of a post-nonlinear mixture',
  defaults: { ...shared, kernel: 'cauchy', bandwidth: 3, distortion: 3 },
  map: { curved: true, low: [-30, -3], high: [60, 6] },
  axes: ['θ (degrees)', 'λ'],
  logarithmic: true,
  solutions: ({ angle, distortion = 0 }) => [[angle, distortion]],
  starts: [
    [45, 5],
    [-15, -1.2],
    [6, -2.3],
  ],
};

const closeUp: LandscapeFigure = {
  ...curved,
  title: 'Figure 4: near the global minimum, at a narrow bandwidth',
  defaults: { ...curved.defaults, bandwidth: 0.5, samples: 1000 },
  map: { curved: true, low: [7.5, 1], high: [37.5, 5] },
  starts: [
    [15, 4],
    [10, 1.5],
    [35, 4.5],
  ],
};

export const landscapes = { 'landscape-2': linear, 'landscape-3': curved, 'landscape-4': closeUp };

export type LandscapeName = keyof typeof landscapes;

export type LandscapeOptions = Partial<LandscapeSettings> & Pick<CallOptions, 'signal'>;

function landscapeOf(name: LandscapeName, chosen: Partial<LandscapeSettings>): Landscape {
  if (!Object.hasOwn(landscapes, name)) {
    const known = Object.keys(landscapes).join(', ');
    throw new UnblendError('bad-option', `There is no landscape "${name}". Use one of ${known}.`);
  }
  const { map, defaults } = landscapes[name];
  return { ...map, ...withDefaults(defaults, chosen) };
}

/** The criterion at the centres of a square grid over a landscape. */
export interface Survey {
  across: number[];
  up: number[];
  /** One row for each entry of `up`. Ĉ is NaN where the system is singular. */
  heights: number[][];
}

/** A million evaluations of the criterion already take minutes. */
const maxGridSize = 1000;

/** Evaluates a landscape on a grid of `size` × `size` cells, a row at a time on several workers. */
export async function survey(name: LandscapeName, size: number, options: LandscapeOptions = {}): Promise<Survey> {
  const { signal, ...chosen } = options;
  const landscape = landscapeOf(name, chosen);
  if (!Number.isInteger(size) || size < 1 || size > maxGridSize) {
    throw new UnblendError(
      'bad-option',
      `The size of the grid is ${size}, and must be a whole number from 1 to ${maxGridSize}.`,
    );
  }
  const { low, high } = landscape;
  const centres = (axis: 0 | 1): number[] =>
    Array.from({ length: size }, (_, i) => low[axis] + ((i + 0.5) * (high[axis] - low[axis])) / size);
  const grid: Survey = { across: centres(0), up: centres(1), heights: [] };
  const jobs = grid.up.map((up, row) => async (call: CallOptions) => {
    const { outputs } = await callLab('heights', { ...landscape, across: grid.across, up }, call);
    grid.heights[row] = Array.from(outputs[0]?.[0] ?? []);
  });
  await inParallel(jobs, signal);
  return grid;
}

/** Minimises the criterion from `start`, and asks the independence test about the end. */
export async function descend(name: LandscapeName, start: Place, options: LandscapeOptions = {}): Promise<Descent> {
  const { signal, ...chosen } = options;
  return (await callLab<Descent>('descend', { ...landscapeOf(name, chosen), start }, { signal })).result;
}
