import { execFileSync } from 'node:child_process';

/** `make test` installs it. */
const python = '.cache/tifffile/bin/python';

/** What one of the scripts in this folder makes of a file. */
export function readByTifffile(
  script: 'read_ome_tiff' | 'read_imagej' | 'read_hyperstack',
  input: Uint8Array,
  ...flags: string[]
) {
  return JSON.parse(
    `${execFileSync(python, [`web/test/support/${script}.py`, ...flags], { input, maxBuffer: 2 ** 27 })}`,
  );
}
