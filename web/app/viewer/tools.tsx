import type { PictureView } from '../kinds/kind.ts';
import { ZoomButtons } from '../ui/actions.tsx';
import { Button, Checkbox, Notice, Slider } from '../ui/controls.tsx';
import { capitalised } from '../ui/format.ts';
import { hasColourAxis, product, stackAxes } from '../work/layout.ts';
import { fewChannels } from '../work/mixing-columns.ts';
import { regionActions } from '../work/priors/region-actions.ts';
import { planeIndex, work } from '../work/session.ts';
import { choices, choose } from './choices.ts';
import { band, equalContrast, gain } from './display.ts';
import { withMark } from './regions.ts';
import { pixelSize } from './scale-bar.tsx';
import { marked, showAll, tool, zoom } from './viewport.ts';

function ToolButton({ name, children }: { name: 'mark' | 'white'; children: string }) {
  function toggle() {
    tool.value = tool.value === name ? 'move' : name;
    marked.value = undefined;
  }
  return (
    <Button aria-pressed={tool.value === name} onClick={toggle}>
      {children}
    </Button>
  );
}

export function ToolBar() {
  return (
    <div class="row">
      {work.value?.result?.model.curves.kind === 'absorbance' && <ToolButton name="white">Pick white</ToolButton>}
      <ToolButton name="mark">Mark a region</ToolButton>
      <ZoomButtons onZoom={zoom} onFit={showAll} />
    </div>
  );
}

/** Says what the chosen tool does, and offers what can be done with a marked region. */
export function ToolHelp({ blank }: PictureView) {
  if (tool.value === 'move' || !work.value) return null;
  if (tool.value === 'white') return <Notice>Click on blank {blank} in the picture.</Notice>;
  return (
    <Notice>
      <div class="row">
        <span>Drag across a picture, or press Enter in it and then Shift with the arrows.</span>
        {regionActions(work.value).map(({ label, run }) => (
          <Button key={label} disabled={!marked.value} onClick={() => withMark(run)}>
            {label}
          </Button>
        ))}
      </div>
    </Notice>
  );
}

function PlaneSliders() {
  const axes = work.value ? stackAxes(work.value.input.description) : [];
  return axes.map(({ name, length }, i) => {
    const stride = product(axes.slice(i + 1).map((axis) => axis.length));
    const at = Math.floor(planeIndex.value / stride) % length;
    const onChange = (to: number) => (planeIndex.value += (to - at) * stride);
    const label = name === 'z' ? 'Plane' : capitalised(name);
    return (
      length > 1 && (
        <Slider
          key={i}
          label={label}
          shown={`${at + 1} of ${length}`}
          min={0}
          max={length - 1}
          value={at}
          onChange={onChange}
        />
      )
    );
  });
}

/** Of many channels, the one in view has the panel after the composite. Choosing a channel shows that panel. */
const bandPanel = 1;

export function Adjustments({ hasEqualContrast }: PictureView) {
  if (!work.value) return null;
  const { input } = work.value;
  const names = input.channelNames;
  return (
    <div class="adjustments">
      <PlaneSliders />
      {names.length > fewChannels && (
        <Slider
          label="Showing"
          shown={names[band.value]}
          min={0}
          max={names.length - 1}
          value={band.value}
          onChange={(band) => choose({ band, before: bandPanel })}
        />
      )}
      <Slider
        label="Contrast"
        shown={`× ${gain.value.toFixed(1)}`}
        min={-2}
        max={4}
        step={0.1}
        value={Math.log2(gain.value)}
        onChange={(contrast) => choose({ contrast })}
      />
      {hasEqualContrast && !hasColourAxis(input.description) && (
        <Checkbox
          label="Equal contrast"
          value={equalContrast.value}
          onChange={(equalContrast) => choose({ equalContrast })}
        />
      )}
      {pixelSize.value && (
        <Checkbox
          label="Scale bar"
          value={choices.value?.scaleBar ?? true}
          onChange={(scaleBar) => choose({ scaleBar })}
        />
      )}
    </div>
  );
}
