// HDF5, and the formats that are built on it: MATLAB 7.3, HyperSpy and NetCDF-4.
import { sizeOf } from '../../../signals.ts';
import { type Bytes, startsWith } from '../../bytes/bytes.ts';
import { damaged, unsupported } from '../../bytes/refusals.ts';
import { type StoredArray, stackOfArray } from '../../data/array.ts';
import { withMetadata } from '../../data/images.ts';
import type { Context, Stack } from '../../data/stack.ts';
import { chooseVariable, stackOfVariables, type Variable } from '../../data/variables.ts';
import { compareFileNames } from '../../natural-order.ts';
import { withFiji } from '../unsupported.ts';
import { arrangedAxes, hyperSpyAxesOf, netCdfAxesOf } from './axes.ts';
import { type Dataset, datasetOf, fillOf, valuesOf } from './dataset.ts';
import { matlabVariablesOf } from './matlab.ts';
import { Hdf5Object, rootOf, typeClasses } from './objects.ts';
import { findSuperblock } from './superblock.ts';

/** NetCDF fills unwritten floats with a number above this. */
const defaultFillAbove = 9.9e36;

interface Found extends Variable {
  dataset: Dataset;
  group: Hdf5Object;
}

/** The arrays of numbers, by their paths, and the own name of every object by its address. */
async function contentsOf(root: Hdf5Object): Promise<{ arrays: Found[]; names: Map<number, string> }> {
  const arrays: Found[] = [];
  const names = new Map<number, string>();
  const groups = [{ path: '', group: root }];
  for (const { path, group } of groups) {
    for (const [name, address] of [...(await group.links())].sort(([a], [b]) => compareFileNames(a, b))) {
      if (names.has(address)) continue;
      names.set(address, name);
      const object = await Hdf5Object.at(root.file, address);
      const dataset = datasetOf(object);
      // HyperSpy keeps thousands of small groups in these.
      if (!dataset && name !== 'original_metadata') groups.push({ path: `${path}${name}/`, group: object });
      const kinds = [typeClasses.integer, typeClasses.float, typeClasses.compound];
      if (!dataset || !kinds.includes(dataset.type.kind) || (await object.text('CLASS')) === 'DIMENSION_SCALE')
        continue;
      const { shape, type } = dataset;
      const array = { format: 'hdf5', shape, firstFastest: false, bits: 8 * type.size } as const;
      const open = async (): Promise<StoredArray> => ({ ...array, ...(await valuesOf(dataset)) });
      arrays.push({ name: path + name, shape, open, dataset, group });
    }
  }
  // Of several arrays of the largest size the first is read, and one that is called data comes first.
  const isData = ({ name }: Found): number => Number(/(^|\/)data$/.test(name));
  return { arrays: arrays.sort((a, b) => isData(b) - isData(a)), names };
}

async function noDataOf(dataset: Dataset): Promise<number | undefined> {
  const stated = (await dataset.object.number('_FillValue')) ?? (await dataset.object.number('missing_value'));
  const value = stated ?? (fillOf(dataset) > defaultFillAbove ? fillOf(dataset) : Number.NaN);
  return Number.isNaN(value) ? undefined : value;
}

export async function open(file: Bytes, context: Context): Promise<Stack> {
  const root = await rootOf(file, (await findSuperblock(file)) ?? damaged('it has no HDF5 header'));
  if (await startsWith(file, 'MATLAB 7.3')) return stackOfVariables(await matlabVariablesOf(root), context);
  if (await root.attribute('ImarisDataSet')) unsupported(`it is an Imaris file. ${withFiji}`);
  const { arrays, names } = await contentsOf(root);
  const { name, dataset, group, open } = chooseVariable(arrays, context.variable);
  const array = await open();
  const labelled = (await hyperSpyAxesOf(dataset, group)) ?? (await netCdfAxesOf(dataset, names));
  if (!labelled || sizeOf(dataset.shape) <= 1) return stackOfVariables(arrays, context);
  if (labelled.some(({ length }, i) => length !== dataset.shape[i])) damaged('its axes do not fit its array');

  const { axes, channelAxis } = arrangedAxes(labelled, context);
  const stack = await stackOfArray({ ...array, axes }, { ...context, channelsIn: undefined });
  const notes = [];
  if (arrays.length > 1 && context.variable === undefined) notes.push(`Of the file's arrays, "${name}" is read.`);
  if ((await dataset.object.attribute('scale_factor')) ?? (await dataset.object.attribute('add_offset'))) {
    notes.push("The values are the stored ones: the file's scale and offset are not applied.");
  }
  const variables = arrays.map(({ name, shape }) => ({ name, shape }));
  return withMetadata({ ...stack, channelAxis, noData: await noDataOf(dataset) }, { variable: name, variables, notes });
}
