import type { Signals } from '../../lib/index.ts';
import { shortNumber } from '../ui/format.ts';
import { planeSize } from '../work/layout.ts';
import { fewChannels, sourceNames } from '../work/mixing-columns.ts';
import type { Preview } from '../work/preview.ts';
import { band } from './display.ts';
import { tiles } from './tiles.ts';
import { fullSize, pixelsBetween, pointer } from './viewport.ts';

/** The values of a channel at one pixel: three if it is a colour picture. */
function valuesAt(x: Signals, c: number, pixel: number): string {
  const { width, height } = planeSize(x);
  const values = x.channels[c] ?? [];
  return Array.from({ length: values.length / (width * height) }, (_, colour) => {
    const t = colour * width * height + pixel;
    return shortNumber(x.mask?.[t] === 0 ? undefined : values[t]);
  }).join('/');
}

/** The sample of a plane or a tile that shows a pixel of the picture, if any does. */
function sampleAt({ plane, window }: Preview, left: number, top: number): number | undefined {
  if (!window) return top * planeSize(plane).width + left;
  const { resolution, wanted, held } = window;
  const [x, y] = [Math.floor(left / resolution.across), Math.floor(top / resolution.down)];
  const isInside =
    x >= wanted.left && x < wanted.left + wanted.width && y >= wanted.top && y < wanted.top + wanted.height;
  return isInside ? (y - held.top) * held.width + x - held.left : undefined;
}

type Entry = [name: string, value: string];

/** The values stand out, since a name such as "575 nm" or "Source 1" has digits too. */
const listed = (entries: Entry[]) =>
  entries.map(([name, value], i) => (
    <span key={i}>
      {i > 0 && ' · '}
      {name} <strong>{value}</strong>
    </span>
  ));

/** The stored values under the pointer, before and after. */
export function Readout(shown: Preview) {
  if (!pointer.value) {
    return (
      <p class="readout muted">Point at a pixel to read its values. Double-click or pinch to zoom, and drag to move.</p>
    );
  }
  const { left, top } = pixelsBetween(pointer.value, pointer.value, fullSize.value);
  const topmost = tiles.value.findLast(({ preview }) => sampleAt(preview, left, top) !== undefined)?.preview ?? shown;
  const { plane, separated, changed, work, window } = topmost;
  const entry = (x: Signals, c: number, name = ''): Entry => [name, valuesAt(x, c, sampleAt(topmost, left, top) ?? 0)];
  const channels = plane.channels.length <= fewChannels ? [...plane.channels.keys()] : [band.value];
  const ofChannels = (x: Signals) => channels.map((c) => entry(x, c, work.input.channelNames[c]));
  const sources = separated ? sourceNames(separated.model).map((name, j) => entry(separated.sources, j, name)) : [];
  if (separated?.residual) sources.push(entry(separated.residual, 0, 'Residual'));
  const after = changed ? ofChannels(changed.channels) : sources;
  const reduction = Math.round(window?.resolution.across ?? 1);
  return (
    <p class="readout muted">
      <span>
        <b>Before</b> {listed(ofChannels(plane))} at x {left}, y {top}
        {reduction > 1 && `, at 1/${reduction} of the resolution`}
      </span>
      {separated && (
        <span>
          <b>After</b> {listed(after)}
        </span>
      )}
    </p>
  );
}
