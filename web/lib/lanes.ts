/**
 * Runs `task` on every item, in order, with at most `lanes` of them in progress at once.
 * It rejects at the first failure, and starts no item after that.
 */
export async function inLanes<Item>(
  items: readonly Item[],
  lanes: number,
  task: (item: Item, index: number) => Promise<void>,
): Promise<void> {
  // The lanes share one generator. A loop that throws closes it, which ends the loops of the other lanes too.
  const waiting = (function* () {
    yield* items.entries();
  })();
  const lane = async (): Promise<void> => {
    for (const [index, item] of waiting) await task(item, index);
  };
  await Promise.all(Array.from({ length: Math.max(lanes, 1) }, lane));
}
