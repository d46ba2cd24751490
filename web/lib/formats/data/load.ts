// Brings samples of a Source into memory: all of them, some planes, or a window of one.
import { UnblendError } from '../../errors.ts';
import { maxValues } from '../../input.ts';
import { isImage, type Signals } from '../../signals.ts';
import type { PlaneOptions } from '../options.ts';
import { type Block, type Description, geometryOf, isFloat, oneAhead, paste, type Source } from './source.ts';
import { readWindow } from './window.ts';

export type OnFraction = (fraction: number) => void;

/** The values, over all channels, that are read at once where there are several planes. */
const batchValues = 2 ** 23;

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
  const batch = Math.max(1, Math.floor(batchValues / Math.max(planeValues, 1024)));
  const starts = Array.from({ length: Math.ceil(planes / batch) }, (_, i) => i * batch);
  const read = (start: number): Promise<Block> =>
    source.read({ plane: first + start, planes: Math.min(batch, planes - start), top: 0, rows: height });
  let whole: Block = { channels: [] };
  let done = 0;
  for await (const block of oneAhead(starts, read)) {
    if (starts.length === 1) whole = block;
    else paste(whole, planes * height * width, block, done * batch * height * width);
    report(++done / starts.length);
  }
  return signalsOf(all ? source.description : describePlanes(source.description, which.planes), whole);
}
