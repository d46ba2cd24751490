// MATLAB 7.3. A structure is a group, a cell array holds references, and an array's axes are in reverse order.
import { sizeOf } from '../../../signals.ts';
import { unsupported } from '../../bytes/refusals.ts';
import type { Variable } from '../../data/variables.ts';
import { deepest, mostMembers, mostVariables } from '../mat.ts';
import { allValuesOf, datasetOf, valuesOf } from './dataset.ts';
import { Hdf5Object, typeClasses } from './objects.ts';

const numericClass = /^(double|single|u?int\d+|logical)$/;

/** The names and addresses of the members of a structure or a cell array. */
async function membersOf(object: Hdf5Object, name: string, matlabClass: string): Promise<[string, number][]> {
  const dataset = datasetOf(object);
  if (matlabClass === 'struct') return [...(await object.links())].map(([field, at]) => [`${name}.${field}`, at]);
  if (dataset?.type.kind !== typeClasses.reference || sizeOf(dataset.shape) > mostVariables) return [];
  const addresses = [...(await allValuesOf(dataset))].slice(0, mostMembers);
  // An array of structures is stored field by field, as references that have no class of their own.
  const nameAt = (place: number): string =>
    matlabClass === 'cell' ? `${name}{${place}}` : name.replace(/(?=\.\w+$)/, `(${place})`);
  return addresses.map((address, i) => [nameAt(i + 1), address]);
}

export async function matlabVariablesOf(root: Hdf5Object): Promise<Variable[]> {
  const found: Variable[] = [];
  const seen = new Set<number>();
  const collect = async (name: string, address: number, depth: number): Promise<void> => {
    if (seen.has(address) || found.length > mostVariables) return;
    seen.add(address);
    const object = await Hdf5Object.at(root.file, address);
    const [matlabClass, dataset] = [await object.text('MATLAB_class'), datasetOf(object)];
    const sparseRows = await object.number('MATLAB_sparse');
    if (await object.number('MATLAB_empty')) return;
    if (sparseRows !== undefined) {
      const columns = (datasetOf(await object.member('jc'))?.shape[0] ?? 1) - 1;
      const open = async () => unsupported(`its array "${name}" is sparse. Save full(${name})`);
      found.push({ name, shape: [sparseRows, columns], open });
    } else if (dataset && numericClass.test(matlabClass)) {
      const array = { format: 'mat', shape: dataset.shape.toReversed(), firstFastest: true } as const;
      const open = async () => ({ ...array, bits: 8 * dataset.type.size, read: (await valuesOf(dataset)).read });
      found.push({ name, shape: array.shape, open });
    } else if (depth < deepest) {
      for (const [member, at] of await membersOf(object, name, matlabClass)) await collect(member, at, depth + 1);
    }
  };
  // The groups #refs# and #subsystem# hold the insides of cells and of objects.
  for (const [name, address] of await root.links()) if (!name.startsWith('#')) await collect(name, address, 0);
  return found;
}
