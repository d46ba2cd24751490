import { readdirSync, readFileSync } from 'node:fs';

const root = 'web/test/fixtures';

export const fixtureNames = (folder: string, pattern: RegExp): string[] =>
  readdirSync(`${root}/${folder}`).filter((name) => pattern.test(name));

export const fixtureBytes = (folder: string, name: string): Uint8Array =>
  new Uint8Array(readFileSync(`${root}/${folder}/${name}`));

export const fixture = (folder: string, name: string): File => new File([fixtureBytes(folder, name)], name);

export const pictureNames = (pattern: RegExp): string[] => fixtureNames('pictures', pattern);

export const pictureBytes = (name: string): Uint8Array => fixtureBytes('pictures', name);

export const picture = (name: string): File => fixture('pictures', name);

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
