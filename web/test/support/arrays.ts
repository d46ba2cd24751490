import { readFileSync } from 'node:fs';

/** A file that NumPy, SciPy or Spectral Python wrote. */
export const arrayFixture = (name: string): File => new File([readFileSync(`web/test/fixtures/arrays/${name}`)], name);

export function npyFile(shape: number[], values: Float32Array<ArrayBuffer>, fortran = false): Blob {
  const fields = `{'descr': '<f4', 'fortran_order': ${fortran ? 'True' : 'False'}, 'shape': (${shape},), }`;
  return new Blob([Uint8Array.of(0x93), 'NUMPY\x01\0v\0', `${fields.padEnd(117)}\n`, values]);
}
