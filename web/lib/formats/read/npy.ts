// NumPy's npy, versions 1 to 3.
import { sizeOf } from '../../signals.ts';
import { type Bytes, readHead, signatureOf, textOf, viewOf } from '../bytes/bytes.ts';
import { isNumberType, type NumberType, widthOf } from '../bytes/numbers.ts';
import { damaged, unsupported } from '../bytes/refusals.ts';
import { type StoredArray, stackOfArray } from '../data/array.ts';
import { readAxesRecord } from '../data/axes-record.ts';
import type { Dimension } from '../data/metadata.ts';
import type { Context, Stack } from '../data/stack.ts';
import { numbersIn } from '../data/strided.ts';

export interface NpyHeader {
  /** Such as '<f4'. It is empty for records. */
  dtype: string;
  shape: number[];
  firstFastest: boolean;
  /** Where the values start. */
  start: number;
}

const magic = '\x93NUMPY';
/** The header's length follows the magic string and two bytes for the version. It has two bytes in version 1, and later four. */
const lengthPlace = magic.length + 2;
/** No record of axes that Unblend appends is longer than this. */
const longestRecord = 2 ** 20;

/** Reads the header, which is a Python dictionary, out of the first bytes of an npy file. */
export function npyHeaderOf(head: Uint8Array): NpyHeader {
  if (signatureOf(head, 0, magic.length) !== magic) damaged('an array in it has no npy signature');
  const view = viewOf(head);
  const version = view.getUint8(magic.length);
  if (version < 1 || version > 3) unsupported(`it is version ${version} of npy. Save it again with numpy.save`);
  const [from, length] =
    version === 1
      ? [lengthPlace + 2, view.getUint16(lengthPlace, true)]
      : [lengthPlace + 4, view.getUint32(lengthPlace, true)];
  const text = textOf(head.subarray(from, from + length));
  const [, dtype = '', records] = /['"]descr['"]\s*:\s*(?:['"]([^'"]+)['"]|(\[))/.exec(text) ?? [];
  const order = /['"]fortran_order['"]\s*:\s*(True|False)/.exec(text)?.[1];
  const lengths = /['"]shape['"]\s*:\s*\(((?:\s*\d+L?\s*,){0,64}(?:\s*\d+L?)?)\s*\)/.exec(text)?.[1];
  const isValid = dtype && order && lengths !== undefined && /}[\s\0]*$/.test(text);
  if (!isValid && !records) damaged('its header is not that of an npy file');
  return {
    dtype,
    shape: (lengths?.match(/\d+/g) ?? []).map(Number),
    firstFastest: order === 'True',
    start: from + length,
  };
}

export const npyHeadBytes = 4096;

/** Whether an array holds numbers of any kind, rather than text, dates or Python objects. */
export const holdsNumbers = ({ dtype }: NpyHeader): boolean => /^([<>|=]?[biufc]\d+)?$/.test(dtype);

function typeOf({ dtype }: NpyHeader): NumberType {
  const type = dtype.replace(/^[<>|=]/, '').replace('b1', 'u1');
  if (isNumberType(type) && widthOf(type) !== 3) return type;
  if (type.startsWith('c')) unsupported('its numbers are complex. Save their real parts or their magnitudes');
  unsupported(
    `its array holds ${dtype ? `the type "${dtype}"` : 'records'}. Save a plain array of float64 or smaller numbers`,
  );
}

/** The axes in the second array that Unblend appends where the shape alone would mislead. */
async function appendedAxes(
  file: Bytes,
  end: number,
  [channels = 0, ...rest]: number[],
): Promise<Dimension[] | undefined> {
  if (end === file.size) return undefined;
  const tail = await file.read(end, Math.min(file.size - end, longestRecord));
  if (signatureOf(tail, 0, magic.length) !== magic) return undefined;
  const json = textOf(tail.subarray(npyHeaderOf(tail).start));
  const axes = json.startsWith('{"version":') ? readAxesRecord(json, sizeOf(rest)) : undefined;
  return axes && [{ name: 'channel', length: channels }, ...axes];
}

export async function npyArrayOf(file: Bytes): Promise<StoredArray> {
  const header = npyHeaderOf(await readHead(file, npyHeadBytes));
  const { dtype, shape, firstFastest, start } = header;
  const type = typeOf(header);
  const read = numbersIn(file, start, sizeOf(shape), type, !dtype.startsWith('>'));
  const axes = await appendedAxes(file, start + sizeOf(shape) * widthOf(type), shape);
  return { format: 'npy', shape, firstFastest, bits: 8 * widthOf(type), read, axes };
}

export const open = async (file: Bytes, context: Context): Promise<Stack> =>
  stackOfArray(await npyArrayOf(file), context);
