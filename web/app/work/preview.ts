// The plane in view, and its sources. It follows the work, and skips what has been overtaken.
import { effect, signal } from '@preact/signals';
import { apply, isImage, type Model, residual, type Signals } from '../../lib/index.ts';
import { isViewable } from './input.ts';
import { type Call, watch } from './jobs.ts';
import { emptyLike, planeSize, sampleCount } from './layout.ts';
import { forLooseSamples, hasResidual } from './mixing-columns.ts';
import { currentInput, planeIndex, type Work, work } from './session.ts';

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
  plane: Signals;
  separated?: Separated;
}

export const preview = signal<Preview>();

/** A call copies its input at once, and copying this many values does not hold up the page. */
const pieceValues = 2 ** 21;

/** Runs `apply` or its like a piece at a time. A picture's pieces are whole rows, which mirroring needs. */
export async function inPieces(operation: typeof apply, model: Model, x: Signals, call: Call): Promise<Signals> {
  const width = isImage(x) ? planeSize(x).width : 1;
  const [count, length] = [sampleCount(x), width * Math.ceil(pieceValues / x.channels.length / width)];
  const whole: Signals = { ...x, channels: [], channelAxis: undefined };
  for (let start = 0; start < count; start += length) {
    const channels = x.channels.map((values) => values.subarray(start, start + length));
    const mask = x.mask?.subarray(start, start + length);
    const shape = isImage(x) ? [Math.min(length, count - start) / width, width] : undefined;
    const piece = await operation(model, { ...x, channels, mask, shape, axes: undefined }, { signal: call.signal });
    whole.names = piece.names;
    for (const [j, values] of piece.channels.entries()) {
      whole.channels[j] ??= emptyLike(values, count);
      whole.channels[j].set(values, start);
    }
    call.onProgress({ stage: 'Separating', fraction: start / count });
  }
  return whole;
}

async function separate(model: Model, { input }: Work, plane: Signals, call: Call): Promise<Separated> {
  return {
    model,
    subsample: await apply(forLooseSamples(model), input.subsample, { signal: call.signal }),
    sources: await inPieces(apply, model, plane, call),
    residual: hasResidual(model) ? await inPieces(residual, model, plane, call) : undefined,
  };
}

async function render(shown: Work, index: number, call: Call): Promise<void> {
  const plane = await shown.input.plane(index, call);
  let separated: Separated | undefined;
  try {
    separated = shown.result && (await separate(shown.result.model, shown, plane, call));
  } finally {
    if (shown.input === work.value?.input) preview.value = { work: shown, plane, separated };
  }
}

/** Whether the last preview was cancelled, or failed. */
export const interrupted = signal(false);

let queue: Promise<void> = Promise.resolve();
let running: AbortController | undefined;

export function refreshPreview(): void {
  const [shown, index] = [work.value, planeIndex.value];
  const isCurrent = () => shown === work.value && index === planeIndex.value;
  interrupted.value = false;
  if (!shown || !isViewable(shown.input)) return;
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
