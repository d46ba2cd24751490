// The input's own channels as the model changes them. Each view is shown beside the recording, and can be exported.
import { type CallOptions, correct, type Model, remix, type Signals } from '../../lib/index.ts';
import { capitalised } from '../ui/format.ts';
import { changesChannels } from './corrections/corrected-samples.ts';
import { type Remix, remixName, remixOf } from './remixing.ts';
import type { Work } from './session.ts';

export interface ChannelView {
  name: string;
  /** What `write` needs to stream the same channels. A view without it cannot be streamed. */
  remix?: Remix;
  /** The channels, laid out like `x`. */
  compute(model: Model, x: Signals, call: CallOptions): Promise<Signals>;
}

/** The channels without the sources that the user has dropped, or in the colours that they have chosen. */
function remixedView(now: Work): ChannelView | undefined {
  const options = remixOf(now.result);
  if (!options || !now.result) return undefined;
  return {
    name: capitalised(remixName(now.result.model, options, now.result.colours?.name)),
    remix: options,
    compute: (model, x, call) => remix(model, x, { ...options, ...call }),
  };
}

const correctedView: ChannelView = { name: 'Corrected', compute: correct };

export function channelViewsOf(now: Work): ChannelView[] {
  const corrected = now.result && changesChannels(now.result.model) ? correctedView : undefined;
  return [corrected, remixedView(now)].filter((view) => view !== undefined);
}
