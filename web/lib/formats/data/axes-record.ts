// The record of its axes that Unblend adds to a file whose format has no place for them.
import { sizeOf } from '../../signals.ts';
import { damaged, unsupported } from '../bytes/refusals.ts';
import type { Dimension } from './metadata.ts';
import type { Description } from './source.ts';

export interface OwnAxes {
  version: 1;
  /** Those of the samples, slowest first. */
  axes: Dimension[];
}

/** Longer lists of positions would swamp a header. */
const mostPositions = 2 ** 14;

export function ownAxesOf({ axes, shape }: Description): OwnAxes {
  const dimensions = axes.map(({ name, unit, step, values }, i) => {
    const length = shape[i] as number;
    return { name, unit, step, length, values: length <= mostPositions ? values : undefined };
  });
  return { version: 1, axes: dimensions };
}

/** The recorded axes, unless another program has since changed the number of samples. */
export function readOwnAxes(json: string, samples: number): Dimension[] | undefined {
  const { version, axes }: OwnAxes = JSON.parse(json);
  if (version !== 1) unsupported('its axes were recorded by a later Unblend. Use that to read it');
  const sound = ({ name, length, values }: Dimension): boolean =>
    typeof name === 'string' &&
    name !== '' &&
    Number.isInteger(length) &&
    length > 0 &&
    (values?.length ?? length) === length;
  if (axes.length === 0 || !axes.every(sound)) damaged('its recorded axes make no sense');
  return sizeOf(axes.map(({ length }) => length)) === samples ? axes : undefined;
}
