// HDF5's trees and heaps, which hold links, attributes, text and the addresses of chunks.
import type { Bytes, Chunk } from '../../bytes/bytes.ts';
import { damaged } from '../../bytes/refusals.ts';
import { addressBytes, checksumBytes, Fields, loopGuard, nowhere, recordAt } from './fields.ts';

/** The bytes of a tree's header that are needed, and of a node's signature, version and type. */
const [treeHeaderBytes, nodeHeaderBytes] = [30, 6];
/** Where, after its signature, a fractal heap's header describes its table of blocks, and where that ends. */
const heapPlaces = { table: 106, end: 138 };

/** The entries of the leaves of a B-tree of version 1. */
export async function leavesOf(file: Bytes, root: number, keyBytes: number) {
  const leaves: { key: Fields; address: number }[] = [];
  const visit = loopGuard();
  const descend = async (address: number): Promise<void> => {
    visit(address);
    const head = (await recordAt(file, address, 'TREE', 4)).skip(1);
    const [level, count] = [head.number(1), head.number(2)];
    // The entries follow these fields and the addresses of the node's two siblings.
    const entries = new Fields(await file.read(address + 8 + 2 * addressBytes, count * (keyBytes + addressBytes)));
    while (entries.left > 0) {
      const entry = { key: new Fields(entries.take(keyBytes)), address: entries.number() };
      if (level === 0) leaves.push(entry);
      else await descend(entry.address);
    }
  };
  if (root !== nowhere) await descend(root);
  return leaves;
}

const bytesToHold = (value: number): number => Math.floor(Math.log2(value) / 8) + 1;

/** The records of a B-tree of version 2, in no particular order. */
export async function recordsOf(file: Bytes, address: number): Promise<Chunk[]> {
  const head = (await recordAt(file, address, 'BTHD', treeHeaderBytes)).skip(2);
  const [nodeBytes, recordBytes, depth] = [head.number(4), head.number(2), head.number(2)];
  const [root, rootCount] = [head.skip(2).number(), head.number(2)];
  const room = nodeBytes - nodeHeaderBytes - checksumBytes;
  let mostBelow = Math.floor(room / recordBytes);
  // A pointer to a child counts the child's records and, unless that is a leaf, all records below it.
  const countBytes = bytesToHold(mostBelow);
  const totalBytes = [0, 0];
  for (let level = 1; level < depth; level++) {
    const pointerBytes = addressBytes + countBytes + (totalBytes[level] as number);
    const most = Math.floor((room - pointerBytes) / (recordBytes + pointerBytes));
    mostBelow = (most + 1) * mostBelow + most;
    totalBytes.push(bytesToHold(mostBelow));
  }
  const records: Chunk[] = [];
  const visit = loopGuard();
  const descend = async (at: number, count: number, level: number): Promise<void> => {
    visit(at);
    const node = (await recordAt(file, at, level > 0 ? 'BTIN' : 'BTLF', nodeBytes)).skip(2);
    for (let i = 0; i < count; i++) records.push(node.take(recordBytes));
    for (let i = 0; level > 0 && i <= count; i++) {
      await descend(node.number(), node.number(countBytes), level - 1);
      node.skip(totalBytes[level] as number);
    }
  };
  if (rootCount > 0) await descend(root, rootCount, depth);
  return records;
}

/** Finds the objects of a fractal heap by their ids. It gives nothing for one that is too large for the heap's blocks. */
export async function fractalHeapAt(file: Bytes, address: number): Promise<(id: Chunk) => Promise<Chunk | undefined>> {
  const head = (await recordAt(file, address, 'FRHP', heapPlaces.end)).skip(heapPlaces.table);
  const [width, firstBytes, mostDirect] = [head.number(2), head.number(), head.number()];
  const offsetBytes = Math.ceil(head.number(2) / 8);
  const [root, rootRows] = [head.skip(2).number(), head.number(2)];
  if (width * firstBytes === 0) damaged('one of its heaps is broken');
  /** A table has rows of `width` blocks. From the third row on, each row's blocks are twice as large as the last's. */
  const addressIn = async (table: number, offset: number): Promise<number> => {
    const row = offset < width * firstBytes ? 0 : 1 + Math.floor(Math.log2(offset / (width * firstBytes)));
    const blockBytes = firstBytes * 2 ** Math.max(0, row - 1);
    const entry = row * width + (Math.floor(offset / blockBytes) % width);
    const skipped = 1 + addressBytes + offsetBytes + entry * addressBytes;
    const block = (await recordAt(file, table, 'FHIB', skipped + addressBytes)).skip(skipped).number();
    const isDirect = blockBytes <= mostDirect || row === 0;
    return isDirect || blockBytes > offset ? block + (offset % blockBytes) : addressIn(block, offset % blockBytes);
  };
  return async (id) => {
    const fields = new Fields(id);
    if (fields.number(1) !== 0) return undefined;
    const [offset, length] = [fields.number(offsetBytes), fields.number(fields.left)];
    return file.read(rootRows === 0 ? root + offset : await addressIn(root, offset), length);
  };
}

/** The bytes of a value of variable length, which lie in a global heap. */
export async function globalObjectOf(file: Bytes, pointer: Fields): Promise<Chunk> {
  const [count, address, index] = [pointer.number(4), pointer.number(), pointer.number(4)];
  if (count === 0) return new Uint8Array(0);
  const size = (await recordAt(file, address, 'GCOL', 12)).skip(4).number();
  const objects = new Fields(await file.read(address, size)).skip(16);
  // Each object has a number, a count of references and spare bytes, a length, and its content, padded to 8 bytes.
  while (true) {
    const number = objects.number(2);
    const length = objects.skip(6).number();
    const bytes = objects.take(length, 8);
    if (number === index) return bytes;
  }
}
