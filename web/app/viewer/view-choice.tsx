import { Select } from '../ui/controls.tsx';
import { channelViewsOf } from '../work/channel-views.ts';
import { shownView } from '../work/preview.ts';
import type { Work } from '../work/session.ts';
import { choose } from './choices.ts';

/** Chooses between the sources and the channels as the model changes them, where there are any such. */
export function ViewChoice(now: Work) {
  const views = channelViewsOf(now);
  if (views.length === 0) return null;
  return (
    <div class="sides">
      <Select
        label="Show"
        value={shownView.value}
        choices={[[-1, 'Sources'], ...views.map(({ name }, i) => [i, name] as const)]}
        onChange={(index) => choose({ view: { index, among: views.length } })}
      />
    </div>
  );
}
