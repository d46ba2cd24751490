import { geometryOf, type Source } from '../formats/data/source.ts';
import type { Model } from '../generated/types.ts';
import { toInput } from '../input.ts';
import { isImage } from '../signals.ts';
import { callModule } from './engine.ts';

/** The sources of `mixed` under a model, which is JSON. They are computed as they are read. */
export async function separated(mixed: Source, model: string): Promise<Source> {
  const { shape, axes, names, channelAxis, metadata, channelCount } = mixed.description;
  const { width } = geometryOf(mixed.description);
  // Calls of the module must not overlap, and reads may.
  let queue: Promise<unknown> = Promise.resolve();
  const read: Source['read'] = async (region) => {
    const block = await mixed.read(region);
    // A region holds whole rows, which is all that mirroring needs.
    const layout = isImage(mixed.description) ? { shape: [region.planes * region.rows, width] } : {};
    const input = toInput({ ...block, ...layout, names, channelAxis, metadata });
    const reply = queue.then(() => callModule('apply', model, [input]));
    queue = reply.then(
      () => {},
      () => {},
    );
    return { channels: (await reply).outputs.flat(), mask: block.mask };
  };
  // One row shows whether the model suits the data, before anything is written.
  const { channels } = await read({ plane: 0, planes: 1, top: 0, rows: 1 });
  const { sources } = JSON.parse(model) as Model;
  const description = { channelCount: channels.length, shape, axes, names: sources, metadata };
  return { description, inputChannels: channelCount, read };
}
