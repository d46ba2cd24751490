// HDF5's groups and datasets. Each is a list of messages, which give its links, attributes, shape and type.
import { sizeOf } from '../../../signals.ts';
import { type Bytes, type Chunk, checkWithin, fieldText, signatureOf } from '../../bytes/bytes.ts';
import { isNumberType, type NumberType, toNumbers } from '../../bytes/numbers.ts';
import { damaged, unsupported } from '../../bytes/refusals.ts';
import { lookup3 } from '../../codecs/lookup3.ts';
import { addressBytes, checksumBytes, Fields, loopGuard, nowhere, recordAt, repackAdvice } from './fields.ts';
import { fractalHeapAt, globalObjectOf, leavesOf, recordsOf } from './indexes.ts';

const messageTypes = {
  space: 1,
  linkIndex: 2,
  type: 3,
  fill: 5,
  link: 6,
  externalFiles: 7,
  layout: 8,
  filters: 11,
  attribute: 12,
  continuation: 16,
  symbolTable: 17,
  attributeIndex: 21,
};

export const typeClasses = { integer: 0, float: 1, text: 3, compound: 6, reference: 7, enumeration: 8, variable: 9 };

/** The bits of each record's flags. The lowest two of a header's and a link's give the width of a length. */
const typeFlags = { bigEndian: 1, signed: 8 };
const spaceFlags = { hasMaximum: 1 };
const headerFlags = { messagesHaveOrder: 4, hasAttributeLimits: 16, hasTimes: 32 };
const messageFlags = { shared: 2 };
const linkFlags = { hasOrder: 4, hasType: 8, hasCharacterSet: 16 };
const indexFlags = { tracksOrder: 1 };
/** The kind of a variable-length type that is text, and of a dataspace that holds nothing. */
const [variableText, nullSpace] = [1, 2];
/** An entry of a symbol table has the offset of its name, its object's address, and cached fields that are not used here. */
const symbolBytes = 40;
/** For the indexes of links and of attributes: the width of their counter, and where a record has its id in the heap. */
const indexLayouts = {
  link: { counterBytes: 8, idStart: 4, idEnd: 11 },
  attribute: { counterBytes: 2, idStart: 0, idEnd: 8 },
};
/** The part of a superblock, of any version, that is needed. */
const superblockBytes = 76;

const lowHalf = (byte: number): number => byte & 15;
const lengthWidthIn = (flags: number): number => 1 << (flags & 3);

export interface StoredType {
  kind: number;
  size: number;
  /** For real numbers, and for references, which are addresses. */
  number?: NumberType;
  littleEndian: boolean;
  isText: boolean;
}

export function typeIn(fields: Fields): StoredType {
  const [kind, flags, size] = [lowHalf(fields.number(1)), fields.number(3), fields.number(4)];
  // An enumeration, such as h5py's booleans, goes on with the type of its numbers.
  if (kind === typeClasses.enumeration) return typeIn(fields);
  const letter = {
    [typeClasses.integer]: flags & typeFlags.signed ? 'i' : 'u',
    [typeClasses.float]: 'f',
    [typeClasses.reference]: 'u',
  };
  const number = `${letter[kind]}${size}`;
  const isText = kind === typeClasses.text || (kind === typeClasses.variable && lowHalf(flags) === variableText);
  return {
    kind,
    size,
    number: isNumberType(number) ? number : undefined,
    littleEndian: !(flags & typeFlags.bigEndian),
    isText,
  };
}

/** `most` is the shape that the array may grow to. */
export function spaceIn(fields: Fields): { shape: number[]; most: number[] } {
  const [version, rank = 0, flags = 0, kind] = fields.numbers(4, 1);
  const isNull = version === 2 && kind === nullSpace;
  const shape = isNull ? [0] : fields.skip(version === 1 ? 4 : 0).numbers(rank);
  return { shape, most: flags & spaceFlags.hasMaximum ? fields.numbers(rank) : shape };
}

interface Message {
  type: number;
  /** Whether it only points to another object's message. */
  shared: boolean;
  body: Chunk;
}

/** Where an object's first block of messages lies, and the widths in a message's header (section IV.A.1). */
async function objectHeaderAt(file: Bytes, address: number) {
  const start = new Fields(await file.read(address, 6));
  if (signatureOf(start.take(4), 0, 4) !== 'OHDR') {
    // Version 1 has a version, a count of messages and a count of references, then the size, and is padded to 16 bytes.
    const size = new Fields(await file.read(address + 8, 4)).number(4);
    return { first: { start: address, at: address + 16, size }, isNew: false, typeBytes: 2, spareBytes: 3 };
  }
  const flags = start.skip(1).number(1);
  const [timesBytes, limitsBytes] = [
    flags & headerFlags.hasTimes ? 16 : 0,
    flags & headerFlags.hasAttributeLimits ? 4 : 0,
  ];
  const [sizeAt, sizeBytes] = [address + 6 + timesBytes + limitsBytes, lengthWidthIn(flags)];
  const size = new Fields(await file.read(sizeAt, sizeBytes)).number(sizeBytes);
  const spareBytes = flags & headerFlags.messagesHaveOrder ? 2 : 0;
  return { first: { start: address, at: sizeAt + sizeBytes, size }, isNew: true, typeBytes: 1, spareBytes };
}

/** Compares the checksum at `end` with the record that it follows. */
async function checkRecord(file: Bytes, start: number, end: number): Promise<void> {
  const record = new Fields(await file.read(start, end + checksumBytes - start));
  if (lookup3(record.take(end - start)) !== record.number(checksumBytes)) damaged('a header fails its checksum');
}

/** Each message has a type, a length of two bytes, a byte of flags, and its body. */
async function messagesAt(file: Bytes, address: number): Promise<Message[]> {
  const { first, isNew, typeBytes, spareBytes } = await objectHeaderAt(file, address);
  const blocks = [first];
  const messages: Message[] = [];
  const visit = loopGuard();
  for (const block of blocks) {
    visit(block.at);
    if (isNew) await checkRecord(file, block.start, block.at + block.size);
    const fields = new Fields(await file.read(block.at, block.size));
    while (fields.left >= typeBytes + 3 + spareBytes) {
      const [type, length, flags] = [fields.number(typeBytes), fields.number(2), fields.number(1)];
      const body = fields.skip(spareBytes).take(length);
      messages.push({ type, shared: (flags & messageFlags.shared) !== 0, body });
      if (type !== messageTypes.continuation) continue;
      const [at = 0, size = 0] = new Fields(body).numbers(2);
      // A further block of the new kind lies between a signature and a checksum.
      blocks.push(isNew ? { start: at, at: at + 4, size: size - 4 - checksumBytes } : { start: at, at, size });
    }
  }
  return messages;
}

/** The name and address in a link. Nothing for a link by path, whose target has a link of its own. */
function linkIn(body: Chunk): [string, number][] {
  const fields = new Fields(body).skip(1);
  const flags = fields.number(1);
  if (flags & linkFlags.hasType && fields.number(1) !== 0) return [];
  fields.skip(flags & linkFlags.hasOrder ? 8 : 0).skip(flags & linkFlags.hasCharacterSet ? 1 : 0);
  const length = fields.number(lengthWidthIn(flags));
  return [[fieldText(fields.take(length)), fields.number()]];
}

/** The links of an old group: a tree whose leaves point to tables of symbols, and a heap of their names. */
async function linksInSymbolTable(file: Bytes, table: Fields): Promise<[string, number][]> {
  const [tree = 0, heapAddress = 0] = table.numbers(2);
  const [size = 0, , start = 0] = (await recordAt(file, heapAddress, 'HEAP', 28)).skip(4).numbers(3);
  const names = await file.read(start, size);
  const links: [string, number][] = [];
  for (const { address } of await leavesOf(file, tree, addressBytes)) {
    const count = (await recordAt(file, address, 'SNOD', 4)).skip(2).number(2);
    const entries = new Fields(await file.read(address + 8, symbolBytes * count));
    while (entries.left > 0) {
      const [name = 0, target = 0] = entries.numbers(symbolBytes / addressBytes);
      if (target !== nowhere) links.push([fieldText(names.subarray(name)), target]);
    }
  }
  return links;
}

/** An attribute's text, or its numbers. A list of references gives their addresses. */
export type Attribute = string | number[];

export class Hdf5Object {
  readonly file: Bytes;
  readonly #messages: Message[];

  private constructor(file: Bytes, messages: Message[]) {
    this.file = file;
    this.#messages = messages;
  }

  static async at(file: Bytes, address: number): Promise<Hdf5Object> {
    const messages = await messagesAt(file, address);
    const type = messages.find((message) => message.type === messageTypes.type);
    // A type may be an object of its own. The other way of sharing, in the file's table, is refused when the type is read.
    const inSharedTable = type?.body[1] === 1;
    if (type?.shared && !inSharedTable) {
      const named = await messagesAt(file, new Fields(type.body).skip(type.body[0] === 1 ? 8 : 2).number());
      const own = named.find((message) => message.type === messageTypes.type);
      Object.assign(type, own);
    }
    return new Hdf5Object(file, messages);
  }

  message(name: keyof typeof messageTypes): Fields | undefined {
    const message = this.#messages.find(({ type }) => type === messageTypes[name]);
    if (message?.shared) unsupported(`it is an HDF5 file with a table of shared messages. ${repackAdvice}`);
    return message && new Fields(message.body);
  }

  /** The links or the attributes. A few are messages of the object itself, and many lie in a heap that has an index. */
  async #bodiesOf(name: 'link' | 'attribute'): Promise<Chunk[]> {
    const own = this.#messages.filter(({ type, shared }) => type === messageTypes[name] && !shared);
    const bodies = own.map(({ body }) => body);
    const index = this.message(`${name}Index`);
    if (!index) return bodies;
    const { counterBytes, idStart, idEnd } = indexLayouts[name];
    const flags = index.skip(1).number(1);
    const [heap = nowhere, tree = 0] = index.skip(flags & indexFlags.tracksOrder ? counterBytes : 0).numbers(2);
    if (heap === nowhere) return bodies;
    const find = await fractalHeapAt(this.file, heap);
    for (const record of await recordsOf(this.file, tree)) {
      const body = await find(record.subarray(idStart, idEnd));
      if (body) bodies.push(body);
    }
    return bodies;
  }

  /** The addresses of a group's members, by name. */
  async links(): Promise<Map<string, number>> {
    const table = this.message('symbolTable');
    return new Map(table ? await linksInSymbolTable(this.file, table) : (await this.#bodiesOf('link')).flatMap(linkIn));
  }

  async member(name: string): Promise<Hdf5Object | undefined> {
    const address = (await this.links()).get(name);
    return address === undefined ? undefined : Hdf5Object.at(this.file, address);
  }

  async #valueOf(type: StoredType, count: number, data: Fields): Promise<Attribute> {
    checkWithin({ size: data.left }, 0, count * type.size);
    if (type.number) return [...toNumbers(data.take(count * type.size).slice(), type.number, type.littleEndian)];
    if (type.kind !== typeClasses.variable) return type.isText && count > 0 ? fieldText(data.take(type.size)) : [];
    if (type.isText) return count > 0 ? fieldText(await globalObjectOf(this.file, data)) : '';
    const addresses: number[] = [];
    while (addresses.length < count) {
      addresses.push(new Fields((await globalObjectOf(this.file, data)).slice(0, addressBytes)).number());
    }
    return addresses;
  }

  async attribute(name: string): Promise<Attribute | undefined> {
    for (const body of await this.#bodiesOf('attribute')) {
      const fields = new Fields(body);
      const [version, sharedParts] = fields.numbers(2, 1);
      const lengths = fields.numbers(3, 2);
      fields.skip(version === 3 ? 1 : 0);
      const parts = lengths.map((length) => fields.take(length, version === 1 ? 8 : 1));
      const [label, type, space] = parts as [Chunk, Chunk, Chunk];
      if (sharedParts || fieldText(label) !== name) continue;
      return this.#valueOf(typeIn(new Fields(type)), sizeOf(spaceIn(new Fields(space)).shape), fields);
    }
    return undefined;
  }

  async text(name: string): Promise<string> {
    const value = await this.attribute(name);
    return typeof value === 'string' ? value : '';
  }

  async number(name: string): Promise<number | undefined> {
    const value = await this.attribute(name);
    return Array.isArray(value) ? value[0] : undefined;
  }
}

/** The root group. `start` is where the superblock lies, from which all addresses count. */
export async function rootOf(whole: Bytes, start: number): Promise<Hdf5Object> {
  const head = new Fields(await whole.read(start, superblockBytes)).skip(8);
  const version = head.number(1);
  const sizes = head.skip(version < 2 ? 4 : 0).numbers(2, 1);
  if (sizes.some((size) => size !== addressBytes))
    unsupported(`it is an HDF5 file with short addresses. ${repackAdvice}`);
  // The addresses follow the sizes of tree nodes and the flags, whose length depends on the version.
  const skipped = [9, 13][version] ?? 1;
  const [, , end = 0, rootOfNewVersion = 0] = head.skip(skipped).numbers(4);
  const root = version < 2 ? head.skip(addressBytes).number() : rootOfNewVersion;
  checkWithin(whole, 0, end);
  const read: Bytes['read'] = (offset, length) => whole.read(start + offset, length);
  return Hdf5Object.at({ ...whole, size: whole.size - start, read }, root);
}
