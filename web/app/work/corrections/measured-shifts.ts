// What the alignment measured on the input, in words.
import { placeInFit } from '../fit-data.ts';
import { planeSize } from '../layout.ts';
import type { Work } from '../session.ts';

/** A shift or a turn that is smaller than this, in pixels or degrees, would be written as zero. */
const leastWritten = 0.05;

/** How far each channel that is off lies from the first, at the middle of the picture. */
export function shiftsOf({ input, settings, result }: Work): string[] {
  const { width, height } = planeSize(input.description);
  const [x, y] = [(width - 1) / 2, (height - 1) / 2];
  const transforms = result?.report?.alignments?.[placeInFit(input, settings)] ?? [];
  return transforms.flatMap((transform, c) => {
    const row = (i: number) =>
      (transform[3 * i] ?? 0) * x + (transform[3 * i + 1] ?? 0) * y + (transform[3 * i + 2] ?? 0);
    const [right, down] = [row(0) / row(2) - x, row(1) / row(2) - y];
    const [cosine = 1, , , sine = 0] = transform;
    const degrees = (Math.atan2(sine, cosine) * 180) / Math.PI;
    if (Math.max(...[right, down, degrees].map(Math.abs)) < leastWritten) return [];
    const turn = Math.abs(degrees) < leastWritten ? '' : ` and turned by ${degrees.toFixed(1)}°`;
    return `${input.channelNames[c]} was off by (${right.toFixed(1)}, ${down.toFixed(1)}) pixels${turn}`;
  });
}
