// Applying a model to samples in memory, shared between the workers.
import { type Application, orderOf, withPlannedCorrections } from './application.ts';
import { workerLimit } from './assets.ts';
import { release } from './buffers.ts';
import { type CallOptions, checkCallOptions } from './call-options.ts';
import { send } from './client.ts';
import { coded } from './errors.ts';
import { type Block, paste } from './formats/data/source.ts';
import type { Piecewise, Progress } from './generated/types.ts';
import { inLanes } from './lanes.ts';
import { type Parcel, piecesOf } from './parcel.ts';
import type { TypedArray } from './signals.ts';
import type { Output } from './worker/exchange.ts';

async function inPieces(application: Application, parcel: Parcel, options: CallOptions): Promise<TypedArray[]> {
  const { signal, onProgress } = options;
  const pieces = piecesOf(parcel);
  const fractions = pieces.map(() => 0);
  const whole: Block = { channels: [] };
  // The arrays of a finished piece take the next one's result, since fresh memory is slow to allocate.
  const spare: Output[] = [];
  let ended = false;
  try {
    await inLanes(pieces, workerLimit(), async (piece, i) => {
      const tell = ({ stage, fraction }: Progress): void => {
        fractions[i] = fraction;
        if (!ended) onProgress?.({ stage, fraction: fractions.reduce((sum, each) => sum + each) / pieces.length });
      };
      const order = { ...orderOf(application), inputs: [piece], room: spare.pop() };
      const channels = (await send(order, { signal, onProgress: onProgress && tell })).outputs.flat();
      paste(whole, parcel.count, { channels }, i * (parcel.pieceLength ?? 0));
      spare.push(channels);
    });
  } catch (cause) {
    throw coded(cause, 'too-large', 'The result does not fit in memory. Use open, fit and write');
  } finally {
    ended = true;
    release(spare.flat());
  }
  return whole.channels;
}

/** The channels that `application` makes of `parcel`. They are the same however many workers there are. */
export async function applyTo(parcel: Parcel, application: Application, options: CallOptions): Promise<TypedArray[]> {
  const { signal } = checkCallOptions(options);
  const inOneWorker = async (whole: Parcel, what: Application): Promise<TypedArray[]> =>
    (await send({ ...orderOf(what), inputs: [whole] }, options)).outputs.flat();
  if (!parcel.pieceLength) return inOneWorker(parcel, application);
  // One piece may be unlike the rest, so the model is checked, and its corrections are measured, on the whole input.
  const order = { operation: 'plan', request: application.model, inputs: [parcel], lent: true };
  const { result: plan, inputs } = await send<Piecewise>(order, { signal });
  const [whole, planned] = [inputs[0] as Parcel, withPlannedCorrections(application, plan)];
  const rowsStandAlone = plan.margin === 0 && plan.step === 1;
  return rowsStandAlone ? inPieces(planned, whole, options) : inOneWorker(whole, planned);
}
