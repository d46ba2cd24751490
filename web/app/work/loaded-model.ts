// A model from other data, with what the user has chosen since loading it.
import type { KnownSource, Model } from '../../lib/index.ts';
import {
  columnsOf,
  hasResidual,
  isWithinDegrees,
  placesOfKnown,
  sourceNames,
  withColumns,
  withPeak,
} from './mixing-columns.ts';
import type { Settings } from './settings.ts';

/** Between sessions on one instrument, a source's column moves by less than this angle. */
const sameSourceDegrees = 20;

/** A control replaces the column that it is most like. One that is like none is a further source, if there is room. */
function withKnown(model: Model, { name, column }: KnownSource, place: number | undefined): Model {
  const [columns, names] = [columnsOf(model), sourceNames(model)];
  const replaces =
    place !== undefined && (!hasResidual(model) || isWithinDegrees(column, columns[place] ?? [], sameSourceDegrees));
  if (replaces) return withColumns(model, columns.with(place, withPeak(column, 1)));
  return {
    ...withColumns(model, [...columns, withPeak(column, 1)]),
    sources: [...names, name ?? `Source ${names.length + 1}`],
    scales: model.scales && [...model.scales, 1],
  };
}

export function adjusted(loaded: Model, { known = [], white, amounts = loaded.amounts }: Settings): Model {
  const places = placesOfKnown(known, loaded);
  const model = known.reduce((model, source, i) => withKnown(model, source, places[i]), loaded);
  const curves = white && 'white' in model.curves ? { ...model.curves, white } : model.curves;
  return { ...model, curves, amounts, scales: amounts === 'sum-to-one' ? model.scales : undefined };
}
