// Exchanges the channels and the samples of a table, with their names and positions.
import { UnblendError } from '../../errors.ts';
import type { Axis } from './metadata.ts';
import type { Block, Description, Source } from './source.ts';
import { maxChannels } from './stack.ts';

/** The axis that the channels lie on. Names that only spell their positions are not kept besides. */
function axisOfChannels({ names, channelAxis }: Description): Axis {
  const spellPositions = names?.every(
    (name, c) => Number.parseFloat(name.replace(',', '.')) === channelAxis?.values?.[c],
  );
  return { name: 'sample', ...channelAxis, ...(names && !spellPositions && { labels: names }) };
}

export function transposed(source: Source): Source {
  const { shape, axes, channelCount, metadata } = source.description;
  const [length = 0] = shape;
  if (shape.length !== 1) {
    throw new UnblendError('bad-option', "The option 'transpose' needs samples along one axis, as a table has.");
  }
  if (length > maxChannels) {
    throw new UnblendError(
      'too-large',
      `Transposed, it would have ${length} channels, and the limit is ${maxChannels}.`,
    );
  }
  const { labels, step: _, ...axis } = axes[0] as Axis;
  let whole: Promise<Block> | undefined;
  return {
    description: {
      channelCount: length,
      shape: [channelCount],
      axes: [axisOfChannels(source.description)],
      names: labels,
      channelAxis: axis.values && axis,
      metadata,
    },
    async read({ top, rows }) {
      whole ??= source.read({ plane: 0, planes: 1, top: 0, rows: length });
      const { channels, mask } = await whole;
      const wanted = channels.slice(top, top + rows);
      const sampleAt = (t: number): Float64Array =>
        Float64Array.from(wanted, (channel) => (mask?.[t] === 0 ? Number.NaN : (channel[t] as number)));
      return { channels: Array.from({ length }, (_, t) => sampleAt(t)) };
    },
  };
}
