// The plane in view, and its sources. It follows the work, and skips what has been overtaken.
import { computed, effect, signal } from '@preact/signals';
import { apply, type CallOptions, isImage, type Model, residual, type Signals } from '../../lib/index.ts';
import { choices } from '../viewer/choices.ts';
import { channelViewsOf } from './channel-views.ts';
import { correctedSubsample } from './corrections/corrected-samples.ts';
import { type Input, isViewable } from './input.ts';
import { type Call, watch } from './jobs.ts';
import { emptyLike, planeSize, sampleCount } from './layout.ts';
import { forLooseSamples, hasResidual } from './mixing-columns.ts';
import { currentInput, planeIndex, type Work, work } from './session.ts';
import { needsWholePlane, windowModel } from './window-model.ts';
import {
  hasLargePlanes,
  planeFitsInMemory,
  type Rectangle,
  type Resolution,
  readRectangle,
  reducedToFit,
} from './windows.ts';

export interface Separated {
  model: Model;
  sources: Signals;
  /** There is none where the model has as many sources as channels. */
  residual?: Signals;
  /** The sources of the input's subsample. */
  subsample: Signals;
}

export interface Preview {
  work: Work;
  planeIndex: number;
  plane: Signals;
  separated?: Separated;
  /** The channels as the model changes them, where those are shown in place of the sources. */
  changed?: { name: string; isRemix: boolean; channels: Signals };
  /** Where `plane` lies, if it is a part of a large picture or an overview of one. */
  window?: Placement;
}

export interface Placement {
  resolution: Resolution;
  /** The pixels that were asked for. */
  wanted: Rectangle;
  /** Those, and the margin around them that an alignment needs. */
  held: Rectangle;
}

export const preview = signal<Preview>();

/** The channel view that is shown after, or −1 for the sources. A remix is shown as soon as the user asks for one. */
export const shownView = computed(() => {
  const views = work.value ? channelViewsOf(work.value) : [];
  const chosen = choices.value?.view;
  return chosen?.among === views.length ? chosen.index : views.findIndex(({ remix }) => remix);
});

export type Operation = (model: Model, x: Signals, call: CallOptions) => Promise<Signals>;

/** A call copies its input at once, and copying this many values does not hold up the page. */
const pieceValues = 2 ** 21;

/**
 * Runs `apply` or its like a piece at a time. A picture's pieces are whole rows, which mirroring needs. Any other
 * correction would be measured anew on each piece, and leave seams, so it takes one call.
 */
export async function inPieces(operation: Operation, model: Model, x: Signals, call: CallOptions): Promise<Signals> {
  if (model.corrections?.some(({ kind }) => kind !== 'mirror')) return operation(model, x, call);
  const width = isImage(x) ? planeSize(x).width : 1;
  const [count, length] = [sampleCount(x), width * Math.ceil(pieceValues / x.channels.length / width)];
  const whole: Signals = { ...x, channels: [], channelAxis: undefined };
  for (let start = 0; start < count; start += length) {
    const channels = x.channels.map((values) => values.subarray(start, start + length));
    const mask = x.mask?.subarray(start, start + length);
    const shape = isImage(x) ? [Math.min(length, count - start) / width, width] : undefined;
    const piece = await operation(model, { ...x, channels, mask, shape, axes: undefined }, { signal: call.signal });
    Object.assign(whole, { names: piece.names, channelAxis: piece.channelAxis });
    for (const [j, values] of piece.channels.entries()) {
      whole.channels[j] ??= emptyLike(values, count);
      whole.channels[j].set(values, start);
    }
    call.onProgress?.({ stage: 'Separating', fraction: start / count });
  }
  return whole;
}

/** `subsample` is worked out once for a model, and shared by all its tiles. */
async function separate(model: Model, plane: Signals, subsample: Signals, call: CallOptions): Promise<Separated> {
  return {
    model,
    subsample,
    sources: await inPieces(apply, model, plane, call),
    residual: hasResidual(model) ? await inPieces(residual, model, plane, call) : undefined,
  };
}

/** Whether the work is seen as an overview and tiles, and not as a whole plane. */
const isTiled = ({ input, result }: Work): boolean =>
  hasLargePlanes(input) && !(result && needsWholePlane(result) && planeFitsInMemory(input));

export const isShown = ({ input }: Work): boolean => hasLargePlanes(input) || isViewable(input);

function withMargin({ left, top, width, height }: Rectangle, margin: number, within: Resolution): Rectangle {
  const [x, y] = [Math.max(left - margin, 0), Math.max(top - margin, 0)];
  const right = Math.min(left + width + margin, within.width);
  const bottom = Math.min(top + height + margin, within.height);
  return { left: x, top: y, width: right - x, height: bottom - y };
}

/** Reads a rectangle of a large picture, unless `earlier` has those very samples. */
async function unseparatedWindow(
  { work, planeIndex }: Pick<Preview, 'work' | 'planeIndex'>,
  [resolution, wanted]: [Resolution, Rectangle],
  call: CallOptions,
  earlier?: Preview,
): Promise<Preview> {
  const margin = work.result ? windowModel(work.result, resolution).margin : 0;
  const window = { resolution, wanted, held: withMargin(wanted, margin, resolution) };
  const isRead =
    earlier?.work.input === work.input &&
    earlier.planeIndex === planeIndex &&
    JSON.stringify(earlier.window) === JSON.stringify(window);
  const plane = isRead ? earlier.plane : await readRectangle(work.input, planeIndex, resolution, window.held, call);
  return { work, planeIndex, plane, window };
}

async function withSources(shown: Preview, subsample: Signals | undefined, call: CallOptions): Promise<Preview> {
  const { work, plane, window } = shown;
  if (!work.result || !subsample) return shown;
  const { model } = window ? windowModel(work.result, window.resolution) : work.result;
  const view = channelViewsOf(work)[shownView.peek()];
  return {
    ...shown,
    separated: await separate(model, plane, subsample, call),
    changed: view && {
      name: view.name,
      isRemix: !!view.remix,
      channels: await inPieces(view.compute, model, plane, call),
    },
  };
}

/** A rectangle of the large picture that `overview` shows, before and after. `earlier` may save reading it again. */
export async function previewOfWindow(
  overview: Preview,
  where: [Resolution, Rectangle],
  call: CallOptions,
  earlier?: Preview,
): Promise<Preview> {
  return withSources(await unseparatedWindow(overview, where, call, earlier), overview.separated?.subsample, call);
}

const overviewOf = (input: Input) => reducedToFit(input, { left: 0, top: 0, ...planeSize(input.description) });

async function render(shown: Work, planeIndex: number, call: Call): Promise<void> {
  const { input, result } = shown;
  let next: Preview = isTiled(shown)
    ? await unseparatedWindow({ work: shown, planeIndex }, overviewOf(input), call, preview.value)
    : { work: shown, planeIndex, plane: await input.plane(planeIndex, call) };
  try {
    const samples = await correctedSubsample(shown);
    const subsample = result && (await apply(forLooseSamples(result.model), samples, { signal: call.signal }));
    next = await withSources(next, subsample, call);
  } finally {
    if (input === work.value?.input) preview.value = next;
  }
}

/** Whether the last preview was cancelled, or failed. */
export const interrupted = signal(false);

let queue: Promise<void> = Promise.resolve();
let running: AbortController | undefined;

export function refreshPreview(): void {
  const [shown, index, view] = [work.value, planeIndex.value, shownView.value];
  const isCurrent = () => shown === work.value && index === planeIndex.value && view === shownView.value;
  interrupted.value = false;
  if (!shown || !isShown(shown)) return;
  queue = queue.then(async () => {
    if (!isCurrent()) return;
    running = new AbortController();
    const done = await watch('Separating', (call) => render(shown, index, call).then(() => true), running);
    interrupted.value = !done && isCurrent();
  });
}

/** Resolves once the previews that have been asked for so far are done. */
export const previewsDone = (): Promise<void> => queue;

// Cancelling ends a worker, so a preview is let finish unless its input has gone.
currentInput.subscribe(() => {
  running?.abort();
  preview.value = undefined;
});
effect(refreshPreview);
