// The values of an HDF5 dataset: in its header, in one piece, or in chunks that may be compressed.
import { sizeOf } from '../../../signals.ts';
import { checkWithin, inMemory } from '../../bytes/bytes.ts';
import { type NumberType, toNumbers } from '../../bytes/numbers.ts';
import { damaged, unsupported } from '../../bytes/refusals.ts';
import { deflateRatio } from '../../codecs/inflate.ts';
import type { StoredArray } from '../../data/array.ts';
import { chunkedNumbers } from '../../data/chunked.ts';
import { numbersIn } from '../../data/strided.ts';
import { chunksOf } from './chunks.ts';
import { type Fields, nowhere, repackAdvice } from './fields.ts';
import { filtersOf } from './filters.ts';
import { type Hdf5Object, type StoredType, spaceIn, typeIn } from './objects.ts';

export interface Dataset {
  object: Hdf5Object;
  shape: number[];
  type: StoredType;
}

type Values = Pick<StoredArray, 'read' | 'chunkShape'>;

const layouts = { compact: 0, contiguous: 1, chunked: 2 };
/** The flag by which a fill message of version 3 says that it has a value. Earlier versions have a byte for that. */
const fillIsDefined = 32;

/** Nothing for a group. */
export function datasetOf(object: Hdf5Object | undefined): Dataset | undefined {
  const [space, type] = [object?.message('space'), object?.message('type')];
  return object && space && type && { object, shape: spaceIn(space).shape, type: typeIn(type) };
}

/** The value of what was never written. */
export function fillOf({ object, type }: Dataset): number {
  const fields = object.message('fill');
  if (!fields || !type.number) return 0;
  const isDefined = fields.number(1) < 3 ? fields.skip(2).number(1) : fields.number(1) & fillIsDefined;
  if (!isDefined || fields.number(4) !== type.size) return 0;
  return toNumbers(fields.take(type.size).slice(), type.number, type.littleEndian)[0] as number;
}

async function chunkedValues(dataset: Dataset, number: NumberType, version: number, layout: Fields): Promise<Values> {
  const { object, shape, type } = dataset;
  const applied = [...filtersOf(object).entries()];
  const { most } = spaceIn(object.message('space') as Fields);
  const { chunkShape, find } = await chunksOf(object.file, version, layout, most);
  if (Math.max(sizeOf(shape), sizeOf(chunkShape)) * type.size > object.file.size * deflateRatio) {
    damaged(`it is too short for ${shape.join(' × ')} values`);
  }
  const chunkBytes = sizeOf(chunkShape) * type.size;
  const chunkAt = async (place: number[]) => {
    const chunk = await find(place);
    if (!chunk) return undefined;
    const { address, length = chunkBytes, skipped = 0 } = chunk;
    let bytes = await object.file.read(address, length);
    for (const [i, undo] of applied.toReversed()) {
      if (!(skipped & (1 << i))) bytes = await undo(bytes, chunkBytes, type.size);
    }
    return toNumbers(bytes, number, type.littleEndian);
  };
  const read = chunkedNumbers({ shape, chunkShape, type: number, fill: fillOf(dataset), chunkAt });
  return applied.length > 0 ? { read, chunkShape } : { read };
}

export async function valuesOf(dataset: Dataset): Promise<Values> {
  const { object, shape, type } = dataset;
  const number = type.number ?? unsupported('its array holds complex numbers or records. Save one real part of it');
  const layout = object.message('layout') ?? damaged('one of its arrays has no values');
  const [version = 0, kind] = layout.numbers(2, 1);
  if (version < 3) unsupported(`it is an HDF5 file of version 1.6 or older. ${repackAdvice}`);
  if (object.message('externalFiles') || !Object.values(layouts).includes(kind as number)) {
    unsupported(`its array is virtual, or lies in other files. ${repackAdvice}`);
  }
  if (kind === layouts.chunked) return chunkedValues(dataset, number, version, layout);
  if (kind === layouts.compact) {
    return {
      read: numbersIn(inMemory('', layout.take(layout.number(2))), 0, sizeOf(shape), number, type.littleEndian),
    };
  }
  const [address = 0, size = 0] = layout.numbers(2);
  if (address === nowhere) unsupported('its array was never written');
  checkWithin({ size }, 0, sizeOf(shape) * type.size);
  return { read: numbersIn(object.file, address, sizeOf(shape), number, type.littleEndian) };
}

export const allValuesOf = async (dataset: Dataset): Promise<Float64Array> =>
  Float64Array.from(await (await valuesOf(dataset)).read(0, sizeOf(dataset.shape)));
