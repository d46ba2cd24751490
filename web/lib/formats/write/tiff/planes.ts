// What the writers of TIFF and OME-TIFF ask of a Source.
import type { TypedArray } from '../../../signals.ts';
import type { Dimension } from '../../data/metadata.ts';
import { type Block, concatenate, type Source } from '../../data/source.ts';
import { offsetOf, stridesOf } from '../../data/stack.ts';
import { cannotWrite } from '../blocks.ts';

/** A hyperstack has time as its slowest axis. This gives the leading axes in that order, and the planes to match. */
export function timeFirst(source: Source): { stack: Dimension[]; ordered: Source } {
  const { axes, shape } = source.description;
  const strides = stridesOf(shape.slice(0, -2));
  const given = strides.map((stride, i) => ({ axis: axes[i] as Dimension, length: shape[i] as number, stride }));
  const sorted = given.toSorted((a, b) => Number(b.axis.name === 'time') - Number(a.axis.name === 'time'));
  const stack = sorted.map(({ axis, length }) => ({ ...axis, length }));
  if (sorted[0] === given[0]) return { stack, ordered: source };
  const read: Source['read'] = async (region) => {
    const blocks: Block[] = [];
    for (let p = 0; p < region.planes; p++) {
      blocks.push(await source.read({ ...region, plane: offsetOf(region.plane + p, sorted), planes: 1 }));
    }
    return concatenate(blocks);
  };
  return { stack, ordered: { ...source, read } };
}

/** Refuses double-precision values that single precision would turn into infinities. */
function checkRange(channel: TypedArray): void {
  if (!(channel instanceof Float64Array)) return;
  let peak = 0;
  for (let t = 0; t < channel.length; t++) {
    const size = Math.abs(channel[t] as number);
    if (size > peak && size !== Infinity) peak = size;
  }
  if (Math.fround(peak) === Infinity) {
    cannotWrite(`TIFF is written in single precision, which cannot hold ${peak}. Write npy or ENVI.`);
  }
}

/** The same Source, whose reads fail on values that single precision cannot hold. */
export function inSinglePrecision(source: Source): Source {
  const read: Source['read'] = async (region) => {
    const block = await source.read(region);
    block.channels.forEach(checkRange);
    return block;
  };
  return { ...source, read };
}
