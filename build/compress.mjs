// Usage: node compress.mjs FILE. Prints the file in Zstandard's format, which neither Go nor Node 20 can write.
import { readFileSync } from 'node:fs';
import { Zstd } from '@hpcc-js/wasm-zstd';

/** On the module, level 19 takes twice as long and saves a further 3%. */
const level = 17;

const zstd = await Zstd.load();
process.stdout.write(zstd.compress(readFileSync(process.argv[2]), level));
