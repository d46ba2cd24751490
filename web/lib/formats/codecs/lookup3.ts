// Bob Jenkins's hash lookup3, which is the checksum of HDF5's records.

const seed = 0xdeadbeef;
/** The state is three words, and takes in as many at a time. */
const blockBytes = 12;
/** The rotations that mix the state after each block, and after the last. */
const mixRotations = [4, 6, 8, 16, 19, 4];
const finalRotations = [14, 11, 25, 16, 4, 14, 24];

const rotated = (word: number, bits: number): number => (word << bits) | (word >>> (32 - bits));

/** The hash of one byte or more. */
export function lookup3(bytes: Uint8Array): number {
  const padded = new Uint8Array(blockBytes * Math.ceil(bytes.length / blockBytes));
  padded.set(bytes);
  const view = new DataView(padded.buffer);
  const start = (seed + bytes.length) | 0;
  let [a, b, c] = [start, start, start];
  for (let at = 0; at < padded.length; at += blockBytes) {
    if (at > 0) for (const bits of mixRotations) [a, b, c] = [b, (c + b) | 0, (a - c) ^ rotated(c, bits)];
    a = (a + view.getInt32(at, true)) | 0;
    b = (b + view.getInt32(at + 4, true)) | 0;
    c = (c + view.getInt32(at + 8, true)) | 0;
  }
  for (const bits of finalRotations) [a, b, c] = [b, ((c ^ b) - rotated(b, bits)) | 0, a];
  return b >>> 0;
}
