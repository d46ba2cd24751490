import type { Signals } from '../../lib/index.ts';
import { shortNumber } from '../ui/format.ts';
import { planeSize } from '../work/layout.ts';
import { fewChannels, sourceNames } from '../work/mixing-columns.ts';
import { preview } from '../work/preview.ts';
import { band } from './display.ts';
import { pixelsBetween, pointer } from './viewport.ts';

/** The values of a channel at one pixel: three if it is a colour picture. */
function valuesAt(x: Signals, c: number, pixel: number): string {
  const { width, height } = planeSize(x);
  const values = x.channels[c] ?? [];
  return Array.from({ length: values.length / (width * height) }, (_, colour) => {
    const t = colour * width * height + pixel;
    return shortNumber(x.mask?.[t] === 0 ? undefined : values[t]);
  }).join('/');
}

/** The stored values under the pointer, before and after. */
export function Readout() {
  if (!pointer.value || !preview.value) {
    return (
      <p class="readout muted">Point at a pixel to read its values. Double-click or pinch to zoom, and drag to move.</p>
    );
  }
  const { plane, separated, work } = preview.value;
  const size = planeSize(plane);
  const { left, top } = pixelsBetween(pointer.value, pointer.value, size);
  const entry = (x: Signals, c: number, name?: string) => `${name} ${valuesAt(x, c, top * size.width + left)}`;
  const channels = plane.channels.length <= fewChannels ? [...plane.channels.keys()] : [band.value];
  const after = separated ? sourceNames(separated.model).map((name, j) => entry(separated.sources, j, name)) : [];
  if (separated?.residual) after.push(entry(separated.residual, 0, 'Residual'));
  return (
    <p class="readout muted">
      <span>
        <b>Before</b> {channels.map((c) => entry(plane, c, work.input.channelNames[c])).join(' · ')} at x {left}, y{' '}
        {top}
      </span>
      {separated && (
        <span>
          <b>After</b> {after.join(' · ')}
        </span>
      )}
    </p>
  );
}
