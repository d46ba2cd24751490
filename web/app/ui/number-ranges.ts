// Places in a list as people write them, counted from 1: "1-3, 7" stands for 0, 1, 2 and 6.

/** `places` must be rising. */
export function numberRanges(places: number[]): string {
  const starts = places.filter((place) => !places.includes(place - 1));
  const ends = places.filter((place) => !places.includes(place + 1));
  return starts
    .map((start, i) => (ends[i] === start ? `${start + 1}` : `${start + 1}-${(ends[i] ?? start) + 1}`))
    .join(', ');
}

/** The places that the text names, or undefined if it is not a list of numbers from 1 to `count`. */
export function numbersIn(text: string, count: number): number[] | undefined {
  const places = new Set<number>();
  for (const part of text.replace(/\s*[-–]\s*/g, '-').match(/[^\s,;]+/g) ?? []) {
    const [, first = '0', last = first] = /^(\d+)(?:-(\d+))?$/.exec(part) ?? [];
    if (+first < 1 || +last < +first || +last > count) return undefined;
    for (let place = +first - 1; place < +last; place++) places.add(place);
  }
  return [...places];
}

/** Intervals of an axis, as in "1350-1450, 1800-1950". */
export const intervalsText = (intervals: number[][]): string =>
  intervals.map((ends) => ends.join(ends.some((end) => end < 0) ? ' to ' : '-')).join(', ');

/** The intervals that the text names, each with its lower end first, or undefined if it is no such list. */
export function intervalsIn(text: string): [number, number][] | undefined {
  const intervals: [number, number][] = [];
  for (const part of text.split(/[,;]/).filter((part) => part.trim())) {
    const [, first, last] = /^\s*(-?\d*\.?\d+)\s*(?:[-–]|to)\s*(-?\d*\.?\d+)\s*$/.exec(part) ?? [];
    if (!first || !last) return undefined;
    intervals.push([Math.min(+first, +last), Math.max(+first, +last)]);
  }
  return intervals;
}

export const isInAny = (intervals: number[][], position: number): boolean =>
  intervals.some(([low = 0, high = 0]) => position >= low && position <= high);
