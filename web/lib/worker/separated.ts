import { type Application, orderOf, remixedLabels, withPlannedCorrections } from '../application.ts';
import { type Block, type Description, geometryOf, type Region, type Source } from '../formats/data/source.ts';
import { sampleRateOf } from '../formats/data/units.ts';
import type { Model, Piecewise } from '../generated/types.ts';
import { type Input, toInput } from '../input.ts';
import { outputNames } from '../output-names.ts';
import { isImage } from '../signals.ts';
import { compute } from './helpers.ts';
import { cropped } from './regions.ts';

/** The rows on which shifts are measured: `ShiftWindow` in algo/align. */
const shiftWindow = 1024;

/** The part of `mixed` that the model's corrections are measured on. One row shows whether the model suits the data. */
function measuredRegion(mixed: Source, { corrections = [] }: Model): Region {
  const { planes, height } = geometryOf(mixed.description);
  const needs = corrections.map((correction) => {
    if ('along' in correction && correction.along === 'samples') return height;
    if (correction.kind === 'dark-frame' || correction.kind === 'flat-field') return height;
    if (correction.kind === 'align' && correction.motion === 'homography') return height;
    return correction.kind === 'align' || correction.kind === 'align-leaks' ? shiftWindow : 1;
  });
  const rows = Math.min(height, Math.max(1, ...needs));
  return { plane: Math.floor(planes / 2), planes: 1, top: Math.floor((height - rows) / 2), rows };
}

/** `region` with the further rows that the plan asks for. */
function widened(region: Region, { margin, step }: Piecewise, height: number): Region {
  if (margin < 0) return { ...region, top: 0, rows: height };
  const top = step * Math.floor(Math.max(0, region.top - margin) / step);
  return { ...region, top, rows: Math.min(height, region.top + region.rows + margin) - top };
}

/** Describes what `application`, whose models have been checked, makes of `mixed`. */
function describeOutput(mixed: Description, application: Application): Description {
  const { shape, axes, metadata } = mixed;
  if (application.operation === 'remix') {
    const as: Model | undefined = application.as && JSON.parse(application.as);
    return {
      channelCount: as?.mixing.length ?? mixed.channelCount,
      shape,
      axes,
      metadata,
      ...remixedLabels(mixed, as),
    };
  }
  const model: Model = JSON.parse(application.model);
  const channelCount = (model.mixing[0]?.length ?? 0) + (model.carried?.length ?? 0);
  return { channelCount, shape, axes, metadata, names: outputNames(model) };
}

/** What `application` makes of `mixed`. It is computed as it is read, in up to `lanes` regions at a time. */
export async function separated(mixed: Source, application: Application, lanes: number): Promise<Source> {
  const { shape, names, channelAxis, metadata, channelCount } = mixed.description;
  const { height, width } = geometryOf(mixed.description);
  const sampleRate = sampleRateOf(mixed.description);

  async function inputOf(region: Region): Promise<Input> {
    const input = toInput({ ...(await mixed.read(region)), names, channelAxis, metadata });
    const image = isImage(mixed.description);
    const layout = [...(shape.length > 1 ? [region.planes] : []), region.rows, ...(image ? [width] : [])];
    return { ...input, description: { ...input.description, shape: layout, image, sampleRate } };
  }

  await compute('check', application.model, []);
  if (application.as) await compute('check', application.as, []);
  const measuredInput = await inputOf(measuredRegion(mixed, JSON.parse(application.model)));
  const { result: plan } = await compute<Piecewise>('plan', application.model, [measuredInput]);
  const { operation, request } = orderOf(withPlannedCorrections(application, plan));
  // A remix takes the sources back through the alignment, and so reaches as far again.
  if (operation === 'remix') plan.margin *= 2;

  async function applied(region: Region): Promise<Block> {
    const input = await inputOf(region);
    return { channels: (await compute(operation, request, [input])).outputs.flat(), mask: input.mask };
  }

  // Where a correction needs a whole plane, its pieces share one result.
  let latest: { key: string; block: Promise<Block> } | undefined;
  const read: Source['read'] = async (region) => {
    const outer = widened(region, plan, height);
    if (outer.rows === region.rows) return applied(region);
    const key = [outer.plane, outer.planes, outer.top, outer.rows].join();
    if (latest?.key !== key) latest = { key, block: applied(outer) };
    return cropped(await latest.block, outer, region, width);
  };
  return { description: describeOutput(mixed.description, application), inputChannels: channelCount, lanes, read };
}
