import { computed } from '@preact/signals';
import { kinds } from '../kinds/index.ts';
import { shortNumber } from '../ui/format.ts';
import { roundStep } from '../ui/round-step.ts';
import { kindOf, work } from '../work/session.ts';
import { choices } from './choices.ts';
import { fullSize, viewport } from './viewport.ts';

/** Units of length, largest first, in metres. */
const metres: Record<string, number> = { km: 1e3, m: 1, mm: 1e-3, µm: 1e-6, nm: 1e-9 };

/** The width and height of a pixel, where the file states them. A scanned page's resolution is not a scale. */
export const pixelSize = computed(() => {
  if (!work.value) return undefined;
  const { view } = kinds[kindOf(work.value)];
  const [y, x] = work.value.input.description.axes?.slice(-2) ?? [];
  if (view.type !== 'pictures' || view.hasMirroring || !x?.step || !x.unit) return undefined;
  return { width: Math.abs(x.step), height: y?.step && y.unit === x.unit ? Math.abs(y.step) : undefined, unit: x.unit };
});

/** A length, in the unit that makes it a plain number. */
export function lengthText(length: number, unit: string): string {
  const inMetres = Number((length * (metres[unit] ?? 0)).toPrecision(9));
  const fitting = Object.entries(metres).find(([, size]) => inMetres >= size);
  return fitting ? `${shortNumber(inMetres / fitting[1])} ${fitting[0]}` : `${shortNumber(length)} ${unit}`;
}

/** A bar is at most this share of the picture's width. */
const longestBar = 0.3;

/** The bar for a picture that shows this many of the plane's pixels across, unless there is to be none. */
export function scaleBarFor(pixels: number): { share: number; text: string } | undefined {
  if (!pixelSize.value || choices.value?.scaleBar === false) return undefined;
  const across = pixels * pixelSize.value.width;
  const length = roundStep(longestBar * across);
  return { share: length / across, text: lengthText(length, pixelSize.value.unit) };
}

export function ScaleBar() {
  const bar = scaleBarFor(viewport.value.width * fullSize.value.width);
  if (!bar) return null;
  return (
    <div class="scale-bar" style={{ width: `${100 * bar.share}%` }}>
      <span>{bar.text}</span>
    </div>
  );
}
