// The input's own channels as the model changes them. Each view is shown beside the recording, and can be exported.
import { type CallOptions, type Model, type RemixOptions, remix, type Signals } from '../../lib/index.ts';
import { listed } from '../ui/format.ts';
import { sourceNames } from './mixing-columns.ts';
import { remixOf } from './result.ts';
import type { Work } from './session.ts';

export interface ChannelView {
  name: string;
  /** What `write` needs to stream the same channels. A view without it cannot be streamed. */
  remix?: Pick<RemixOptions, 'drop' | 'as'>;
  /** The channels, laid out like `x`. */
  compute(model: Model, x: Signals, call: CallOptions): Promise<Signals>;
}

/** Of more sources than this, only the number is given. */
const mostNamed = 3;

/** The channels without the sources that the user has dropped, or in the colours that they have chosen. */
export function remixedView({ result }: Work): ChannelView | undefined {
  const options = result && remixOf(result);
  if (!options) return undefined;
  const dropped = sourceNames(result.model).filter((_, j) => options.drop.includes(j));
  const without = dropped.length > mostNamed ? `${dropped.length} sources` : listed(dropped);
  const inColours = `In the colours of ${result.colours?.name}${without && `, without ${without}`}`;
  return {
    name: result.colours ? inColours : `Without ${without}`,
    remix: options,
    compute: (model, x, call) => remix(model, x, { ...options, ...call }),
  };
}

export const channelViewsOf = (now: Work): ChannelView[] => [remixedView(now)].filter((view) => view !== undefined);
