// The plane in view, and its sources. It follows the work, and skips what has been overtaken.
import { effect, signal } from '@preact/signals';
import { apply, type Model, residual, type Signals } from '../../lib/index.ts';
import { isViewable } from './input.ts';
import { type Call, watch } from './jobs.ts';
import { emptyLike, sampleCount } from './layout.ts';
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

/** Runs `apply` or `residual` a piece at a time. */
export async function inPieces(operation: typeof apply, model: Model, x: Signals, call: Call): Promise<Signals> {
  const [count, length] = [sampleCount(x), Math.ceil(pieceValues / x.channels.length)];
  const whole: Signals = { ...x, channels: [], channelAxis: undefined };
  for (let start = 0; start < count; start += length) {
    const channels = x.channels.map((values) => values.subarray(start, start + length));
    const mask = x.mask?.subarray(start, start + length);
    const piece = await operation(
      model,
      { channels, mask, names: x.names, metadata: x.metadata },
      { signal: call.signal },
    );
    whole.names = piece.names;
    for (const [j, values] of piece.channels.entries()) {
      whole.channels[j] ??= emptyLike(values, count);
      whole.channels[j].set(values, start);
    }
    call.onProgress({ stage: 'Separating', fraction: start / count });
  }
  return whole;
}

export const hasResidual = ({ mixing }: Model): boolean => mixing.length > (mixing[0]?.length ?? 0);

async function separate(model: Model, { input }: Work, plane: Signals, call: Call): Promise<Separated> {
  return {
    model,
    subsample: await apply(model, input.subsample, { signal: call.signal }),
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

// Cancelling ends a worker, so a preview is let finish unless its input has gone.
currentInput.subscribe(() => {
  running?.abort();
  preview.value = undefined;
});
effect(refreshPreview);
