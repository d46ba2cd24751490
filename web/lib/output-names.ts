import type { Model } from './generated/types.ts';

/** The names of what applying a model gives: its sources, and then the channels that it carries. */
export function outputNames({ mixing, sources, channels, carried = [] }: Model): string[] | undefined {
  if (carried.length === 0) return sources;
  return [
    ...(sources ?? mixing[0]?.map((_, j) => `Source ${j + 1}`) ?? []),
    ...carried.map((channel) => channels?.[channel] ?? `Channel ${channel + 1}`),
  ];
}
