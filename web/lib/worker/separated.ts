import { type Block, concatenate, geometryOf, type Region, type Source } from '../formats/data/source.ts';
import { sampleRateOf } from '../formats/data/units.ts';
import type { Model, Piecewise } from '../generated/types.ts';
import { type Input, toInput } from '../input.ts';
import { isImage } from '../signals.ts';
import { callModule, type Reply } from './engine.ts';

/** The rows on which shifts are measured: `ShiftWindow` in algo/align. */
const shiftWindow = 1024;

/** The part of `mixed` that the model's corrections are measured on. One row shows whether the model suits the data. */
function measuredRegion(mixed: Source, { corrections = [] }: Model): Region {
  const { planes, height } = geometryOf(mixed.description);
  const needs = corrections.map((correction) => {
    if (correction.kind === 'baseline') return correction.along === 'samples' ? height : 1;
    if (correction.kind === 'align' && correction.motion === 'homography') return height;
    return correction.kind === 'align' || correction.kind === 'align-leaks' ? shiftWindow : 1;
  });
  const rows = Math.min(height, Math.max(1, ...needs));
  return { plane: Math.floor(planes / 2), planes: 1, top: Math.floor((height - rows) / 2), rows };
}

/** `region` with `margin` more rows on either side, or with all of its planes' rows if that is negative. */
function widened(region: Region, margin: number, height: number): Region {
  if (margin < 0) return { ...region, top: 0, rows: height };
  const top = Math.max(0, region.top - margin);
  return { ...region, top, rows: Math.min(height, region.top + region.rows + margin) - top };
}

/** A copy of the part `inner` of a block that holds `outer`, of the same planes. */
function cropped({ channels, mask }: Block, outer: Region, inner: Region, width: number): Block {
  const planes = Array.from({ length: inner.planes }, (_, plane) => {
    const start = (plane * outer.rows + inner.top - outer.top) * width;
    const end = start + inner.rows * width;
    return { channels: channels.map((channel) => channel.slice(start, end)), mask: mask?.slice(start, end) };
  });
  return concatenate(planes);
}

/** The sources of `mixed` under a model, which is JSON. They are computed as they are read. */
export async function separated(mixed: Source, json: string): Promise<Source> {
  const { shape, axes, names, channelAxis, metadata, channelCount } = mixed.description;
  const { height, width } = geometryOf(mixed.description);
  const sampleRate = sampleRateOf(mixed.description);

  async function inputOf(region: Region): Promise<Input> {
    const input = toInput({ ...(await mixed.read(region)), names, channelAxis, metadata });
    const image = isImage(mixed.description);
    const layout = [...(shape.length > 1 ? [region.planes] : []), region.rows, ...(image ? [width] : [])];
    return { ...input, description: { ...input.description, shape: layout, image, sampleRate } };
  }

  // Calls of the module must not overlap, and reads may.
  let queue: Promise<unknown> = Promise.resolve();
  function inTurn<Result>(operation: string, request: string, inputs: Input[]): Promise<Reply<Result>> {
    const reply = queue.then(() => callModule<Result>(operation, request, inputs));
    queue = reply.then(
      () => {},
      () => {},
    );
    return reply;
  }

  await inTurn('check', json, []);
  const model = JSON.parse(json) as Model;
  const { result: plan } = await inTurn<Piecewise>('plan', json, [await inputOf(measuredRegion(mixed, model))]);
  const measured = JSON.stringify({ ...model, corrections: plan.corrections });

  async function applied(region: Region): Promise<Block> {
    const input = await inputOf(region);
    return { channels: (await inTurn('apply', measured, [input])).outputs.flat(), mask: input.mask };
  }

  // Where a correction needs a whole plane, its pieces share one result.
  let latest: { key: string; block: Promise<Block> } | undefined;
  const read: Source['read'] = async (region) => {
    const outer = widened(region, plan.margin, height);
    if (outer.rows === region.rows) return applied(region);
    const key = [outer.plane, outer.planes, outer.top, outer.rows].join();
    if (latest?.key !== key) latest = { key, block: applied(outer) };
    return cropped(await latest.block, outer, region, width);
  };
  const description = { channelCount: model.mixing[0]?.length ?? 0, shape, axes, names: model.sources, metadata };
  return { description, inputChannels: channelCount, read };
}
