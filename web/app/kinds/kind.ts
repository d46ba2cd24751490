// What the page needs to know about a kind of data. Each kind is one file in this folder, and one row of index.ts.
import type { Correction, Model, OutputFormat } from '../../lib/index.ts';
import type { Script } from '../export/stain-scripts.ts';
import type { Panel } from '../viewer/paint.ts';
import type { Display } from '../viewer/panels.ts';
import type { Input } from '../work/input.ts';
import type { Preview, Separated } from '../work/preview.ts';

/** How a kind of picture is shown. */
export interface PictureView {
  type: 'pictures';
  /** Whether the viewer starts with one divided pane, or with every pane side by side. */
  startsWith: 'compare' | 'all';
  /** What the user clicks on to pick white. */
  blank: string;
  hasEqualContrast: boolean;
  /** Whether one of two pictures may need mirroring. */
  hasMirroring: boolean;
  /** Whether the main download is the pictures as shown, and not the sources' amounts. */
  downloadsAsShown: boolean;
  before(preview: Preview, display: Display): Panel[];
  after(preview: Preview, separated: Separated, display: Display): Panel[];
}

/** How a kind of table or recording is shown. */
export interface TraceView {
  type: 'traces';
  /** Whether the traces share one plot. */
  overlaid: boolean;
  /** Whether the samples follow each other in time, so that they have a rate. */
  hasSampleRate: boolean;
}

/** How the mixing matrix is presented. */
export interface MixingView {
  title: string;
  meaning: string;
  /** What the matrix is called among the exports. */
  exportName: string;
  /** What one channel is called on the axis of a plot. */
  channel: string;
  /** Whether the entries are leaks, which are given in percent. */
  asLeaks: boolean;
  /** Whether a plot marks each entry, because the channels are separate things and not a continuous range. */
  marksEntries: boolean;
}

export type Formats = [OutputFormat, ...OutputFormat[]];

/** Something that the user may know beforehand, besides a control. Each has its own controls under “Result”. */
export type Prior = 'unstained-control' | 'stain-presets' | 'spectral-library' | 'table-constraints';

/** How the channels are put back together. */
export interface RemixView {
  /** What that is good for. */
  purpose: string;
  /** Whether they may take another model's colours, as in stain normalisation. */
  normalises: boolean;
  /** Whether this is what many users come for, so that it stands right under the viewer. */
  isMainJob: boolean;
  /** A few words that help to tell what a source is, from its column of the mixing. */
  hint?(input: Input, column: number[]): string;
}

export interface KindBehaviour {
  /** What choosing this kind says about the data. */
  meaning: string;
  view: PictureView | TraceView;
  mixing(model: Model): MixingView;
  /** The plot that shows whether a separation is good. */
  check: 'cone' | 'independence';
  /** The label of the button that adds a control, or null if a source of this kind cannot be recorded alone. */
  addControl: string | null;
  /** The label of the button that adds recordings to the fit, or null if no two share a mixing. */
  addRecordings: string | null;
  priors: Prior[];
  /** The corrections that can be chosen. */
  corrections: Correction['kind'][];
  /** Whether ranges of wavelengths, or of another axis, can be left out. */
  leavesOutRanges: boolean;
  /** Whether the result is judged by its lack of fit, as is the custom in curve resolution. */
  statesLackOfFit: boolean;
  /** It is null where the sources themselves are all that anyone wants. */
  remix: RemixView | null;
  /** Whether the number of sources is usually in question, so that the evidence for it starts in view. */
  explainsCount: boolean;
  /** Whether a source takes the colour, levels and visibility that the user gives its own channel. */
  sourcesFollowChannels?: boolean;
  /** The formats that suit the sources, with the likeliest first. */
  formats(input: Input): Formats;
  /** Scripts that repeat the separation in other programs. */
  scripts(input: Input, model: Model): Script[];
  /** Names for the sources that the library has only numbered. */
  suggestNames(model: Model): (string | undefined)[];
  /** The CSS colour that stands for a source, beside its name and in plots. */
  swatch(model: Model, source: number): string;
}
