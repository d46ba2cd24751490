import { type Block, concatenate, type Region } from '../formats/data/source.ts';

/** A copy of the part `inner` of a block that holds `outer`, of the same planes. */
export function cropped({ channels, mask }: Block, outer: Region, inner: Region, width: number): Block {
  const planes = Array.from({ length: inner.planes }, (_, plane) => {
    const start = (plane * outer.rows + inner.top - outer.top) * width;
    const end = start + inner.rows * width;
    return { channels: channels.map((channel) => channel.slice(start, end)), mask: mask?.slice(start, end) };
  });
  return concatenate(planes);
}
