// MATLAB 5 to 7: arrays of numbers, also within structures and cell arrays.
import { sizeOf } from '../../signals.ts';
import { type Bytes, checkWithin, inMemory, signatureOf, textOf, viewOf } from '../bytes/bytes.ts';
import { arrayFor, type NumberType, toNumbers, widthOf } from '../bytes/numbers.ts';
import { checkUnpackedBytes, damaged, unsupported } from '../bytes/refusals.ts';
import { inflateUpTo } from '../codecs/inflate.ts';
import type { StoredArray } from '../data/array.ts';
import type { Context, Stack } from '../data/stack.ts';
import { numbersIn, type ReadNumbers } from '../data/strided.ts';
import { stackOfVariables, type Variable } from '../data/variables.ts';

const [matrixElement, compressedElement] = [14, 15];
const [cellClass, structClass, sparseClass, opaqueClass] = [1, 2, 5, 17];
const complexFlag = 0x800;

/** How an element stores its numbers, by its type. */
const storedTypes: Record<number, NumberType> = {
  1: 'i1',
  2: 'u1',
  3: 'i2',
  4: 'u2',
  5: 'i4',
  6: 'u4',
  7: 'f4',
  9: 'f8',
  12: 'i8',
  13: 'u8',
};
/** What an array's numbers are, by its class. MATLAB stores them in a smaller type where they fit. */
const classTypes: Record<number, NumberType> = {
  6: 'f8',
  7: 'f4',
  8: 'i1',
  9: 'u1',
  10: 'i2',
  11: 'u2',
  12: 'i4',
  13: 'u4',
  14: 'i8',
  15: 'u8',
};

/** Arrays are looked for only so far, since a structure may hold millions: in all, in one container, and in depth. */
export const [mostVariables, mostMembers, deepest] = [10_000, 256, 4];
/** Where the file's header keeps its version and its mark of byte order. */
const headerPlaces = { version: 124, byteOrder: 126, end: 128 };
const knownVersion = 0x100;
/** An element starts with its type and its size, and is padded to a multiple of this length. */
const tagBytes = 8;
/** No array's flags, shape or name take more bytes than this. */
const longestDescription = 256;
/** The bytes at the start of a compressed variable that describe it, and packed bytes that are sure to hold them. */
const [headBytes, packedHeadBytes] = [600, 2048];

/** The file, or a variable unpacked from it. */
interface Container {
  bytes: Bytes;
  littleEndian: boolean;
}

interface Element {
  type: number;
  start: number;
  size: number;
  /** Where the next element starts. */
  next: number;
}

interface Matrix {
  name: string;
  shape: number[];
  kind: number;
  complex: boolean;
  /** Where its values or members start. */
  content: number;
}

async function elementAt({ bytes, littleEndian }: Container, at: number): Promise<Element> {
  const tag = viewOf(await bytes.read(at, tagBytes));
  const type = tag.getUint32(0, littleEndian);
  // An element of up to four bytes has its size in the upper half of its type, and its content in the rest of the tag.
  if (type > 0xffff) return { type: type & 0xffff, start: at + 4, size: Math.min(type >>> 16, 4), next: at + tagBytes };
  const size = tag.getUint32(4, littleEndian);
  const padded = type === compressedElement ? size : Math.ceil(size / tagBytes) * tagBytes;
  return { type, start: at + tagBytes, size, next: at + tagBytes + padded };
}

async function wordsOf({ bytes, littleEndian }: Container, { start, size }: Element): Promise<number[]> {
  if (size > longestDescription) damaged('the description of one of its arrays is too long');
  return Array.from(toNumbers(await bytes.read(start, size), 'u4', littleEndian));
}

async function matrixAt(container: Container, start: number): Promise<Matrix> {
  const flags = await elementAt(container, start);
  const [word = 0] = await wordsOf(container, flags);
  const described = { kind: word & 0xff, complex: (word & complexFlag) !== 0 };
  if (described.kind === opaqueClass) return { ...described, name: '', shape: [], content: flags.next };
  const lengths = await elementAt(container, flags.next);
  const title = await elementAt(container, lengths.next);
  const name = textOf(await container.bytes.read(title.start, Math.min(title.size, longestDescription)));
  return { ...described, name, shape: await wordsOf(container, lengths), content: title.next };
}

async function arrayOf(
  container: Container,
  { shape, kind, complex, content }: Matrix,
  name: string,
): Promise<StoredArray> {
  if (kind === sparseClass) unsupported(`its array "${name}" is sparse. Save full(${name})`);
  if (complex) unsupported(`its array "${name}" is complex. Save real(${name}) or abs(${name})`);
  const { type, start, size } = await elementAt(container, content);
  const [stored, meant] = [storedTypes[type], classTypes[kind] as NumberType];
  if (!stored || size !== sizeOf(shape) * widthOf(stored)) damaged(`the values of "${name}" do not fill its shape`);
  const numbers = numbersIn(container.bytes, start, sizeOf(shape), stored, container.littleEndian);
  const widened: ReadNumbers = async (first, count) => {
    const values = arrayFor(meant, count);
    values.set(await numbers(first, count));
    return values;
  };
  return {
    format: 'mat',
    shape,
    firstFastest: true,
    bits: 8 * widthOf(meant),
    read: stored === meant ? numbers : widened,
  };
}

/** What the members of a structure or cell array add to its name, and where the first of them starts. */
async function membersOf(container: Container, { kind, shape, content }: Matrix): Promise<[string[], number]> {
  const places = [...Array(Math.min(sizeOf(shape), mostMembers)).keys()];
  if (kind === cellClass) return [places.map((i) => `{${i + 1}}`), content];
  const width = await elementAt(container, content);
  const [nameBytes = 0] = await wordsOf(container, width);
  const list = await elementAt(container, width.next);
  const text = await container.bytes.read(list.start, list.size);
  const fields = Array.from({ length: Math.min(nameBytes && list.size / nameBytes, mostVariables) }, (_, i) =>
    textOf(text.subarray(i * nameBytes, (i + 1) * nameBytes)).replace(/\0.*/s, ''),
  );
  const entries = places
    .slice(0, Math.ceil(mostMembers / fields.length))
    .map((i) => (places.length > 1 ? `(${i + 1})` : ''));
  return [entries.flatMap((entry) => fields.map((field) => `${entry}.${field}`)), list.next];
}

/** Adds the arrays in `matrix` to `found`. `whole` gives its container with all its values. */
async function collect(
  found: Variable[],
  whole: () => Promise<Container>,
  matrix: Matrix,
  name: string,
  depth = 0,
): Promise<void> {
  if (matrix.kind === sparseClass || classTypes[matrix.kind]) {
    found.push({ name, shape: matrix.shape, open: async () => arrayOf(await whole(), matrix, name) });
  } else if ((matrix.kind === cellClass || matrix.kind === structClass) && depth < deepest) {
    const container = await whole();
    let [members, at] = await membersOf(container, matrix);
    for (const member of members) {
      const { type, start, size, next } = await elementAt(container, at);
      if (type !== matrixElement) damaged(`"${name}" lacks some of its members`);
      if (size > 0) await collect(found, whole, await matrixAt(container, start), name + member, depth + 1);
      if (found.length > mostVariables) return;
      at = next;
    }
  }
}

/** The start of a compressed variable, which describes it, and a way to unpack all of it once. */
async function unpacked(
  { bytes, littleEndian }: Container,
  { start, size }: Element,
): Promise<[Container, () => Promise<Container>]> {
  const unpack = async (packed: number, length: number): Promise<Container> => ({
    bytes: inMemory(bytes.name, await inflateUpTo(await bytes.read(start, packed), length)),
    littleEndian,
  });
  const head = await unpack(Math.min(size, packedHeadBytes), headBytes);
  const { next } = await elementAt(head, 0);
  let whole: Promise<Container> | undefined;
  const unpackWhole = (): Promise<Container> => {
    checkUnpackedBytes(next);
    // Asking for more than there is runs the stream to its checksum.
    whole ??= unpack(size, next + 1).then((all) =>
      all.bytes.size > next ? damaged('one of its variables is longer than it says') : all,
    );
    return whole;
  };
  return [head, unpackWhole];
}

export async function open(file: Bytes, context: Context): Promise<Stack> {
  const header = await file.read(0, headerPlaces.end);
  const order = signatureOf(header, headerPlaces.byteOrder, 2);
  if (order !== 'IM' && order !== 'MI') damaged('its header gives no byte order');
  const top = { bytes: file, littleEndian: order === 'IM' };
  if (viewOf(header).getUint16(headerPlaces.version, top.littleEndian) !== knownVersion) {
    unsupported("it is a MATLAB file of an unknown version. Load it in MATLAB, and save it again with save(…, '-v7')");
  }
  const found: Variable[] = [];
  for (let at = headerPlaces.end; at < file.size && found.length <= mostVariables; ) {
    const element = await elementAt(top, at);
    checkWithin(file, element.start, element.size);
    const compressed = element.type === compressedElement;
    if (!compressed && element.type !== matrixElement) damaged(`it has no variable at byte ${at}`);
    const [head, whole] = compressed ? await unpacked(top, element) : [top, async () => top];
    const matrix = await matrixAt(head, compressed ? tagBytes : element.start);
    // The variable without a name holds the insides of MATLAB's objects.
    if (matrix.name) await collect(found, whole, matrix, matrix.name);
    at = element.next;
  }
  return stackOfVariables(found, context);
}
