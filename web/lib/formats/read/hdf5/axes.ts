// The axes that HyperSpy and NetCDF-4 record beside an array, and which of them are the channels and the picture.
import { axisNamed, dimensionOf } from '../../data/axis.ts';
import type { Axis, Dimension } from '../../data/metadata.ts';
import { lengthsOf } from '../../data/stack.ts';
import { spacing, tidy, usualUnit } from '../../data/units.ts';
import type { ReadOptions } from '../../read-options.ts';
import { allValuesOf, type Dataset, datasetOf } from './dataset.ts';
import { Hdf5Object } from './objects.ts';

export interface LabelledAxis extends Dimension {
  /** Whether it is a spectrum's, and whether it is a side of a picture, where the file says or its name tells. */
  spectral?: boolean;
  spatial?: boolean;
}

/** What HyperSpy writes for a name or a unit that was not set. */
const unset = /^(_None_|<undefined>)$/;

function axisOf(name: string, unit: string): Axis {
  return { ...axisNamed(name.replace(unset, '')), ...(unit && !unset.test(unit) && { unit: usualUnit(unit) }) };
}

/** The groups axis-0, axis-1, … beside a HyperSpy signal. Those that are not for navigation are the signal's own. */
export async function hyperSpyAxesOf({ shape }: Dataset, signal: Hdf5Object): Promise<LabelledAxis[] | undefined> {
  const axes: (Dimension & { own: boolean })[] = [];
  for (const [i, length] of shape.entries()) {
    const group = await signal.member(`axis-${i}`);
    if (!group) return undefined;
    const [offset = 0, scale = 1] = [await group.number('offset'), await group.number('scale')];
    const uneven = datasetOf(await group.member('axis'));
    const values = uneven
      ? await allValuesOf(uneven)
      : Float64Array.from({ length }, (_, t) => tidy(offset + t * scale));
    const axis = dimensionOf(axisOf(await group.text('name'), await group.text('units')), values);
    axes.push({ ...axis, own: !(await group.number('navigate')) });
  }
  const isPicture = axes.filter(({ own }) => own).length === 2;
  return axes.map(({ own, ...axis }) => ({ ...axis, spectral: own && !isPicture, spatial: own && isPicture }));
}

const spectralName = /spectr|wave|lambda|energy|^ev$|band|channel|freq|shift|mass/i;
const spatialName = /^([xy]|lat(itude)?|lon(gitude)?|rows?|col(umn)?s?)$/i;

/** The dimension scales of a NetCDF-4 variable. `names` has the name of each object by its address. */
export async function netCdfAxesOf(dataset: Dataset, names: Map<number, string>): Promise<LabelledAxis[] | undefined> {
  const addresses = await dataset.object.attribute('DIMENSION_LIST');
  if (!Array.isArray(addresses) || addresses.length !== dataset.shape.length) return undefined;
  const axes: LabelledAxis[] = [];
  for (const [i, address] of addresses.entries()) {
    const object = await Hdf5Object.at(dataset.object.file, address);
    const [name, scale, length] = [names.get(address) ?? '', datasetOf(object), dataset.shape[i] as number];
    const axis = axisOf(name, await object.text('units'));
    const isBare = (await object.text('NAME')).includes('not a netCDF variable');
    const hasValues = scale?.type.number && `${scale.shape}` === `${length}` && !isBare;
    const dimension = hasValues ? dimensionOf(axis, await allValuesOf(scale)) : { ...axis, length };
    axes.push({ ...dimension, spectral: spectralName.test(name), spatial: spatialName.test(name) });
  }
  return axes;
}

/** The place of the channels' axis, or -1. A matrix is like a table: its channels are whichever are fewer. */
function channelPlace(axes: LabelledAxis[], channelsIn: ReadOptions['channelsIn']): number {
  const long = axes.filter(({ length }) => length > 1);
  const candidates = long.filter(({ spatial }) => !spatial);
  if (long.length < 2) return -1;
  if (axes.length === 2 && channelsIn) return channelsIn === 'rows' ? 0 : 1;
  const spectral = long.length > 2 ? candidates.findLast((axis) => axis.spectral) : undefined;
  const shortest = candidates.find(({ length }) => length === Math.min(...lengthsOf(candidates)));
  return axes.indexOf((spectral ?? shortest) as LabelledAxis);
}

/** Names one axis 'channel', and two others y and x if there are two. */
export function arrangedAxes(
  labelled: LabelledAxis[],
  { channelsIn }: ReadOptions,
): { axes: Dimension[]; channelAxis?: Axis } {
  const place = channelPlace(labelled, channelsIn);
  const others = labelled.filter(({ length }, i) => i !== place && length > 1);
  const spatial = others.filter((axis) => axis.spatial);
  const sides = (spatial.length === 2 ? spatial : others).slice(-2);
  if (sides[0]?.name === 'x' && sides[1]?.name === 'y') sides.reverse();
  const axes = labelled.map((each, i) => {
    const { spectral: _, spatial: __, ...axis } = each;
    const { length, values: [first = 0, second = 0] = [], unit } = axis;
    if (i === place) return { name: 'channel', length };
    if (sides.length < 2) return axis;
    const side = ['y', 'x'][sides.indexOf(each)];
    if (side) return { name: side, length, ...spacing(axis.step ?? tidy(Math.abs(second - first)), unit) };
    return /^([xy]|channel)$/.test(axis.name) ? { ...axis, name: `axis ${i + 1}` } : axis;
  });
  const { name = '', unit, values } = labelled[place] ?? {};
  return { axes, channelAxis: values && { name, unit, values } };
}
