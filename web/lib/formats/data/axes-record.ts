// The record of its axes that Unblend adds to a file whose format has no place for them.
import { sizeOf } from '../../signals.ts';
import { damaged, unsupported } from '../bytes/refusals.ts';
import type { Dimension } from './metadata.ts';
import type { Description } from './source.ts';

export interface AxesRecord {
  version: 1;
  /** Those of the samples, slowest first. */
  axes: Dimension[];
}

/** Longer lists of positions would swamp a header. */
const mostPositions = 2 ** 14;

export function axesRecordOf({ axes, shape }: Description): AxesRecord {
  const dimensions = axes.map(({ name, unit, step, values }, i) => {
    const length = shape[i] as number;
    return { name, unit, step, length, values: length <= mostPositions ? values : undefined };
  });
  return { version: 1, axes: dimensions };
}

/** The recorded axes, unless another program has since changed the number of samples. */
export function readAxesRecord(json: string, samples: number): Dimension[] | undefined {
  const { version, axes }: AxesRecord = JSON.parse(json);
  if (version !== 1) unsupported('its axes were recorded by a later Unblend. Use that to read it');
  const isValid = ({ name, length, values }: Dimension): boolean =>
    typeof name === 'string' &&
    name !== '' &&
    Number.isInteger(length) &&
    length > 0 &&
    (values?.length ?? length) === length;
  if (axes.length === 0 || !axes.every(isValid)) damaged('its recorded axes make no sense');
  return sizeOf(axes.map(({ length }) => length)) === samples ? axes : undefined;
}
