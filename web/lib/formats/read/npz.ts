// NumPy's npz: a zip of npy files.
import { type Bytes, readHead } from '../bytes/bytes.ts';
import { unsupported } from '../bytes/refusals.ts';
import type { Context, Stack } from '../data/stack.ts';
import { stackOfVariables, type Variable } from '../data/variables.ts';
import { holdsNumbers, npyArrayOf, npyHeadBytes, npyHeaderOf } from './npy.ts';

export async function open(entries: Bytes[], context: Context): Promise<Stack> {
  const variables: Variable[] = [];
  for (const entry of entries) {
    const header = npyHeaderOf(await readHead(entry, npyHeadBytes));
    const name = entry.name.replace(/\.npy$/, '');
    if (holdsNumbers(header)) variables.push({ name, shape: header.shape, open: () => npyArrayOf(entry) });
  }
  if (['indices', 'indptr', 'data', 'shape'].every((name) => variables.some((each) => each.name === name))) {
    unsupported('it holds a sparse matrix. Save its toarray()');
  }
  return stackOfVariables(variables, context);
}
