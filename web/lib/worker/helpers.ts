// What a files worker has other workers do, through the services of its job in ../files.ts.
import { moving } from '../buffers.ts';
import type { Input } from '../input.ts';
import { asParcel } from '../parcel.ts';
import type { Order, Reply } from './engine.ts';
import { host } from './host.ts';

/** Runs an operation of the Go module in a compute worker, to which the inputs' channels are given away. */
export function compute<Result>(operation: string, request: string, inputs: Input[]): Promise<Reply<Result>> {
  const order: Order = { operation, request, inputs: inputs.map(asParcel) };
  const channels = inputs.flatMap((input) => input.channels);
  return host.service('compute', moving(order, channels)) as Promise<Reply<Result>>;
}
