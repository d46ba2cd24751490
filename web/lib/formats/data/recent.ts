/** A reader keeps this many bytes of unpacked blocks, which is a row of tiles of a whole slide. */
const keptBytes = 2 ** 27;

/** Wraps `unpack` so that it keeps its latest results, since the next read is likely to want more of them. */
export function keepingRecent<Key, Block extends { byteLength: number } | undefined>(
  unpack: (key: Key) => Promise<Block>,
): (key: Key) => Promise<Block> {
  const kept = new Map<Key, Block>();
  let bytes = 0;
  return async (key) => {
    if (kept.has(key)) return kept.get(key) as Block;
    const block = await unpack(key);
    if (!kept.has(key)) bytes += block?.byteLength ?? 0;
    kept.set(key, block);
    for (const [oldKey, old] of kept) {
      if (bytes <= keptBytes || oldKey === key) break;
      kept.delete(oldKey);
      bytes -= old?.byteLength ?? 0;
    }
    return block;
  };
}
