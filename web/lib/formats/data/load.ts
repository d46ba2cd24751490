// Brings samples of a Source into memory: all of them, some planes, or a window of one.
import { UnblendError } from '../../errors.ts';
import { maxValues } from '../../input.ts';
import { isImage, type Signals } from '../../signals.ts';
import type { PlaneOptions } from '../options.ts';
import {
  type Block,
  type Description,
  geometryOf,
  isFloat,
  oneAhead,
  paste,
  regionsCovering,
  type Source,
} from './source.ts';
import { readWindow } from './window.ts';

export type OnFraction = (fraction: number) => void;

/** About the values, over all channels, that are read at once. */
const batchValues = 2 ** 22;
/** A plane of up to this many values that needs no unpacking is read whole, which saves copying it together. */
const mostWholePlaneValues = 2 ** 26;
/** However small a plane is, reading it costs as much as this many values. */
const planeCost = 1024;

/** The rows that are read at once: whole bands, or whole planes. */
function batchRowsOf({ description, bandRows }: Source): number {
  const { height, width } = geometryOf(description);
  const rowValues = Math.max(width * description.channelCount, planeCost / height);
  const unit = bandRows ?? (height * rowValues <= mostWholePlaneValues ? height : 1);
  return unit * Math.ceil(batchValues / rowValues / unit);
}

/** Adds the samples that are NaN to the mask. A channel of nothing else says nothing about any one sample. */
function maskNaN({ channels, mask }: Block): Uint8Array | undefined {
  for (const channel of channels.filter(isFloat)) {
    if (!channel.includes(Number.NaN) || channel.every(Number.isNaN)) continue;
    mask ??= new Uint8Array(channel.length).fill(1);
    for (let t = 0; t < channel.length; t++) if (Number.isNaN(channel[t])) mask[t] = 0;
  }
  return mask?.includes(0) ? mask : undefined;
}

export function signalsOf({ channelCount: _, ...description }: Description, block: Block): Signals {
  const entries = Object.entries({ ...description, mask: maskNaN(block) });
  return { channels: block.channels, ...Object.fromEntries(entries.filter(([, value]) => value !== undefined)) };
}

/** The description of `planes` planes, or of one with no leading axis. */
function describePlanes(description: Description, planes: number | undefined): Description {
  const kept = isImage(description) ? -2 : -1;
  const [shape, axes] = [description.shape.slice(kept), description.axes.slice(kept)];
  if (planes === undefined) return { ...description, shape, axes };
  return { ...description, shape: [planes, ...shape], axes: [{ name: 'plane' }, ...axes] };
}

export async function readPlanes(source: Source, which: PlaneOptions, report: OnFraction): Promise<Signals> {
  const { planes: available, height, width } = geometryOf(source.description);
  const all = which.plane === undefined && which.planes === undefined;
  const { plane: first = 0, planes = all ? available : 1 } = which;
  if (first + planes > available) {
    throw new UnblendError(
      'bad-option',
      `There is no plane ${first + planes - 1}: they run from 0 to ${available - 1}.`,
    );
  }
  if (which.window || which.step) {
    const { description, block } = await readWindow(source, which, report);
    return signalsOf(description, block);
  }
  const planeValues = height * width * source.description.channelCount;
  if (planes * planeValues > maxValues) {
    throw new UnblendError(
      'too-large',
      `The input has ${planes * planeValues} values, and the limit in memory is ${maxValues}. Use open, fit and write.`,
    );
  }
  const regions = regionsCovering(first, planes, height, batchRowsOf(source));
  let whole: Block = { channels: [] };
  let [done, start] = [0, 0];
  for await (const block of oneAhead(regions, source.read, source.lanes)) {
    if (regions.length === 1) whole = block;
    else paste(whole, planes * height * width, block, start);
    start += block.channels[0]?.length ?? 0;
    report(++done / regions.length);
  }
  return signalsOf(all ? source.description : describePlanes(source.description, which.planes), whole);
}
