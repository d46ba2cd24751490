// Where an HDF5 file starts. It is apart from the reader, which is loaded only when a file needs it.
import { type Bytes, signatureOf } from '../../bytes/bytes.ts';

const signature = '\x89HDF\r\n\x1a\n';
/** A user block, which holds whatever its writer likes, has this many bytes or a higher power of two (section II.A). */
const shortestUserBlock = 512;

/** The place of the superblock, from which all addresses count, or nothing if the file has none. */
export async function findSuperblock(file: Bytes): Promise<number | undefined> {
  for (let at = 0; at + signature.length <= file.size; at = Math.max(2 * at, shortestUserBlock)) {
    if (signatureOf(await file.read(at, signature.length), 0, signature.length) === signature) return at;
  }
  return undefined;
}
