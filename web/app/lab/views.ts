import type { FunctionComponent } from 'preact';
import type { ExperimentName, LandscapeName } from '../../lib/lab.ts';
import { Experiment } from './experiment.tsx';
import type { ViewProps } from './frame.tsx';
import { Geometry } from './geometry.tsx';
import { Landscape } from './landscape.tsx';
import { Faces, Mixer } from './mixer.tsx';

interface View extends ViewProps {
  name: string;
  View: FunctionComponent<ViewProps>;
}

const experiment = (id: ExperimentName, name: string, notice: string): View => ({ id, name, notice, View: Experiment });

const landscape = (id: LandscapeName, name: string, notice: string): View => ({ id, name, notice, View: Landscape });

const mixer: View = {
  id: 'mixer',
  name: 'Mixer',
  View: Mixer,
  notice: `Mix known sources, break one assumption at a time, and see which method notices. Lower M-SSE is better:
    −20 dB looks clean, and below −250 dB only rounding is left. Projection pursuit fails with noise or a
    lower purity, FastICA with correlation, and every linear method with distortion.`,
};

const pursuit: View[] = [
  {
    id: 'figure-1',
    name: 'Figure 1: the mapping',
    View: Geometry,
    notice: `Seen along the paper's direction u, the samples fill a hexagon, and nothing tells the three mixing columns from its other
    corners. Dividing each sample by its projection on u makes the sources sum to one, so that the columns become
    the corners of a triangle, where a projection finds them. Make the purest sample less pure, or add noise, and the triangle
    misses the rings.`,
  },
  experiment(
    'table-1',
    'Table I: sources',
    `The three methods that look for pure samples are exact to rounding, however many sources there are. WPSDICA does
    far better than the paper reports, because uniform sources with a few samples zeroed are independent, not
    correlated. TF fails, because white sources overlap at every time and frequency.`,
  ),
  experiment(
    'table-1-correlated',
    'Table I, correlated',
    `Here the sources share a signal, so they really are correlated. The methods that look for pure samples are
    unaffected, and WPSDICA now fails, as the paper says it should. Lower the correlation to see how little it takes.`,
  ),
  experiment(
    'figure-2',
    'Figure 2: time',
    `All five methods run on the same numerical routines here, so the differences in time are the methods' own. The paper
    found CAMNS-LP far slower than projection pursuit; solving its programs on a small working set closes most of
    that gap. Times depend on your computer, so a link cannot repeat them.`,
  ),
  experiment(
    'table-2',
    'Table II: fingerprints',
    `The prints are correlated, but each has pure pixels, so three methods are exact under every random matrix.
    WPSDICA comes close when the ridges, unlike the outlines, are independent. These prints are simulated, since the
    paper's cannot be passed on; try your own.`,
  ),
  {
    id: 'figure-3',
    name: 'Figure 3: faces',
    View: Faces,
    notice: `The paper's matrix mixes four sources; any other number is mixed at random. In the four simulated faces, no
    pixel shows one face alone, so no method is exact: look for ghosts of the other hairlines and brooches. Set the purest sample to “One is pure”, which changes
    four pixels, and three of the methods become exact.`,
  },
  experiment(
    'table-3',
    'Table III: faces',
    `Without pure pixels, the error of PP and ATGP-FIPPI is set by how nearly pure the purest ones are, so the
    paper's −30 dB belongs to its own faces; these are simulated. CAMNS-LP needs only pixels where one face is dark,
    and WPSDICA only independent fine detail, so both do better. Change the purest sample to see which errors follow it.`,
  ),
  experiment(
    'figure-4',
    'Figure 4: noise',
    `The paper's three methods rest on single samples, which noise moves. Unblend's default, auto, fits many.
    The paper's SNR is 10·log₁₀ of a ratio of norms, so its 20 dB is the usual 40 dB. Crosstalk is
    the error when the fitted model is applied to the mixture without its noise. Runs with no answer are left out of the means.`,
  ),
];

const dependence: View[] = [
  experiment(
    'bandwidth',
    'Figure 1: bandwidth',
    `Two uniform sources are rotated, which leaves them uncorrelated but dependent. A wider kernel always narrows the
    interval of Q̂, but beyond some width Q̂ measures little but correlation, and the test loses its power. The Cauchy
    kernel is the narrower of the two, so its best bandwidth is larger.`,
  ),
  experiment(
    'bias',
    'Bias of Î and Ĉ',
    `The outputs here are the independent sources themselves, so both true values are known. At a fixed bandwidth the
    bias of Î vanishes as N grows, because smoothing affects the joint and the marginal entropies alike. That of Ĉ
    stays, and shrinks only with the bandwidth.`,
  ),
  landscape(
    'landscape-2',
    'Figure 2: linear',
    `The outputs are X₁ + aX₂ and bX₁ + X₂, for sources rotated by π/8. The two minima, at (0.414, −0.414) and
    (−2.414, 2.414), are the same solution with the outputs swapped, and the ridge between them is where the outputs
    coincide. Click anywhere to start a descent.`,
  ),
  landscape(
    'landscape-3',
    'Figure 3: nonlinear',
    `One channel is now distorted, and the separating system undoes it with x + λx|x| before it rotates back by θ.
    Below λ = 0 that curve is not monotone, and descents there end in local minima, which the independence test tells from
    the global one without knowing the sources. Click anywhere to start another.`,
  ),
  landscape(
    'landscape-4',
    'Figure 4: close up',
    `This is Figure 3 around its global minimum, with a narrow kernel and a logarithmic scale. A narrow kernel
    resolves single samples, so the criterion is rougher and its minimum shallower. Set the bandwidth to 0.2, and
    descents end in small local minima that the test often cannot tell from the true one.`,
  ),
];

export const groups = [
  { name: 'Your own experiment', views: [mixer] },
  { name: 'Projection pursuit (Yang, Xiang, Rong and Xie)', views: pursuit },
  { name: 'Quadratic dependence (Achard, Jutten and Pham)', views: dependence },
];
