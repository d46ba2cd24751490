import { readdirSync, readFileSync } from 'node:fs';

const folder = 'web/test/fixtures/pictures';

export const pictureNames = (pattern: RegExp): string[] => readdirSync(folder).filter((name) => pattern.test(name));

export const pictureBytes = (name: string): Uint8Array => new Uint8Array(readFileSync(`${folder}/${name}`));

export const picture = (name: string): File => new File([pictureBytes(name)], name);

/** The channels that make.py gave every picture. */
export const truth = (channels = 3, planes = 1): number[][] =>
  Array.from({ length: channels }, (_, c) =>
    Array.from(
      { length: planes * 360 },
      (_, t) => 64 * Math.floor(t / 360) + 16 * c + 3 * Math.floor((t % 360) / 20) + (t % 20),
    ),
  );

export const valuesOf = ({ channels }: { channels: ArrayLike<number>[] }): number[][] =>
  channels.map((channel) => Array.from(channel));

export function largestDifference(a: number[][], b: number[][]): number {
  const others = b.flat();
  return a.flat().reduce((most, value, t) => Math.max(most, Math.abs(value - others[t])), 0);
}
